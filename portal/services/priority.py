"""Lets readers' searches come before background work on the same machine."""

import os
from contextlib import suppress
from pathlib import Path

_NICE = 15


def step_back() -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, _NICE)
        # Linux may share the processors out by session first, where a process's own priority counts for nothing.
        if os.getsid(0) == os.getpid():
            Path("/proc/self/autogroup").write_text(str(_NICE))
