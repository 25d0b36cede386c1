"""Gives back work that this process held when it lost PostgreSQL, to which that looks like a crash."""

import threading
from collections import Counter
from typing import NamedTuple

from indexer.work import queue
from search.models import Work

_LONGEST_WAIT = 3600  # seconds
_MOST_REMEMBERED = 10_000


class Loss(NamedTuple):
    stage: Work.Stage
    page_ids: list[int]
    session: int
    cause: str


_lock = threading.Lock()
_untold: list[Loss] = []
_times: Counter[tuple[Work.Stage, int]] = Counter()


def note(loss: Loss) -> None:
    with _lock:
        if len(_times) > _MOST_REMEMBERED:
            _times.clear()
        _times.update((loss.stage, page_id) for page_id in loss.page_ids)
        _untold.append(loss)


def tell() -> None:
    """A page may itself be what brings PostgreSQL down. So work that is lost again is scattered over ever more time."""
    with _lock:
        while _untold:
            loss = _untold[-1]
            times = max(_times[loss.stage, page_id] for page_id in loss.page_ids)
            queue.release_lost(*loss, within_seconds=min(2 ** max(times - 1, 0) - 1, _LONGEST_WAIT))
            _untold.pop()
