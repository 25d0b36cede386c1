"""Writes the change log: what the public can see to have changed, numbered in commit order."""

from django.db import transaction
from django.utils import timezone

from search.database import Lock, lock_until_commit
from search.models import AccessRule, Change, Source


def record(source: Source, *, is_removed: bool = False) -> None:
    """Call it last in the transaction that makes the change: other writers wait from here to the commit."""
    with transaction.atomic():
        lock_until_commit(Lock.CHANGE_LOG)
        log = Change.objects.filter(source_id=source.id)
        last = log.order_by("id").last()
        was_public = last is not None and last.kind != Change.Kind.DELETE
        is_public = not is_removed and source.rule.audience == AccessRule.Audience.PUBLIC
        log.exclude(kind=Change.Kind.CREATE if is_public else Change.Kind.DELETE).delete()
        if is_public:
            kind = Change.Kind.UPDATE if was_public else Change.Kind.CREATE
        elif was_public:
            kind = Change.Kind.DELETE
        else:
            return
        Change.objects.create(source_id=source.id, slug=source.slug, kind=kind, time=timezone.now())
