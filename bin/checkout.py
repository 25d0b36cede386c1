"""Gives a checkout its Python environment. Uses the standard library alone."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
VERSION = (ROOT / ".python-version").read_text().strip()


def prepare(*requirements: str) -> None:
    """Installs the named requirements files, unless they are installed already."""
    with (ROOT / "pyproject.toml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not all((VENV / "bin" / name).exists() for name in (f"python{VERSION}", "pip")):
            _create()
        for name in requirements:
            stamp = _stamp(name)
            digest = hashlib.sha256((ROOT / name).read_bytes()).hexdigest()
            if not stamp.exists() or stamp.read_text() != digest:
                _install(name)
                stamp.write_text(digest)


def is_prepared(name: str) -> bool:
    return _stamp(name).exists()


def _stamp(name: str) -> Path:
    return VENV / f"{name}.installed"


def become(*arguments: str) -> None:
    os.execv(PYTHON, [str(PYTHON), *arguments])


def _create() -> None:
    if not (python := shutil.which(f"python{VERSION}")):
        sys.exit(f"Kildesøk needs Python {VERSION}, and there is no python{VERSION} on the PATH.")
    if subprocess.call([python, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr):
        sys.exit(f"This Python cannot make a virtual environment. On Debian, install python{VERSION}-venv.")


def _install(name: str) -> None:
    print(f"Installing the Python packages in {name} …", file=sys.stderr)
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-r", str(ROOT / name)]
    command.append("--no-deps")  # The file names them all.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as pip:
        for line in pip.stdout or ():
            if line.startswith("Collecting"):
                print(" ", line.split()[1], file=sys.stderr)
    if pip.returncode:
        sys.exit("The packages could not be installed. Check the network and run this again.")
