"""Heavy searches take turns, so that they leave a web process's other threads, and the services, to ordinary ones."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import BoundedSemaphore, Lock

from search.query import QueryError

_LONGEST_WAIT = 5  # seconds
_waiting, _running = BoundedSemaphore(5), Lock()


class Busy(QueryError):
    status = 429

    def __init__(self) -> None:
        super().__init__("Many demanding searches are running just now. Try again, or make this one narrower.")


def turn(*, is_heavy: bool = True) -> AbstractContextManager[None]:
    return _turn() if is_heavy else nullcontext()


@contextmanager
def _turn() -> Iterator[None]:
    if not _waiting.acquire(blocking=False):
        raise Busy
    try:
        if not _running.acquire(timeout=_LONGEST_WAIT):
            raise Busy
        try:
            yield
        finally:
            _running.release()
    finally:
        _waiting.release()
