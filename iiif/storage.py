"""Where pyramids are kept. Everything else reaches them through these functions, by name and byte range."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from django.conf import settings


class StoreUnavailable(OSError):
    """The store does not answer, or refuses us. That is an outage, and no fault of a page's."""


def folder_of(page_id: int) -> str:
    return f"{page_id % 256:02x}/{page_id:016x}"


def exists(name: str) -> bool:
    return os.path.exists(_path(name))


def open_for_reading(name: str) -> BinaryIO:
    """A seekable file; only the ranges that are read are fetched."""
    return open(_path(name), "rb")


def read(name: str, offset: int, length: int) -> bytes:
    with open(_path(name), "rb", buffering=0) as file:
        return os.pread(file.fileno(), length, offset)


@contextmanager
def writing(name: str) -> Iterator[Path]:
    """Gives a local path to write to. The name appears only once the file is whole and on disk."""
    path = Path(_path(name))
    Path(settings.SCANS_ROOT).mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def clear(folder: str, *, keep: str = "") -> None:
    if not exists(folder):
        return
    if not keep:
        shutil.rmtree(_path(folder))
        return
    for path in Path(_path(folder)).iterdir():
        if path != Path(_path(keep)):
            path.unlink()


def _path(name: str) -> str:
    return f"{settings.SCANS_ROOT}/{name}"
