"""Unpacks zip and tar exports into the home, where their images stay until their pyramids are made."""

import calendar
import fcntl
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings

from indexer import limits
from indexer.finding import names
from indexer.finding.folders import DESCRIPTION_FILES, Complaint
from indexer.limits import Refusal
from indexer.readers import formats
from search.models import Page, Work

_WANTED = (*formats.SUFFIXES, *names.SCAN_SUFFIXES, *names.ARCHIVE_SUFFIXES, *DESCRIPTION_FILES)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, NotImplementedError)
_SPARE_BYTES = 1_000_000_000
_ALWAYS_ALLOWED_BYTES = 200_000_000


@contextmanager
def workspace() -> Iterator[Path]:
    """A new folder that `tidy` leaves alone for as long as it is in use."""
    root = Path(settings.UNPACKED_ROOT)
    root.mkdir(mode=0o700, exist_ok=True)
    with _held(root, fcntl.LOCK_SH):
        folder = Path(tempfile.mkdtemp(dir=root))
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield folder
    finally:
        _keep_only_awaited(folder)
        os.close(descriptor)


def unpack(archive: str, target: Path, complain: Complaint) -> None:
    """Writes plain files only, and only inside `target`."""
    try:
        size = os.path.getsize(archive)
        room = min(limits.MOST_UNPACKED_BYTES, max(size * limits.MOST_UNPACKED_RATIO, _ALWAYS_ALLOWED_BYTES))
        free, total = shutil.disk_usage(target).free - _SPARE_BYTES, 0
        for count, (name, length, content) in enumerate(_members(archive, room), 1):
            if (total := total + length) > room or count > limits.MOST_MEMBERS:
                raise _too_large(room)
            parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
            if ".." in parts:
                complain(f"{archive}/{name}", "its path leads out of the archive")
            elif content and name.lower().endswith(_WANTED) and not any(map(names.is_litter, parts)):
                if total > free:
                    raise Refusal("there is not room enough on the disk to unpack it")
                path = target.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(content[0], file)
                os.utime(path, (content[1], content[1]))
    except _DAMAGE as error:
        raise Refusal(f"it is not a whole zip or tar file ({str(error).splitlines()[0].rstrip(':')})") from error
    except OSError as error:
        raise Refusal(error.strerror or str(error)) from error


def tidy() -> None:
    """Deletes what has been unpacked and is no longer waited for."""
    root = Path(settings.UNPACKED_ROOT)
    if root.exists():
        with _held(root, fcntl.LOCK_EX):
            for folder in root.iterdir():
                with (
                    suppress(BlockingIOError, FileNotFoundError),
                    _held(folder, fcntl.LOCK_EX | fcntl.LOCK_NB),
                ):
                    _keep_only_awaited(folder)


def _members(archive: str, room: int) -> Iterator[tuple[str, int, tuple[IO[bytes], float] | None]]:
    """Each member's name and size, and if it is a plain file, its content and time."""
    if not zipfile.is_zipfile(archive) or not archive.lower().endswith(".zip"):
        with tarfile.open(archive) as tar:
            while member := tar.next():
                content = tar.extractfile(member) if member.isfile() else None
                yield member.name, member.size, (content, member.mtime) if content else None
                tar.members.clear()  # type: ignore[attr-defined]  # It would remember every member.
        return
    with zipfile.ZipFile(archive) as zipped:
        if sum(entry.file_size for entry in zipped.infolist()) > room:
            raise _too_large(room)
        for entry in zipped.infolist():
            if entry.flag_bits & 1:
                raise Refusal("it is locked with a password")
            with zipped.open(entry) as stream:
                changed = calendar.timegm((*entry.date_time[:1], max(entry.date_time[1], 1), *entry.date_time[2:]))
                yield _zip_name(entry), entry.file_size, None if entry.is_dir() else (stream, changed)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """A zip that does not say its names are in UTF-8 has them so if macOS made it, else in Windows's OEM set."""
    if entry.flag_bits & 0x800:
        return entry.filename
    raw = entry.filename.encode("cp437")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp850")


def _too_large(room: int) -> Refusal:
    return Refusal(f"it unpacks to more than the limit for its size: {room:,} bytes in {limits.MOST_MEMBERS:,} files")


def _keep_only_awaited(folder: Path) -> None:
    waiting = Work.objects.filter(stage=Work.Stage.PYRAMID).values("page_id")
    pages = Page.objects.filter(id__in=waiting, scan_origin__startswith=f"{folder}/")
    awaited = set(pages.values_list("scan_origin", flat=True))
    if not awaited:
        shutil.rmtree(folder)
    awaited |= set(map(os.path.dirname, awaited))  # The file that a leaf is in.
    for parent, _, files in os.walk(folder):
        for path in {os.path.join(parent, name) for name in files} - awaited:
            os.unlink(path)


@contextmanager
def _held(folder: Path, mode: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)
