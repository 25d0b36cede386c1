"""Runs the portal and a worker, and starts again whichever of them or of the services dies."""

import fcntl
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

import urllib3

from indexer.loading.pool import CORES
from portal import environment
from portal.services import home, room, shared
from portal.services.home import SetupError
from portal.services.process import Process
from portal.services.shared import CLOCK, PORTAL, WORKER

_MOST_WEB_PROCESSES = 4
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_PAUSE_SECONDS, _PAUSE_AFTER_FAILURE = 2, 10
_TURNS_BETWEEN_REVIVALS = 10


class Supervisor:
    def __init__(self, port: int | None, host: str = "127.0.0.1", *, has_worker: bool = True) -> None:
        """With no port, there is only the worker."""
        self.port, self.host = port, host
        near = _LOOPBACK_FOR.get(host, host)
        self.address = f"http://{f'[{near}]' if ':' in near else near}:{port or 8000}"
        python, self._commands = [sys.executable, "-m"], dict[Process, list[str]]()
        if has_worker:
            celery = [*python, "celery", "--quiet", "--app=portal.celery"]
            alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
            self._commands[WORKER] = [*celery, "worker", f"--concurrency={CORES}", *alone]
            # Not inside the worker, which would never notice its death, and never be woken again.
            self._commands[CLOCK] = [*celery, "beat", "--scheduler=celery.beat:Scheduler"]
        if port:
            web = ["granian", "--interface=wsgi", f"--host={host}", f"--port={port}", "--no-ws", "--http=1"]
            web += [f"--workers={min(CORES, _MOST_WEB_PROCESSES)}", "--blocking-threads=8", "--backpressure=256"]
            web += ["--respawn-failed-workers", "--workers-kill-timeout=2"]
            web += [f"--log-config={home.PROGRAM / 'portal/operating/granian-logging.json'}"]
            self._commands[PORTAL] = [*python, *web, "portal.wsgi:application"]

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Makes this the home's one `serve`, and ends what an earlier one left running."""
        with ExitStack() as stack:
            try:
                stack.enter_context(home.locked(home.RUN / "serve.lock", fcntl.LOCK_EX | fcntl.LOCK_NB))
            except BlockingIOError:
                raise SetupError(
                    f"{home.HOME} is being served already. For a second portal, set KILDESOK_HOME."
                ) from None
            stack.callback(self._stop)
            self._stop()
            with socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                try:
                    probe.bind((self.host, self.port or 0))
                except OSError as error:
                    raise SetupError(
                        f"Port {self.port} cannot be used: {error.strerror}. Choose another with --port."
                    ) from None
            yield

    def start(self) -> None:
        if WORKER in self._commands and not shared.VALKEY.is_ready():
            print(
                f"Valkey does not answer, so background work waits. Check {environment.BROKER_URL.name}.",
                file=sys.stderr,
            )
        self._start_missing()
        if self.port:
            PORTAL.wait_until(self._answers)

    def watch(self, chore: Callable[[], bool] = lambda: True) -> None:
        """Goes on whatever fails, as readers may need none of it. The chore is tried until it says that it is done."""
        is_done = False
        for turn in count(1):
            time.sleep(_PAUSE_SECONDS)
            try:
                self._start_missing()
            except OSError as error:
                print(f"A process could not be started again: {error}", file=sys.stderr, flush=True)
            is_one_dead = any(one.is_local and not one.process.find() for one in shared.SERVICES)
            if is_one_dead and not shared.try_to_start_missing():
                time.sleep(_PAUSE_AFTER_FAILURE)
            if not turn % _TURNS_BETWEEN_REVIVALS:
                room.revive_index()
            is_done = is_done or chore()

    def _start_missing(self) -> None:
        variables = {
            **os.environ,
            environment.BASE_URL.name: os.environ.get(environment.BASE_URL.name) or self.address,
            environment.HOME.name: str(home.HOME),
            environment.CACHE.name: str(home.CACHE),
            "C_FORCE_ROOT": "1",
        }
        for process, command in self._commands.items():
            if not process.find():
                process.start(variables, args=command, cwd=home.PROGRAM)

    def _answers(self) -> bool:
        try:
            return bool(urllib3.request("GET", f"{self.address}/livez", retries=False, timeout=10).status)
        except urllib3.exceptions.HTTPError:
            return False

    def _stop(self) -> None:
        with shared.uninterrupted():
            PORTAL.ask_to_stop()
            CLOCK.kill()
            WORKER.kill()  # Its work is in the work table, so there is nothing to wait for.
            PORTAL.stop()
