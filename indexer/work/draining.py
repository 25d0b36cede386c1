"""Lets a command do outstanding work itself, beside any workers that run."""

import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from django.db import connection
from opensearchpy import OpenSearchException

from indexer.loading.pool import CORES
from indexer.reindexing import running
from indexer.work import queue, stages
from search import index
from search.models import Work, note_new_epoch

_PATIENCE_SECONDS = 60  # A cluster takes half of that to give up a node that hangs.


def prepare_index() -> None:
    """Begins a new index if there is none, or if it is of another edition. A small archive's is finished at once."""
    running.take_turn(checks_edition=True)


def until_searchable() -> None:
    """Waits out a short absence of OpenSearch, and builds the index if it is lost."""
    deadline = None
    while True:
        try:
            if not queue.outstanding().filter(stage=Work.Stage.INDEX).exists():
                note_new_epoch()
                return index.refresh()
            if not stages.do_some(Work.Stage.INDEX):
                time.sleep(0.1)
            deadline = None
        except OpenSearchException:
            deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise
            with suppress(OpenSearchException):
                running.replace_if_lost()
            time.sleep(0.5)


def until_done(source_ids: Collection[int], show: Callable[[int], None], *only: Work.Stage) -> None:
    """Works until these sources have nothing outstanding, or nothing at `only` these, and shows what is left."""
    stop = Event()

    def work() -> None:
        try:
            while not stop.is_set():
                if not stages.do_some(*((Work.Stage.INDEX, *only) if only else ())):
                    stop.wait(0.2)
        finally:
            connection.close()

    with ThreadPoolExecutor(CORES) as threads:
        workers = [threads.submit(work) for _ in range(CORES)]
        try:
            while left := queue.outstanding(*only).filter(source_id__in=source_ids).count():
                show(left)
                if any(worker.done() for worker in workers):
                    break
                time.sleep(0.2)
        finally:
            stop.set()
    for worker in workers:
        worker.result()
    index.refresh()
    show(0)
