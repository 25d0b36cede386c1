"""A throwaway installation for drills, run through its commands. Only its own processes are ever signalled."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, STDOUT
from typing import Any

import psutil
import psycopg
import urllib3

from benchmarks.drills import sources
from benchmarks.drills.checking import MAKE_STAFF, Checker, Failure, expect, wait_for
from benchmarks.drills.sources import Made
from benchmarks.ports import free_port
from benchmarks.shared import ROOT

# Whatever names an outside service is left out, so that a drill cannot touch a real one.
_INHERITED = ("DATABASE_URL", "OPENSEARCH_URL", "CELERY_BROKER_URL", "KILDESOK_")


class Command:
    def __init__(self, arguments: Sequence[object], environment: dict[str, str], log: Path) -> None:
        self.name, self._log = str(arguments[0]), log
        with log.open("w") as output:
            line = [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]
            self.process = psutil.Popen(line, env=environment, stdin=DEVNULL, stdout=output, stderr=STDOUT)

    @property
    def output(self) -> str:
        return self._log.read_text()

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def wait_to_say(self, words: str) -> None:
        wait_for(f"{self.name} to say “{words}”", lambda: not self.is_running or words in self.output)
        expect(words in self.output, f"{self.name} did not say “{words}”:\n{self.output[-2000:]}")

    def end(self, *statuses: int, saying: str = "") -> str:
        wait_for(f"{self.name} to end", lambda: not self.is_running, seconds=400)
        status, output = self.process.returncode, self.output
        is_right = status in (statuses or [0]) and saying in output and "Traceback" not in output
        expect(is_right, f"{self.name} ended with {status}:\n{output[-2000:]}")
        return output


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / "home"
        self.port = free_port()
        kept = {
            name: value
            for name, value in os.environ.items()
            if name == "KILDESOK_CACHE" or not name.startswith(_INHERITED)
        }
        self.environment = kept | {"KILDESOK_HOME": str(self.path), "KILDESOK_OPENSEARCH_HEAP": "512m"}
        self.environment["KILDESOK_BASE_URL"] = f"http://127.0.0.1:{self.port}"
        self.commands: list[Command] = []
        self.delivered: list[Made] = []
        self._numbers = count(1)

    def open(self) -> None:
        self.serve()
        token = self.start("shell", "-c", MAKE_STAFF).end().split()[-1]
        self.checker = Checker(f"http://127.0.0.1:{self.port}", token, self._status_at_rest)

    def serve(self, **settings: str) -> None:
        """In place of the one that runs, from which it takes over the services."""
        for earlier in [one for one in self.commands if one.name == "serve" and one.is_running]:
            earlier.process.kill()
            earlier.process.wait()
        self.server = self.start("serve", "--port", self.port, **settings)
        self.server.wait_to_say("is running")

    def start(self, *arguments: object, **settings: str) -> Command:
        log = self.folder / f"{next(self._numbers):03}-{arguments[0]}.log"
        named = {"PGAPPNAME": str(arguments[0])}  # Its sessions can then be told from others'.
        self.commands.append(Command(arguments, self.environment | named | settings, log))
        return self.commands[-1]

    def deliver(self, count: int = 3, pages: int = 30, scans: int = 3) -> list[Made]:
        """Each source makes three batches or more, so it is read by the pool and stored in parts."""
        folder = self.folder / f"delivery{next(self._numbers)}"
        made = sources.make(folder, count, pages, scans, padding=11_000_000 // pages)
        self.delivered += made
        return made

    def ingest(self, made: Sequence[Made], *flags: str, **settings: str) -> Command:
        return self.start("ingest", *(source.folder for source in made), *flags, **settings)

    def status(self) -> dict[str, Any]:
        output = self.start("status", "--json").end(0, 1)
        return dict(json.JSONDecoder().raw_decode(output, output.index('{\n  "home"'))[0])

    def _status_at_rest(self) -> dict[str, Any]:
        """Waits in the database first, as starting `status` again and again would slow the worker."""

        def is_at_rest() -> bool:
            with suppress(psycopg.OperationalError), self.session() as ask:
                return not ask("SELECT count(*) FROM search_work WHERE attempts < 5")
            return False

        with suppress(Failure):  # `status` then tells what is left.
            wait_for("rest", is_at_rest, seconds=180, pause=0.5)
        return self.status()

    @contextmanager
    def session(self) -> Iterator[Callable[..., Any]]:
        """Gives a function from a statement to its first value, to time a blow by."""
        host = str(self.path / "sockets")
        with psycopg.connect(host=host, dbname="postgres", user="kildesok", autocommit=True) as session:

            def ask(statement: str, *parameters: object) -> Any:
                cursor = session.execute(statement, parameters)
                return cursor.description and next(cursor, [None])[0]

            yield ask

    @property
    def opensearch(self) -> str:
        return f"http://127.0.0.1:{(self.path / 'run' / 'opensearch.port').read_text()}"

    def indexes(self) -> set[str]:
        with suppress(urllib3.exceptions.HTTPError):
            answer = urllib3.request("GET", f"{self.opensearch}/kildesok-*/_alias", retries=False, timeout=30)
            return set(answer.json()) if answer.status == 200 else set()
        return set()

    def process(self, name: str) -> psutil.Process:
        """One that the home has on record: postgresql, opensearch, valkey, portal, worker or clock."""
        process = psutil.Process(int((self.path / "run" / f"{name}.pid").read_text().split()[0]))
        # The id may have been reused. PostgreSQL writes over its environment, but works in the home.
        signs = Path(process.cwd()), Path(process.environ().get("KILDESOK_HOME", "/"))
        expect(any(sign.is_relative_to(self.path) for sign in signs), f"{name} is not running")
        return process

    def family(self, name: str) -> list[psutil.Process]:
        parent = self.process(name)
        return [parent, *parent.children(recursive=True)]

    def close(self) -> None:
        for command in reversed(self.commands):
            if command.is_running:
                send([command.process], signal.SIGTERM)
                send([command.process], signal.SIGCONT)
                psutil.wait_procs([command.process], timeout=90)
                send([command.process], signal.SIGKILL)
        if any((self.path / "run").glob("*.pid")):  # The last command out stops what a killed one has left.
            self.start("status").process.wait(300)


Drill = Callable[[Home], str | None]
"""Raises Failure, or may return a remark."""


def send(processes: Sequence[psutil.Process], what: signal.Signals) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(what)


@contextmanager
def frozen(processes: Sequence[psutil.Process]) -> Iterator[None]:
    send(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        send(processes, signal.SIGCONT)
