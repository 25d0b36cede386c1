"""Lets a command do outstanding work itself, beside any workers that run."""

import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.db import connection, transaction

from indexer.loading.pool import CORES
from indexer.work import queue, stages
from search import database, index, tokens
from search.models import Installation, Page, Work
from search.spellings import learning


def prepare_index() -> None:
    """Makes the index if it is missing, and has it filled again if it or the tokenizer is new."""
    with database.locked(database.Lock.INDEX):
        is_missing = not index.exists()
        if is_missing or Installation.objects.get().tokens_version != tokens.VERSION:
            with transaction.atomic():
                learning.start_again()
                queue.ask(Page.objects.all(), Work.Stage.INDEX)
                Installation.objects.update(tokens_version=tokens.VERSION)
        if is_missing:
            index.create()


def until_searchable() -> None:
    while queue.outstanding().filter(stage=Work.Stage.INDEX).exists():
        if not stages.do_some(Work.Stage.INDEX):
            time.sleep(0.1)
    index.refresh()


def until_done(source_ids: Collection[int], show: Callable[[int], None]) -> None:
    """Works until these sources have nothing outstanding, showing how much is left."""
    stop = Event()

    def work() -> None:
        try:
            while not stop.is_set():
                if not stages.do_some():
                    stop.wait(0.2)
        finally:
            connection.close()

    with ThreadPoolExecutor(CORES) as threads:
        workers = [threads.submit(work) for _ in range(CORES)]
        try:
            while left := queue.outstanding().filter(source_id__in=source_ids).count():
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
