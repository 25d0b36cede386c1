"""Counts requests for Prometheus. Each web process writes files of its own, and a scrape adds them up."""

import logging
import os
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

import psutil

from portal.services import home

logger = logging.getLogger(__name__)
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.4, 1, 2.5, 10)
_FILE_BYTES = 2**17


def _shared_folder() -> Path | None:
    """Named after the server that started this process, so that counts last as long as it does."""
    folder = home.RUN / "metrics" / str(os.getppid())
    for old in folder.parent.glob("[0-9]*"):
        if not psutil.pid_exists(int(old.name)):
            shutil.rmtree(old, ignore_errors=True)
    # The files are mapped into memory. Left sparse, they would crash the process once the disk is full.
    files = [folder / f"{kind}_{os.getpid()}.db" for kind in ("counter", "histogram")]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            if not file.exists():
                draft = file.with_suffix(".new")
                draft.write_bytes(bytes(_FILE_BYTES))
                draft.rename(file)
    except OSError as error:
        logger.warning("This process counts its requests apart from the others: %s", error)
        return None
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    return folder


_FOLDER = _shared_folder()

# The library chooses where to count as it is imported.
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest  # noqa: E402
from prometheus_client.multiprocess import MultiProcessCollector  # noqa: E402

_OWN = CollectorRegistry()
_REQUESTS = Counter("kildesok_requests", "Requests answered.", ["route", "status"], registry=_OWN)
_LATENCY = Histogram(
    "kildesok_request_duration_seconds", "Time until an answer begins.", ["route"], buckets=_SECONDS, registry=_OWN
)


def count(kind: str, status: str, seconds: float) -> None:
    add, observe = _series(kind, status)
    add()
    observe(seconds)


@cache
def _series(kind: str, status: str) -> tuple[Callable[[], None], Callable[[float], None]]:
    return _REQUESTS.labels(kind, status).inc, _LATENCY.labels(kind).observe


def written() -> bytes:
    return generate_latest(MultiProcessCollector(None, _FOLDER) if _FOLDER else _OWN)  # type: ignore[no-untyped-call]
