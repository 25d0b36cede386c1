"""The pieces that a file is bound from, and where they and the file are kept."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

_FOLDER = "downloads"
_LENGTH_BYTES = 8


class Piece(NamedTuple):
    marks: dict[int, int]
    """Of the pages that it is made from, by id and in order."""
    content: bytes
    lacks_scan: bool = False


def append(part: IO[bytes], content: bytes) -> None:
    part.write(len(content).to_bytes(_LENGTH_BYTES) + content)


def contents(parts: Iterable[str]) -> Iterator[bytes]:
    for name in parts:
        with default_storage.open(name) as part:
            while length := part.read(_LENGTH_BYTES):
                yield part.read(int.from_bytes(length))


def keep(download_id: int, name: str, file: IO[bytes]) -> str:
    return default_storage.save(f"{_FOLDER}/{download_id}/{name}", File(file))


def discard(download_id: int, *, but: Iterable[str] = ()) -> None:
    folder, kept = f"{_FOLDER}/{download_id}", set(but)
    with suppress(OSError):  # It has none, or another process is at it too. The next tidying takes what is left.
        for name in {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]} - kept:
            default_storage.delete(name)
        if not kept:
            default_storage.delete(folder)


def holders() -> set[int]:
    """The ids of the downloads that have anything in the storage."""
    try:
        return {int(name) for name in default_storage.listdir(_FOLDER)[0] if name.isdecimal()}
    except FileNotFoundError:
        return set()
