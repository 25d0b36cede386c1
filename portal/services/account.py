"""Runs services without privileges: PostgreSQL and OpenSearch refuse to run as root."""

import os
import pwd
import shutil
import stat
from pathlib import Path
from typing import Any

from portal.environment import IS_ROOT
from portal.services.home import CACHE, HOME, SetupError

_USER = pwd.getpwnam("nobody") if IS_ROOT else None
_CAP_DAC_READ_SEARCH = 1 << 2


def private_folder(path: Path) -> Path:
    """Makes a folder that only the services' user can enter."""
    path.mkdir(mode=0o700, exist_ok=True)
    found = path.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (os.geteuid(), _USER and _USER.pw_uid):
        raise SetupError(f"{path} is in the way: it is not a folder of this user's. Remove it.")
    path.chmod(0o700)
    if _USER and found.st_uid != _USER.pw_uid:  # New, or in a home that root has copied.
        for member in [*path.rglob("*"), path]:
            hand_over(member)
    return path


def hand_over(path: Path) -> None:
    if _USER:
        os.lchown(path, _USER.pw_uid, _USER.pw_gid)


def unprivileged(command: list[str]) -> dict[str, Any]:
    """The arguments with which `subprocess` runs this command as the services' user."""
    if not _USER:
        return {"args": command}
    closed = [path for root in (HOME, CACHE) for path in (root, *root.parents) if _is_closed(path)]
    if not closed:
        return {"args": command, "user": _USER.pw_uid, "group": _USER.pw_gid, "extra_groups": []}
    if not (setpriv := shutil.which("setpriv")):
        raise SetupError(f"The services run as 'nobody', who cannot enter {closed[0]}. Use another folder.")
    # Opening root's folders to others would expose far more than this one right does.
    right = "+dac_read_search" if _capabilities() & _CAP_DAC_READ_SEARCH else "+dac_override"
    switch = [f"--reuid={_USER.pw_uid}", f"--regid={_USER.pw_gid}", "--clear-groups"]
    keep = [f"--inh-caps={right}", f"--ambient-caps={right}", "--securebits=+no_setuid_fixup"]
    return {"args": [setpriv, *switch, *keep, *command]}


def _is_closed(folder: Path) -> bool:
    return not folder.stat().st_mode & stat.S_IXOTH


def _capabilities() -> int:
    return int(Path("/proc/self/status").read_text().partition("CapBnd:")[2].split()[0], 16)
