"""Thirty searches a second, sent on time whether or not the last was answered, while `ingest` loads more pages."""

import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Event, local

import psutil

from benchmarks.shared import ROOT
from benchmarks.sides import Client, Portal

_A_SECOND = 30
_A_RESULT_PAGE_IN = 3  # The rest are the API's, with spellings.
_PAGES_A_LOAD = 1000
_PROCESSES = ("portal", "worker", "opensearch", "postgresql")


def run(portal: Portal, searches: Iterator[Mapping[str, str | int]], minutes: float) -> None:
    stop, own = Event(), local()
    asked = list(islice(searches, int(minutes * 60 * _A_SECOND)))

    def search(number: int, due: float) -> float:
        own.client = getattr(own, "client", None) or Client(portal.url)
        own.client.get("/api/v1/search" if number % _A_RESULT_PAGE_IN else "/", **asked[number])
        return time.perf_counter() - due

    with ThreadPoolExecutor(200) as threads:
        loading, started, sent, memory = threads.submit(_load, portal, stop), time.perf_counter(), [], []
        try:
            for number in range(len(asked)):
                time.sleep(max((due := started + number / _A_SECOND) - time.perf_counter(), 0))
                sent.append(threads.submit(search, number, due))
                if (number + 1) % (len(asked) // 5) == 0:
                    memory.append(threads.submit(_megabytes, portal))
        finally:
            stop.set()
    errors = [error for one in sent if (error := one.exception())]
    times = [one.result() * 1e3 for one in sent if not one.exception()]
    print(f"\n{len(sent):,} searches in {minutes:g} minutes, {len(errors)} errors, {loading.result():,} pages loaded")
    print(f"Median {statistics.median(times):.0f} ms, 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms")
    for name in _PROCESSES:
        print(f"{name}, MB at each fifth: {', '.join(str(one.result()[name]) for one in memory)}")
    if errors:
        sys.exit(f"The first error: {errors[0]}")


def _load(portal: Portal, stop: Event) -> int:
    """One source after another, as an operator who shares the machine with readers would: under `nice`."""
    loads = 0
    while not stop.is_set():
        loads += 1
        with tempfile.TemporaryDirectory() as folder:
            generate = ["-m", "benchmarks.corpus", "book", str(_PAGES_A_LOAD), folder, f"--seed={secrets.randbits(30)}"]
            for command in (generate, ["manage.py", "ingest", folder]):
                subprocess.run(
                    ["nice", sys.executable, *command],
                    cwd=ROOT,
                    env=portal.environment,
                    check=True,
                    capture_output=True,
                )
    return loads * _PAGES_A_LOAD


def _megabytes(portal: Portal) -> dict[str, int]:
    """Without what is shared or mapped from files, which is the page cache."""
    held = dict.fromkeys(_PROCESSES, 0)
    for name in held:
        first = psutil.Process(int(Path(portal.environment["KILDESOK_HOME"], f"run/{name}.pid").read_text().split()[0]))
        for process in (first, *first.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                held[name] += ((memory := process.memory_info()).rss - memory.shared) // 10**6
    return held
