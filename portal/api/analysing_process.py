"""The child process that analyses for one web process, so that the models stay out of that."""

import os
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple

import django
import msgspec

from portal.services.home import PROGRAM

MOST_CHARACTERS = 500_000
_IDLE_SECONDS = 300
_WAITING_SECONDS = 120
_WORKING_SECONDS = 600  # The first call may have to fetch the models.
_ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Job(NamedTuple):
    content: str | bytes
    """A text, or a transcription file."""
    language: str
    entities: bool
    identity_numbers: bool
    letter: tuple[str, ...] = ()
    classifiers: tuple[str, ...] | None = None


Outcome = tuple[int, bytes]
"""An HTTP status and its JSON."""


def problem(status: int, detail: str) -> Outcome:
    return status, msgspec.json.encode({"detail": detail})


class Analyser:
    """It starts at the first call, and again whenever it has ended."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        self._line: Connection | None = None

    def ask(self, job: Job) -> Outcome:
        if not self._turn.acquire(timeout=_WAITING_SECONDS):
            return problem(503, "Other texts are being analysed. Try again in a minute.")
        try:
            for _ in range(2):  # It may have ended just as it was asked.
                with suppress(EOFError, OSError):
                    line = self._line or self._start()
                    line.send(job)
                    if line.poll(_WORKING_SECONDS):
                        outcome: Outcome = line.recv()
                        return outcome
                    self.stop()
                    return problem(503, "The analysis took too long. Send the text in smaller parts.")
                self.stop()
            return problem(503, "The analysis stopped before it was done. Try again, or send less at a time.")
        finally:
            self._turn.release()

    def stop(self) -> None:
        if self.process and self._line:
            self._line.close()
            self.process.kill()
            self.process.wait()
        self.process = self._line = None

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        path = os.pathsep.join(filter(None, [str(PROGRAM), os.environ.get("PYTHONPATH")]))
        variables = {**_ONE_CORE, **os.environ, "PYTHONPATH": path, "DJANGO_SETTINGS_MODULE": "portal.settings"}
        code = f"from {__name__} import serve; serve({theirs.fileno()}, {os.getpid()}, {_IDLE_SECONDS})"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", code], env=variables, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
        threading.Thread(target=self.process.wait, daemon=True).start()  # So that an idle one leaves no zombie.
        self._line = ours
        return ours


def serve(descriptor: int, parent: int, idle_seconds: float) -> None:
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), Connection(descriptor) as line:
        django.setup()
        while line.poll(idle_seconds):
            line.send(_outcome(line.recv()))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def _outcome(job: Job) -> Outcome:
    from django.db import close_old_connections

    from indexer.analysis import answering
    from indexer.analysis.entities import ModelUnavailable
    from indexer.classifying import applying
    from indexer.limits import Refusal
    from portal.middleware import OUTAGES

    close_old_connections()
    wanted = answering.Wanted(job.language, job.entities, job.identity_numbers, MOST_CHARACTERS, job.letter)
    analyse: Any = answering.of_text if isinstance(job.content, str) else answering.of_file
    try:
        if job.classifiers is not None:
            wanted = wanted._replace(classifiers=list(applying.turned_on().filter(name__in=job.classifiers)))
        return 200, msgspec.json.encode(analyse(job.content, wanted))
    except Refusal as refusal:
        return problem(413 if isinstance(refusal, answering.TooLong) else 400, f"This cannot be analysed: {refusal}.")
    except ModelUnavailable as error:
        print(error, file=sys.stderr)
        return problem(503, "The model that finds names is not available. The portal's log tells its operator why.")
    except OUTAGES:
        return problem(503, "The archive is not available just now. Try again in a minute.")
    except Exception as error:  # noqa: BLE001 - its message may quote the text, so only its kind and place are logged
        print(f"Analysis failed: {type(error).__name__}", file=sys.stderr)
        traceback.print_tb(error.__traceback__)
        return problem(500, "The analysis failed. The fault has been logged, without the text.")
