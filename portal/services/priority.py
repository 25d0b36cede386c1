"""Lets readers' searches come before background work on the same machine."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

_NICE = 15
_left_ahead: ThreadPoolExecutor | None = None


def step_back(*, may_start_services: bool = False) -> None:
    """A priority is inherited, and only root can raise it again. But on Linux each thread has its own."""
    global _left_ahead
    if may_start_services:
        _left_ahead = ThreadPoolExecutor(1)
        _left_ahead.submit(int).result()
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, _NICE)
        # Linux may share the processors out by session first, where a process's own priority counts for nothing.
        if os.getsid(0) == os.getpid():
            Path("/proc/self/autogroup").write_text(str(_NICE))


def as_at_first[Result](start: Callable[[], Result]) -> Result:
    """For starting what readers need, and what outlives this command."""
    return _left_ahead.submit(start).result() if _left_ahead else start()
