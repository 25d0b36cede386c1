"""Ends a process that hangs. Nothing less stops a call into a C library, or a read from a dead disk."""

import faulthandler
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_STANDARD_ERROR = 2
_lock = threading.Lock()
_deadlines: dict[object, float] = {}


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Past that, the process writes where each of its threads stands, and exits."""
    key = object()
    with _lock:
        _deadlines[key] = time.monotonic() + seconds
        _arm()
    try:
        yield
    finally:
        with _lock:
            del _deadlines[key]
            _arm()


def _arm() -> None:
    """A process has one such timer, which needs no interpreter lock."""
    if _deadlines:
        left = max(min(_deadlines.values()) - time.monotonic(), 0.001)
        faulthandler.dump_traceback_later(left, file=_STANDARD_ERROR, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
