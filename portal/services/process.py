"""A background process that any command of the same home can find, watch and stop."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from portal.services import priority
from portal.services.home import LOGS, RUN, SetupError

_START_SECONDS = 180
_STOP_SECONDS = 30
_MARK = "KILDESOK_PROCESS"


@dataclass(frozen=True)
class Process:
    name: str
    stop_signal: signal.Signals = signal.SIGTERM

    @property
    def log(self) -> Path:
        return LOGS / f"{self.name}.log"

    @property
    def _record(self) -> Path:
        return RUN / f"{self.name}.pid"

    @property
    def _ready(self) -> Path:
        return RUN / f"{self.name}.ready"

    def start(self, env: dict[str, str], **popen: Any) -> None:
        self.kill()
        with self.log.open("ab") as log:
            start = partial(
                subprocess.Popen,
                env={**env, _MARK: str(self._record)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # It may outlive this command, and must not get its Ctrl-C.
                **popen,
            )
            started = priority.as_at_first(start)
        self._record.write_text(f"{started.pid} {_birth(psutil.Process(started.pid))}")

    def find(self) -> psutil.Process | None:
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, birth = self._record.read_text().split()
            process = psutil.Process(int(pid))
            if abs(_birth(process) - float(birth)) < 0.5 and _is_alive(process):
                return process
        return None

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        """Only for its start. If it hangs later, that must not hold up commands that can do without it."""
        if self._ready.exists():
            return
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if not self.find() or time.monotonic() > deadline:
                tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-15:])
                raise SetupError(f"{self.name} did not start. The end of {self.log}:\n{tail}")
            time.sleep(0.05)
        self._ready.touch()

    def ask_to_stop(self) -> None:
        with suppress(psutil.NoSuchProcess):
            if process := self.find():
                process.send_signal(self.stop_signal)

    def stop(self) -> None:
        """Waits for a process that was asked to stop, then ends whatever it left behind."""
        if process := self.find():
            _wait_for([process])
        self.kill()

    def kill(self) -> None:
        left = [*filter(None, [self.find()]), *self._descendants()]
        for straggler in left:
            with suppress(psutil.NoSuchProcess):
                straggler.kill()
        _wait_for(left)
        self._ready.unlink(missing_ok=True)
        self._record.unlink(missing_ok=True)

    def _descendants(self) -> list[psutil.Process]:
        # Orphans have lost their parent, but still carry the mark that they inherited.
        everyone = psutil.process_iter(["environ"])
        return [one for one in everyone if (one.info["environ"] or {}).get(_MARK) == str(self._record)]


def _birth(process: psutil.Process) -> float:
    """Tells a process from a later one with its id. Counted from boot, as the clock may be reset."""
    return process.create_time() - psutil.boot_time()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(ChildProcessError):
        os.waitpid(process.pid, os.WNOHANG)
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _wait_for(processes: list[psutil.Process]) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
