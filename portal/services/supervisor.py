"""Runs the portal and a worker, and starts again whichever of them or of the services dies."""

import fcntl
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import urllib3

from indexer.loading.pool import CORES
from portal import environment
from portal.services import home, shared
from portal.services.home import SetupError
from portal.services.shared import PORTAL, WORKER

_MOST_WEB_PROCESSES = 4


class Supervisor:
    def __init__(self, port: int | None) -> None:
        """With no port, there is only the worker."""
        self.port = port
        self.address = f"http://127.0.0.1:{port or 8000}"
        web = ["granian", "--interface=wsgi", "--host=127.0.0.1", f"--port={port}", "--no-ws", "--http=1"]
        web += [f"--workers={min(CORES, _MOST_WEB_PROCESSES)}", "--blocking-threads=8", "--backpressure=256"]
        web += ["--respawn-failed-workers", "--workers-kill-timeout=2", "portal.wsgi:application"]
        work = ["celery", "--app=portal.celery", "worker", "--beat", f"--schedule={home.RUN / 'schedule'}"]
        work += [
            "--scheduler=celery.beat:Scheduler",
            f"--concurrency={CORES}",
            "--without-mingle",
            "--without-gossip",
        ]
        self._commands = {WORKER: ["nice", sys.executable, "-m", *work]}
        if port:
            self._commands[PORTAL] = [sys.executable, "-m", *web]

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
            with socket.socket() as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                try:
                    probe.bind(("127.0.0.1", self.port or 0))
                except OSError as error:
                    raise SetupError(
                        f"Port {self.port} cannot be used: {error.strerror}. Choose another with --port."
                    ) from None
            yield

    def start(self) -> None:
        if not shared.VALKEY.is_ready():
            raise SetupError(f"Valkey does not answer. Check {environment.BROKER_URL.name}.")
        self._start_missing()
        if self.port:
            PORTAL.wait_until(self._answers)

    def watch(self) -> None:
        while True:
            time.sleep(2)
            if any(one.is_local and not one.process.find() for one in shared.SERVICES):
                shared.start_missing()
            self._start_missing()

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
            return urllib3.request("GET", f"{self.address}/healthz", retries=False, timeout=10).status == 200
        except urllib3.exceptions.HTTPError:
            return False

    def _stop(self) -> None:
        with shared.uninterrupted():
            PORTAL.ask_to_stop()
            WORKER.kill()  # Its work is in the work table, so there is nothing to wait for.
            PORTAL.stop()
