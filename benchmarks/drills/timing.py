"""Brings an ingest and the worker to a halt in the middle of their work, so that a blow cannot miss it."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import psutil

from benchmarks.drills.checking import Failure, expect
from benchmarks.drills.home import Command, Home, frozen, send
from benchmarks.drills.sources import Made

_TRIES = 3
_LEAST_TO_REINDEX = 700  # Several batches.
_IS_HALF_STORED = "SELECT count(*) FROM search_source WHERE slug = ANY(%s) AND page_count BETWEEN 1 AND %s - 1"
_IS_HALF_BUILT = """SELECT count(*) FROM search_rebuild WHERE step = 1 AND done BETWEEN 1 AND total - 1
    AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'reindex' AND state <> 'idle')"""
_HOLDS_WORK = """SELECT count(*) FROM search_work JOIN pg_stat_activity ON pid = holder
    WHERE application_name = 'serve'"""


def step(processes: Sequence[psutil.Process], is_there: Callable[[], object], goes_on: Callable[[], bool]) -> bool:
    """Lets them run a moment at a time. If True, they are left frozen at the point."""
    deadline = time.monotonic() + 240
    while goes_on() and time.monotonic() < deadline:
        time.sleep(0.004)
        send(processes, signal.SIGSTOP)
        if is_there():
            return True
        send(processes, signal.SIGCONT)
    return False


@contextmanager
def worker_halted(home: Home) -> Iterator[None]:
    """While it holds some work. It must have been frozen before that work was asked for."""
    worker = home.family("worker")
    with frozen(worker), home.session() as ask:
        expect(step(worker, lambda: ask(_HOLDS_WORK), lambda: True), "the worker took no work")
        yield


@contextmanager
def mid_ingest(home: Home) -> Iterator[tuple[Command, list[Made]]]:
    """One source is stored and another half stored, and the worker is at work on them. Both go on afterwards."""
    with frozen(home.family("worker")):
        ingest, made = _halted_ingest(home)
        with frozen([ingest.process]), worker_halted(home):
            yield ingest, made


@contextmanager
def mid_reindex(home: Home) -> Iterator[Command]:
    """Some pages are in the new index, and some not. It holds no lock that would stop an ingest."""
    if (lacking := _LEAST_TO_REINDEX - sum(source.pages for source in home.delivered)) > 0:
        home.ingest(home.deliver(1, max(lacking, 30))).end()
    reindex = home.start("reindex")
    with home.session() as ask:
        is_caught = step([reindex.process], lambda: ask(_IS_HALF_BUILT), lambda: reindex.is_running)
    expect(is_caught, f"reindex could not be caught in the middle:\n{reindex.output}")
    with frozen([reindex.process, *reindex.process.children()]):
        yield reindex


def _halted_ingest(home: Home) -> tuple[Command, list[Made]]:
    with home.session() as ask:
        for _ in range(_TRIES):
            made = home.deliver()
            ingest, later = home.ingest(made), ([one.slug for one in made[1:]], made[0].pages)
            if step([ingest.process], lambda: ask(_IS_HALF_STORED, *later), lambda: ingest.is_running):  # noqa: B023
                return ingest, made
            ingest.end()
    raise Failure("ingest could not be caught in the middle")
