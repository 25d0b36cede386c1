"""Deletes the pyramids that no page names. While a backup runs it may need them, so they are only noted."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, InterfaceError, transaction

from iiif import storage
from search import database
from search.models import Page, public_id

_NOTES = "to-clear"
_ALL_PYRAMIDS = (int(database.Lock.PYRAMID), -1)  # No page's lock has a negative number.


def clear(page_id: int, *, keep: str = "") -> None:
    """Call it with the page's pyramid locked."""
    if not _cleared(page_id, keep):
        note(page_id)


def note(page_id: int) -> None:
    with storage.scans().writing(f"{_NOTES}/{public_id(page_id)}") as draft:
        draft.write_bytes(b"\n")


def catch_up() -> None:
    for name in storage.scans().names(_NOTES):
        page_id = int(name.removeprefix(f"{_NOTES}/")[:16], 16)
        with database.locked(database.Lock.PYRAMID, page_id):
            if not _cleared(page_id, Page.objects.filter(id=page_id).values_list("pyramid", flat=True).first() or ""):
                return
            storage.scans().delete(name)


@contextmanager
def put_off() -> Iterator[None]:
    """No pyramid is deleted meanwhile, on any machine. One session at a time can have this, and others wait."""
    database.rows("SELECT pg_advisory_lock(%s::int, %s::int)::text", _ALL_PYRAMIDS)
    try:
        yield
    finally:
        with suppress(DatabaseError, InterfaceError):
            database.rows("SELECT pg_advisory_unlock(%s::int, %s::int)", _ALL_PYRAMIDS)


@transaction.atomic
def _cleared(page_id: int, keep: str) -> bool:
    [(is_allowed,)] = database.rows("SELECT pg_try_advisory_xact_lock_shared(%s::int, %s::int)", _ALL_PYRAMIDS)
    if is_allowed:
        storage.scans().clear(storage.folder_of(page_id), keep=keep)
    return bool(is_allowed)
