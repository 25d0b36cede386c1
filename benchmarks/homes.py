"""Several installations side by side on one set of local services, for the drills of storage and backup."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.drills.checking import MAKE_STAFF, Checker, Failure, expect, wait_for
from benchmarks.ports import free_port
from benchmarks.serving import apart, served

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def drill(steps: Callable[[Path], None]) -> None:
    """Runs the steps in a temporary folder, whatever the environment points at."""
    with tempfile.TemporaryDirectory(prefix="kildesok-drill-") as folder:
        os.chmod(folder, 0o755)
        variables = apart(Path(folder), KILDESOK_HOME=f"{folder}/services", DJANGO_SETTINGS_MODULE="portal.settings")
        os.environ.clear()
        os.environ.update(variables)
        from portal.services import shared  # It reads the home's name as it is imported.

        try:
            with shared.running():
                steps(Path(folder))
        except Failure as failure:
            sys.exit(f"FAILED: {failure}")
    print("All held.")


def passed(what: str) -> None:
    print(f"ok  {what}", flush=True)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Home:
    """With a database of its own. Only one at a time may have a worker, as they share the broker."""

    _count = 0

    def __init__(self, folder: Path, *, postgresql: str = "", **variables: str) -> None:
        from portal.services import shared

        Home._count += 1
        self.folder, server, name = folder, postgresql or shared.POSTGRESQL.url(), f"home{Home._count}"
        with psycopg.connect(server, autocommit=True) as session:
            session.execute(f"CREATE DATABASE {name}")
        self.variables = {
            **os.environ,
            "KILDESOK_HOME": str(folder),
            "KILDESOK_BASE_URL": "http://127.0.0.1:8000",
            "DATABASE_URL": server.replace("/postgres?", f"/{name}?"),
            "OPENSEARCH_URL": shared.OPENSEARCH.url(),
            "CELERY_BROKER_URL": shared.VALKEY.url(),
            **variables,
        }

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        command, pipe = [*MANAGE, *map(str, arguments)], subprocess.PIPE
        return subprocess.Popen(
            command, env=self.variables, stdout=pipe, stderr=subprocess.STDOUT, text=True, **options
        )

    def run(self, *arguments: object, status: int = 0, **options: Any) -> str:
        output = (command := self.start(*arguments, **options)).communicate()[0]
        expect(command.returncode == status, f"{arguments[0]} ended with {command.returncode}:\n{output}")
        expect("Traceback" not in output, f"{arguments[0]} crashed:\n{output}")
        return output

    def rows(self, sql: str) -> list[Any]:
        with psycopg.connect(self.variables["DATABASE_URL"]) as session:
            return session.execute(sql).fetchall()

    def new_token(self) -> str:
        return self.run("shell", "-c", MAKE_STAFF).split()[-1]

    def ingest(self, *arguments: object, status: int = 0) -> str:
        """As Latin, in which no names are looked for."""
        return self.run("ingest", *arguments, "--language", "la", status=status)

    @contextmanager
    def showing(self, token: str) -> Iterator[Checker]:
        """One web process and no worker, which start sooner than `serve`."""
        command = [sys.executable, "-m", "granian", "--interface=wsgi", f"--port={(port := free_port())}"]
        command += ["--host=127.0.0.1", "--blocking-threads=2", "--workers-kill-timeout=2", "portal.wsgi:application"]
        with subprocess.Popen(command, env=self.variables, stdout=subprocess.DEVNULL) as server:
            try:
                wait_for("the portal", lambda: _is_listening(port))
                yield self._checker(f"http://127.0.0.1:{port}", token)
            finally:
                server.terminate()

    @contextmanager
    def serving(self, token: str) -> Iterator[Checker]:
        with served([*MANAGE, "serve", "--port", str(port := free_port())], self.variables):
            yield self._checker(f"http://127.0.0.1:{port}", token)

    def _checker(self, url: str, token: str) -> Checker:
        return Checker(url, token, lambda: json.loads(self.run("status", "--json")))
