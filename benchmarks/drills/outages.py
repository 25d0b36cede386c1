"""A service is away for a while, refusing or hanging, in the middle of an ingest; or the broker is emptied."""

import fcntl
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import redis

from benchmarks.drills import timing
from benchmarks.drills.checking import expect, wait_for
from benchmarks.drills.home import Drill, Home, frozen, send
from benchmarks.drills.readers import Readers

_SECONDS = 20  # Long enough for the worker to have used up a page's attempts, if it counted them.
_TITLES = {"opensearch": "OpenSearch", "postgresql": "PostgreSQL", "valkey": "Valkey"}


@contextmanager
def _refusing(home: Home, service: str) -> Iterator[None]:
    with (home.path / "run" / "services.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Whoever would start it again waits for this.
        send(home.family(service), signal.SIGKILL)
        yield


def _away(service: str, home: Home, *, hangs: bool) -> str:
    readers, remark = Readers(home, home.delivered[0]), ""
    word = f"rettelse{'hang' if hangs else 'nekt'}{service}"
    with ExitStack() as outage:
        with timing.mid_ingest(home) as (ingest, made):
            outage.enter_context(frozen(home.family(service)) if hangs else _refusing(home, service))
        ends = time.monotonic() + _SECONDS
        if service == "valkey":
            readers.can_search()
        else:
            subject = "Search" if service == "opensearch" else "The archive"
            remark = f"notice within {readers.get_a_notice(f'{subject} is not available'):.1f} s"
        if service != "postgresql":
            readers.can_read()
            readers.correct(word)
        if hangs:
            expect(home.status()["services"][_TITLES[service]] == "not answering", "status does not tell of it")
        time.sleep(max(ends - time.monotonic(), 0))
    ingest.end(saying="Loaded")
    home.checker.check(made)
    if service != "postgresql":
        expect(home.checker.get("/api/v1/search", s=word, exact="1").json()["total"] == 1, "a correction is lost")
    return remark


def worker_without_opensearch(home: Home) -> None:
    """One is started as on another machine. The home's own does nothing meanwhile."""
    (folder := home.folder / "elsewhere").mkdir()
    (folder / "scans").symlink_to(home.path / "scans")
    elsewhere = {
        "KILDESOK_HOME": str(folder),
        "DATABASE_URL": f"postgresql:///postgres?user=kildesok&host={home.path / 'sockets'}",
        "OPENSEARCH_URL": home.opensearch,
        "CELERY_BROKER_URL": f"redis+socket://{home.path / 'sockets' / 'valkey.sock'}",
    }
    readers, word = Readers(home, home.delivered[0]), "rettelseutenindeks"
    with frozen(home.family("worker")):
        with _refusing(home, "opensearch"):
            worker = home.start("worker", **elsewhere)
            worker.wait_to_say("A worker is running")
            readers.correct(word)

        def is_found() -> bool:
            return bool(home.checker.get("/api/v1/search", s=word, exact="1").json().get("total"))

        wait_for("it to index a correction", is_found, pause=1)
        worker.process.terminate()
        worker.end(saying="Indexing waits")
    home.checker.check(home.delivered[:1])


def broker_emptied(home: Home) -> None:
    with redis.Redis(unix_socket_path=str(home.path / "sockets" / "valkey.sock")) as broker:
        with timing.mid_ingest(home) as (ingest, made):
            wait_for("a task to wait in the broker", lambda: broker.llen("celery"))
            broker.flushall()
        ingest.end(saying="Loaded")
    home.checker.check(made)


DRILLS: dict[str, Drill] = {
    **{
        f"{service}-{how}": partial(_away, service, hangs=how == "hangs")
        for service in _TITLES
        for how in ("refuses", "hangs")
    },
    "worker-without-opensearch": worker_without_opensearch,
    "broker-emptied": broker_emptied,
}
