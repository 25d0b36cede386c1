"""A note lies among the files until a restore has ended. After a crash, it and the database say how far that came."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec
from django.db import Error

from iiif import storage
from search.models import Installation

_NOTE = "unfinished-restore"


class Attempt(NamedTuple):
    id_before: int
    id_after: int
    """The installation's, once the rows are committed."""
    checksum: str


def left_files() -> bool:
    """Whether the files in the store come from a restore into this very installation that was never committed."""
    attempt = _noted()
    return attempt is not None and attempt.id_before == Installation.objects.get().id


def lacks_only_its_index(checksum: str) -> bool:
    attempt = _noted()
    return attempt is not None and (attempt.id_after, attempt.checksum) == (Installation.objects.get().id, checksum)


@contextmanager
def undone_on_failure(attempt: Attempt) -> Iterator[None]:
    _clear_files()
    with storage.scans().writing(_NOTE) as draft:
        draft.write_bytes(msgspec.json.encode(attempt))
    try:
        yield
    except BaseException:
        # A commit may succeed though its answer is lost, so ask. With no answer, the next restore clears them.
        with suppress(Error, OSError):
            if left_files():
                _clear_files()
                forget()
        raise


def forget() -> None:
    storage.scans().delete(_NOTE)


def _noted() -> Attempt | None:
    try:
        return msgspec.json.decode(storage.scans().read(_NOTE, 0, 1000), type=Attempt)
    except FileNotFoundError:
        return None


def _clear_files() -> None:
    storage.uploads().clear()
    storage.scans().clear(keep=_NOTE)
