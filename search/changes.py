"""The change log: what the public can see to have changed, numbered and timed in commit order."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest, Now

from search import database
from search.database import Lock
from search.gate import PUBLIC
from search.models import Change, Page, Source
from search.registers import asking

_TICK = timedelta(microseconds=1)


def record_on(page: Page) -> None:
    """A change to a closed page is no news to the public."""
    if PUBLIC.pages().filter(id=page.id).exists():
        record(page.source)
    else:
        _date(page.source)


def _date(source: Source) -> None:
    Source.objects.filter(id=source.id).update(changed=Greatest(Now(), F("changed") + _TICK))
    asking.refresh(source.id)


def record(source: Source, *, is_removed: bool = False) -> None:
    """Call it last in the transaction that makes the change: other writers wait from here to the commit."""
    with transaction.atomic():
        _date(source)  # From here on its rule cannot change.
        is_public = not is_removed and PUBLIC.sources().filter(id=source.id).exists()
        database.lock_until_commit(Lock.CHANGE_LOG)
        log = Change.objects.filter(source_id=source.id)
        last, newest = log.order_by("id").last(), Change.objects.order_by("id").last()
        was_public = last is not None and last.kind != Change.Kind.DELETE
        log.exclude(kind=Change.Kind.CREATE if is_public else Change.Kind.DELETE).delete()
        if is_public:
            kind = Change.Kind.UPDATE if was_public else Change.Kind.CREATE
        elif was_public:
            kind = Change.Kind.DELETE
        else:
            return
        time = Greatest(Now(), newest.time + _TICK) if newest else Now()  # A clock may be set back.
        Change.objects.create(source_id=source.id, slug=source.first_slug, kind=kind, time=time)


@contextmanager
def settled() -> Iterator[QuerySet[Change]]:
    """The log, with no writer between taking its time and committing: what is not in it yet will be timed later."""
    with transaction.atomic():
        database.lock_until_commit(Lock.CHANGE_LOG, is_shared=True)
        yield Change.objects.order_by("id")
