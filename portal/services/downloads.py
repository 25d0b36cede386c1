"""Fetches programs, front-end libraries and fonts, once for all homes."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from portal.services.home import CACHE, SetupError, digest, locked

_FRONTEND_MANIFEST = Path(__file__).parent.parent / "frontend"
FRONTEND = CACHE / f"frontend-{digest((_FRONTEND_MANIFEST / 'package-lock.json').read_bytes())}"
NODE_MODULES = FRONTEND / "node_modules"
NODE = ("nodejs ==26.10.0",)


def programs(packages: Sequence[str]) -> Path:
    """The folder that holds these conda-forge packages, fetched if need be."""
    prefix = CACHE / f"{packages[0].split()[0]}-{digest(' '.join(packages).encode())}"

    def install() -> None:
        # py-rattler can crash as its interpreter exits, so it gets its own and we judge by the result.
        script = Path(__file__).with_name("conda_install.py")
        variables = {**os.environ, "RATTLER_CACHE_DIR": str(CACHE / "conda")}
        command = [sys.executable, "-P", str(script), str(prefix), *packages]
        subprocess.run(command, env=variables, stdout=sys.stderr, check=False, umask=0o022)

    _fetch_once(prefix, ", ".join(package.replace("==", "") for package in packages), install)
    return prefix


def frontend() -> Path:
    """The folder of front-end packages; npm checks each against the hash in the lock file."""

    def install() -> None:
        node = programs(NODE) / "bin"
        shutil.copytree(_FRONTEND_MANIFEST, FRONTEND)
        command = [str(node / "npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        command += ["--no-update-notifier", "--loglevel=error", f"--cache={CACHE / 'npm'}"]
        variables = {**os.environ, "PATH": f"{node}{os.pathsep}{os.defpath}"}
        if subprocess.call(command, cwd=FRONTEND, env=variables, stdout=subprocess.DEVNULL) == 0:
            (FRONTEND / ".complete").touch()

    _fetch_once(FRONTEND, "the viewer and the fonts", install)
    return NODE_MODULES


def _fetch_once(folder: Path, what: str, install: Callable[[], None]) -> None:
    complete = folder / ".complete"
    if complete.exists():
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    with locked(CACHE / f"{folder.name}.lock"):
        if not complete.exists():
            print(f"Fetching {what} (needed only once) …", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            install()
    if not complete.exists():
        raise SetupError(f"Could not fetch {what}. Check the network and the free space in {CACHE}.")
