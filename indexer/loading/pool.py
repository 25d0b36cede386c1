"""Spreads work over the machine's cores, in order and with bounded memory. A process that dies is replaced."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import islice

import django
from django.conf import settings

from indexer import watchdog

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A page's XML tree is up to 100,000 small blocks. Merging them as they are freed keeps the next tree in one piece,
# which reads a newspaper a quarter faster.
_MALLOC = ("mxfast=0", "tcache_count=0", "trim_threshold=67108864", "mmap_threshold=33554432")
_MOST_KEPT_IDLE = 2


def can_have_children() -> bool:
    """A Celery worker's process cannot."""
    return not multiprocessing.current_process().daemon


class Pool:
    def __init__(self, seconds: float | None = None, size: int = CORES, *, needs_django: bool = False) -> None:
        """A job that takes more than `seconds` ends its process."""
        self._seconds, self._size, self._needs_django = seconds or settings.PAGE_SECONDS, size, needs_django
        self._executor: ProcessPoolExecutor | None = None

    def map[Job, Result](
        self, function: Callable[[Job], Result], jobs: list[Job], rescue: Callable[[Job], Result] | None = None
    ) -> Iterator[Result]:
        """The first jobs start at once. When a process dies, the jobs under way are done here, or by `rescue`."""
        if not can_have_children():
            return map(partial(_watched, self._seconds, function), jobs)
        submitted = ((job, self._submit(function, job)) for job in jobs)
        running = deque(islice(submitted, 2 * self._size))

        def results() -> Iterator[Result]:
            while running:
                job, future = running.popleft()
                is_lost = isinstance(future.exception(), BrokenProcessPool)
                result = (rescue or function)(job) if is_lost else future.result()
                running.extend(islice(submitted, 1))
                yield result

        return results()

    def close(self) -> None:
        """It starts again if it is given more."""
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(cancel_futures=True)

    def _submit[Job, Result](self, function: Callable[[Job], Result], job: Job) -> Future[Result]:
        with suppress(BrokenProcessPool):
            if self._executor:
                return self._executor.submit(_watched, self._seconds, function, job)
        os.environ.setdefault("GLIBC_TUNABLES", ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC))
        context = multiprocessing.get_context("spawn")
        self._executor = ProcessPoolExecutor(self._size, context, initializer=_begin, initargs=(self._needs_django,))
        return self._executor.submit(_watched, self._seconds, function, job)


@cache
def readers() -> Pool:
    """Delivered files are read here, never by the command itself. Its processes start as they are needed."""
    return Pool()


@contextmanager
def reading() -> Iterator[Pool]:
    """For one load. A small one leaves its readers to the next, as starting them takes longer than it does."""
    is_kept = False
    try:
        yield readers()
        is_kept = len(multiprocessing.active_children()) <= _MOST_KEPT_IDLE
    finally:
        if not is_kept:
            readers().close()


def apart[Job, Result](function: Callable[[Job], Result], job: Job, fatal: Callable[[Job], Result]) -> Result:
    """Done by a reader. `fatal` gives the result if the job crashes or hangs it."""
    return next(readers().map(function, [job], lambda lost: one_by_one(function, [lost], fatal)[0]))


def one_by_one[Job, Result](
    function: Callable[[Job], Result], jobs: list[Job], fatal: Callable[[Job], Result]
) -> list[Result]:
    """For jobs whose process has died. If one of them was the cause, that dies again, now alone."""
    with closing(Pool(size=1)) as pool:
        return [next(pool.map(function, [job], fatal)) for job in jobs]


def _watched[Job, Result](seconds: float, function: Callable[[Job], Result], job: Job) -> Result:
    with watchdog.within(seconds):
        return function(job)


def _begin(needs_django: bool) -> None:
    """Ctrl-C is the parent's to handle, and if the parent is killed, this process must not linger."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # A page makes many objects, but no cycles.

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
    if needs_django:
        django.setup()
