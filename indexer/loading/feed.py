"""Sends new pages to the index from memory while the next are read. What fails stays in the work table."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from django.db import Error
from opensearchpy import OpenSearchException

from indexer.work import queue
from search import index
from search.models import Work
from search.spellings import learning

_BATCH_BYTES = 1_000_000
_MOST_UNDER_WAY = 3


class Feed:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2)
        self._has_failed = False
        self._waiting: list[index.Write] = []
        self._sent: deque[tuple[list[index.Write], Future[dict[int, str]]]] = deque()

    def add(self, writes: list[index.Write]) -> None:
        self._waiting += writes
        if sum(len(write.request) for write in self._waiting) >= _BATCH_BYTES:
            self._send()
        while self._sent and (len(self._sent) > _MOST_UNDER_WAY or self._sent[0][1].done()):
            self._settle()

    def flush(self) -> None:
        self._send()
        while self._sent:
            self._settle()

    def close(self) -> None:
        """A load that is cut short gives back what it holds, as its session may live on."""
        self._threads.shutdown(cancel_futures=True)
        held = [write.page_id for writes in (self._waiting, *(sent for sent, _ in self._sent)) for write in writes]
        with suppress(Error):
            queue.release(Work.Stage.INDEX, held)

    def _send(self) -> None:
        writes, self._waiting = self._waiting, []
        if self._has_failed:  # Each further try might wait a minute.
            queue.release(Work.Stage.INDEX, [write.page_id for write in writes])
        elif writes:
            index.alias()  # It is looked up in the database once, and that is for this thread to do.
            self._sent.append((writes, self._threads.submit(index.write, writes)))

    def _settle(self) -> None:
        writes, sent = self._sent[0]
        page_ids = [write.page_id for write in writes]
        try:
            failed = set(sent.result())
        except OpenSearchException:
            failed, self._has_failed = set(page_ids), True
        learning.learn(writes)
        queue.finish(Work.Stage.INDEX, {page_id: 1 for page_id in page_ids if page_id not in failed})
        queue.release(Work.Stage.INDEX, list(failed))
        self._sent.popleft()
