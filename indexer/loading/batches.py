"""Cuts a source's files into batches, and has the pool read them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from indexer.finding.plan import Slot
from indexer.loading.matching import Job
from indexer.loading.pool import CORES, Pool

Result = TypeVar("Result")
_BATCH_BYTES = 5_000_000
_LEAST_BYTES_FOR_POOL = 1_000_000  # Below this, handing the files over costs more than reading them.


def in_batches(
    pool: Pool, function: Callable[[list[Job]], Result], jobs: list[Job]
) -> Iterator[tuple[list[Job], Result]]:
    sizes = [_size(slot) for slot, _ in jobs]
    limit = min(max(sum(sizes) / CORES, _LEAST_BYTES_FOR_POOL), _BATCH_BYTES)
    batches: list[list[Job]] = []
    filled = limit
    for job, size in zip(jobs, sizes, strict=True):
        if filled >= limit:
            batches.append([])
            filled = 0
        batches[-1].append(job)
        filled += size
    return zip(batches, (pool.map if len(batches) > 1 else map)(function, batches), strict=True)


def _size(slot: Slot) -> int:
    with suppress(OSError):
        return sum(map(os.path.getsize, slot.files)) + 2000
    return 0
