"""Thirty searches a second, sent on time whether or not the last was answered, while `ingest` loads more pages."""

import json
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from threading import local

import psutil

from benchmarks import corpus
from benchmarks.sides import MANAGE, Client, Portal

_A_SECOND = 30
_A_RESULT_PAGE_IN = 3  # The rest are the API's, with spellings.
_PAGES_A_MINUTE = 5000
_PROCESSES = ("portal", "worker", "opensearch", "postgresql")


def run(portal: Portal, searches: Iterator[Mapping[str, str | int]], minutes: float) -> None:
    own, asked = local(), list(islice(searches, int(minutes * 60 * _A_SECOND)))

    def search(number: int, due: float) -> float:
        own.client = getattr(own, "client", None) or Client(portal.url)
        own.client.get("/api/v1/search" if number % _A_RESULT_PAGE_IN else "/", **asked[number])
        return time.perf_counter() - due

    with _loading(portal, int(minutes * _PAGES_A_MINUTE)), ThreadPoolExecutor(200) as threads:
        started, sent, memory = time.perf_counter(), [], []
        for number in range(len(asked)):
            time.sleep(max((due := started + number / _A_SECOND) - time.perf_counter(), 0))
            sent.append(threads.submit(search, number, due))
            if (number + 1) % (len(asked) // 5) == 0:
                memory.append(threads.submit(_megabytes, portal))
    errors = [error for one in sent if (error := one.exception())]
    print(f"{len(sent):,} searches in {minutes:g} minutes, {len(errors)} errors")
    for kind, is_page in (("Result pages", True), ("The API", False)):
        own_kind = [one for n, one in enumerate(sent) if (n % _A_RESULT_PAGE_IN == 0) == is_page]
        times = [one.result() * 1e3 for one in own_kind if not one.exception()]
        print(f"{kind}: median {statistics.median(times):.0f} ms, 95th {statistics.quantiles(times, n=20)[-1]:.0f} ms")
    for name in _PROCESSES:
        print(f"{name}, MB at each fifth: {', '.join(str(one.result()[name]) for one in memory)}")
    if errors:
        sys.exit(f"The first error: {errors[0]}")


@contextmanager
def _loading(portal: Portal, pages: int) -> Iterator[None]:
    """One `ingest`, in a session of its own as from cron. It must outlast the searches, and is then stopped."""

    def stored() -> int:
        status = subprocess.check_output([*MANAGE, "status", "--json"], env=portal.environment)
        return int(json.loads(status)["pages"])

    with tempfile.TemporaryDirectory() as folder:
        corpus.generate("book", pages, Path(folder), secrets.randbits(30))
        command, before, quiet = [*MANAGE, "ingest", folder], stored(), subprocess.DEVNULL
        with subprocess.Popen(
            command, env=portal.environment, stdout=quiet, stderr=quiet, start_new_session=True
        ) as load:
            try:
                yield
                if load.poll() is not None:
                    sys.exit(f"The ingest ended too soon, with status {load.returncode}.")
            finally:
                load.terminate()
    print(f"\n{stored() - before:,} pages were loaded meanwhile")


def _megabytes(portal: Portal) -> dict[str, int]:
    """Without what is shared or mapped from files, which is the page cache."""
    held = dict.fromkeys(_PROCESSES, 0)
    for name in held:
        for process in portal.processes(name):
            with suppress(psutil.NoSuchProcess):
                held[name] += ((memory := process.memory_info()).rss - memory.shared) // 10**6
    return held
