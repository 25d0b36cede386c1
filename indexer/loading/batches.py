"""Cuts a source's files into batches, and has the pool read them."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import TypeVar

from indexer.finding.plan import Slot
from indexer.loading.matching import Job
from indexer.loading.pool import CORES, Pool

Result = TypeVar("Result")
_BATCH_BYTES = 5_000_000
_LEAST_BYTES_FOR_POOL = 1_000_000  # Below this, handing the files over costs more than reading them.


def in_batches(
    pool: Pool, function: Callable[[list[Job]], list[Result]], jobs: list[Job], fatal: Callable[[Slot], Result]
) -> Iterator[tuple[list[Job], list[Result]]]:
    """`fatal` gives the result for a slot that crashes or hangs the process that reads it."""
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
    rescue = partial(_one_by_one, function, fatal)
    results = pool.map(function, batches, rescue) if len(batches) > 1 else map(function, batches)
    return zip(batches, results, strict=True)


def _one_by_one(
    function: Callable[[list[Job]], list[Result]], fatal: Callable[[Slot], Result], batch: list[Job]
) -> list[Result]:
    """The batch's process died. If one of its files was the cause, that dies again, now alone."""
    with closing(Pool(size=1)) as pool:
        return [next(pool.map(function, [[job]], lambda lost: [fatal(lost[0][0])]))[0] for job in batch]


def _size(slot: Slot) -> int:
    with suppress(OSError):
        return sum(map(os.path.getsize, slot.files)) + 2000
    return 0
