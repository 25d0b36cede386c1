"""Where one installation keeps its files, and the locks that its commands share."""

import fcntl
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from portal import environment

HOME = Path(environment.HOME.get()).expanduser().resolve()
CACHE = Path(environment.CACHE.get()).expanduser().resolve()
PROGRAM = Path(__file__).resolve().parents[2]
RUN = HOME / "run"
LOGS = HOME / "logs"
_LONGEST_SOCKET_FOLDER = 75  # A socket's whole path holds 103 bytes on macOS, 107 on Linux.


class SetupError(Exception):
    """Something that the operator must put right, in words meant for them."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _socket_folder() -> Path:
    # PostgreSQL and Celery read a socket's path out of lists and URLs, so it must be plain.
    plain = all(char.isascii() and (char.isalnum() or char in "/._-") for char in str(HOME))
    if plain and len(str(HOME / "sockets")) <= _LONGEST_SOCKET_FOLDER:
        return HOME / "sockets"
    return Path("/tmp") / f"kildesok-{digest(bytes(HOME))}"


SOCKETS = _socket_folder()


def create() -> None:
    try:
        HOME.mkdir(parents=True, exist_ok=True)
        for folder in (RUN, LOGS):
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SetupError(f"KILDESOK_HOME cannot be {HOME}: {error.strerror}.") from error


def secret_key() -> str:
    create()
    path = HOME / "secret-key"
    with locked(RUN / "secret.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text()


@contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[int]:
    """Holds a lock that the system lets go of however the process ends."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(descriptor, mode)
        yield descriptor
    finally:
        os.close(descriptor)
