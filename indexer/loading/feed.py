"""Sends new pages to the index from memory while the next are read. What fails stays in the work table."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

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
        self._threads.shutdown(cancel_futures=True)

    def _send(self) -> None:
        writes, self._waiting = self._waiting, []
        if writes:
            index.alias()  # It is looked up in the database once, and that is for this thread to do.
            self._sent.append((writes, self._threads.submit(index.write, writes)))

    def _settle(self) -> None:
        writes, sent = self._sent.popleft()
        page_ids = [write.page_id for write in writes]
        try:
            failed = set(sent.result())
        except OpenSearchException:
            failed = set(page_ids)
        learning.learn(writes)
        queue.finish(Work.Stage.INDEX, {page_id: 1 for page_id in page_ids if page_id not in failed})
        queue.release(Work.Stage.INDEX, list(failed))
