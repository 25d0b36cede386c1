"""Spreads work over the machine's cores, in order and with bounded memory."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A page's XML tree is up to 100,000 small blocks. Merging them as they are freed keeps the next tree in one piece,
# which reads a newspaper a quarter faster.
_MALLOC = ("mxfast=0", "tcache_count=0", "trim_threshold=67108864", "mmap_threshold=33554432")


class Pool:
    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None

    def map(self, function: Callable[[Job], Result], jobs: list[Job]) -> Iterator[Result]:
        """The first jobs start at once, before any result is asked for."""
        if multiprocessing.current_process().daemon:  # A Celery worker's process may have no children.
            return map(function, jobs)
        if self._executor is None:
            os.environ.setdefault("GLIBC_TUNABLES", ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC))
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(CORES, context, initializer=_follow_parent)
        submitted = (self._executor.submit(function, job) for job in jobs)
        running = deque(islice(submitted, 2 * CORES))

        def results() -> Iterator[Result]:
            while running:
                result = running.popleft().result()
                running.extend(islice(submitted, 1))
                yield result

        return results()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and if the parent is killed, this process must not linger."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # A page makes many objects, but no cycles.

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
