"""Clears the index's files of what removed pages, and earlier versions of masked ones, have left there.

No merge drops a document that a retention lease covers. The leases move on only every 30 s, and nothing can hurry them.
"""

import time
from collections.abc import Iterator
from typing import Any

from search import database, index, indexes
from search.engine import client
from search.models import Installation, Work

LEASE_SECONDS = 100
_PAUSE_SECONDS = 3600  # One page can cost the rewriting of gigabytes.


def expunge() -> bool:
    """All that has been deleted from the index by now. If False, some may be left, and a worker tries again."""
    name = indexes.live() or index.alias()
    withholdings = Installation.objects.get().withholdings
    is_all_written = not Work.objects.filter(withholds=True).exists()
    is_free = _outwait_leases(name)
    is_done = merge_away() and is_free
    indexes.note(name, expunged_at=int(time.time()), **{"expunged": withholdings} if is_done and is_all_written else {})
    return is_done


def expunge_if_due() -> None:
    """Whatever masks or removes a page withholds it, and that is counted. It waits for such pages, unless they fail."""
    with database.locked(database.Lock.INDEX, 1, waits=False) as is_ours:
        notes = indexes.notes_on(index.alias()) if is_ours else {}
        is_behind = notes and notes.get("expunged", 0) != Installation.objects.get().withholdings
        is_rested = time.time() > notes.get("expunged_at", 0) + _PAUSE_SECONDS
        if is_behind and is_rested and not Work.objects.filter(withholds=True, attempts__lt=2).exists():
            expunge()


def merge_away() -> bool:
    """What no lease covers. False if a shard did not take part."""
    client().indices.flush(index=index.alias())
    merged = client().indices.forcemerge(index=index.alias(), only_expunge_deletes=True, request_timeout=3600)
    index.refresh()
    client().indices.flush(index=index.alias(), force=True)  # The old files go when no commit and no reader has them.
    return not merged["_shards"]["failed"]


def _outwait_leases(name: str) -> bool:
    written = {shard: copy["seq_no"]["max_seq_no"] for shard, copy in _copies(name) if copy["routing"]["primary"]}
    deadline = time.monotonic() + LEASE_SECONDS
    while any(
        lease["retaining_seq_no"] <= written.get(shard, -1)
        for shard, copy in _copies(name)
        for lease in copy["retention_leases"]["leases"]
    ):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.5)
    return True


def _copies(name: str) -> Iterator[tuple[str, Any]]:
    for one in client().indices.stats(index=name, metric="docs", level="shards")["indices"].values():
        yield from ((shard, copy) for shard, copies in one["shards"].items() for copy in copies)
