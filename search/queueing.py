"""Heavy searches take turns, so that they leave a web process's other threads, and the services, to ordinary ones."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import BoundedSemaphore, Lock, local

from django.utils.translation import gettext as _

from search.query import QueryError

_LONGEST_WAIT = 5  # seconds
# While there are ordinary searches, heavy ones get this share of the time, once they have had their free seconds.
_SHARE, _FREE_SECONDS = 0.2, 1.5
_waiting, _running = BoundedSemaphore(5), Lock()
_thread = local()
_last_ordinary = _paid_until = 0.0


class Busy(QueryError):
    status = 429

    def __init__(self) -> None:
        super().__init__(_("Many demanding searches are running just now. Try again, or make this one narrower."))


def turn(*, is_heavy: bool = True) -> AbstractContextManager[None]:
    """One that is asked for within another is part of it."""
    if getattr(_thread, "has_turn", False):
        return nullcontext()
    if is_heavy:
        return _turn()
    global _last_ordinary
    _last_ordinary = time.monotonic()
    return nullcontext()


@contextmanager
def _turn() -> Iterator[None]:
    deadline = time.monotonic() + _LONGEST_WAIT
    if not _waiting.acquire(blocking=False):
        raise Busy
    try:
        if not _running.acquire(timeout=_LONGEST_WAIT):
            raise Busy
        try:
            _thread.has_turn = True
            with _share(deadline):
                yield
        finally:
            _thread.has_turn = False
            _running.release()
    finally:
        _waiting.release()


@contextmanager
def _share(deadline: float) -> Iterator[None]:
    global _paid_until
    if (due := _paid_until - _FREE_SECONDS / _SHARE) > deadline:
        raise Busy
    time.sleep(max(due - time.monotonic(), 0))
    started = time.monotonic()
    try:
        yield
    finally:
        if _last_ordinary > started - 1:
            _paid_until = max(_paid_until, started) + (time.monotonic() - started) / _SHARE
