"""Cuts a source's files into batches, and has the pool read them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from indexer.finding.plan import Slot
from indexer.loading.matching import Job
from indexer.loading.pool import CORES, Pool, one_by_one

_BATCH_BYTES = 5_000_000
_LEAST_BATCH_BYTES = 1_000_000  # Less is not worth a second process.
_BYTES_A_SCAN = 50_000


def in_batches[Result](
    pool: Pool, function: Callable[[list[Job]], list[Result]], jobs: list[Job], fatal: Callable[[Slot], Result]
) -> Iterator[tuple[list[Job], list[Result]]]:
    """`fatal` gives the result for a slot that crashes or hangs the process that reads it."""
    sizes = [_size(slot) for slot, _ in jobs]
    limit = min(max(sum(sizes) / CORES, _LEAST_BATCH_BYTES), _BATCH_BYTES)
    batches: list[list[Job]] = []
    filled = limit
    for job, size in zip(jobs, sizes, strict=True):
        if filled >= limit:
            batches.append([])
            filled = 0
        batches[-1].append(job)
        filled += size

    def rescue(batch: list[Job]) -> list[Result]:
        return [one for [one] in one_by_one(function, [[job] for job in batch], lambda lost: [fatal(lost[0][0])])]

    return zip(batches, pool.map(function, batches, rescue), strict=True)


def _size(slot: Slot) -> int:
    if slot.is_scan:
        return _BYTES_A_SCAN
    with suppress(OSError):
        return sum(map(os.path.getsize, slot.files)) + 2000
    return 0
