"""The two sides of a comparison, each driven only as its users drive it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil
import urllib3

from benchmarks import serving
from benchmarks.ports import free_port
from benchmarks.shared import ROOT

MANAGE = [sys.executable, str(ROOT / "manage.py")]


class Refused(RuntimeError):
    """The portal has said, in words for the reader, that it will not."""


class Shape(NamedTuple):
    results: int
    hits: int


class Answer(NamedTuple):
    """It is read afterwards, so that reading it holds up no other client."""

    seconds: float
    body: bytes
    counted: Callable[[Any], tuple[int, int]]

    @property
    def total(self) -> int:
        return self.counted(json.loads(self.body))[0]

    @property
    def boxes(self) -> int:
        return self.counted(json.loads(self.body))[1]


class Client:
    """One kept-alive connection, with as little as possible between the clock and the socket."""

    def __init__(self, url: str) -> None:
        self._connection, self._path = HTTPConnection(urlsplit(url).netloc), urlsplit(url).path.rstrip("/")
        self._last_used = time.monotonic()

    def get(self, path: str, **parameters: object) -> tuple[float, bytes]:
        return self.fetch(f"{path}?{urlencode(parameters)}")

    def fetch(self, path: str) -> tuple[float, bytes]:
        if time.monotonic() - self._last_used > 10:
            self._connection.close()  # The server may have; it opens again by itself.
        self._last_used = time.monotonic()
        address = self._path + path
        started = time.perf_counter()
        self._connection.request("GET", address)
        response = self._connection.getresponse()
        body = response.read()
        seconds = time.perf_counter() - started
        if response.status != 200:
            raise (Refused if response.status in (400, 429) else RuntimeError)(
                f"{address}: {response.status} {body[:300]!r}"
            )
        return seconds, body


@dataclass
class Portal:
    url: str
    environment: dict[str, str]

    def processes(self, name: str) -> list[psutil.Process]:
        first = psutil.Process(int(Path(self.environment["KILDESOK_HOME"], f"run/{name}.pid").read_text().split()[0]))
        return [first, *first.children(recursive=True)]

    def pause_worker(self) -> None:
        """It would otherwise analyse names beside what is being timed."""
        for process in self.processes("worker"):
            process.suspend()

    def ingest(self, folder: Path, *flags: str) -> tuple[float, float]:
        """Seconds until searchable, and the most megabytes that the command and its processes held."""
        started, most = time.perf_counter(), 0
        command = [*MANAGE, "ingest", str(folder), *flags]
        ingest = psutil.Popen(command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with ThreadPoolExecutor(1) as waiter:
            ended = waiter.submit(lambda: (ingest.wait(), time.perf_counter()))
            while not ended.done():
                try:
                    most = max(most, sum(one.memory_info().rss for one in (ingest, *ingest.children())))
                except psutil.Error:
                    continue
                time.sleep(0.25)
        status, at = ended.result()
        if status:
            raise RuntimeError(f"ingest exited with {status}")
        return at - started, most / 1e6

    def search(self, client: Client, query: str, shape: Shape) -> Answer:
        seconds, body = client.get("/api/v1/search", s=query, exact=1, size=shape.results, hits=shape.hits)
        return Answer(seconds, body, _count_ours)


def _count_ours(answer: Any) -> tuple[int, int]:
    return answer["total"], sum(len(hit["boxes"]) for one in answer["results"] for hit in one["hits"])


def _count_solrs(answer: Any) -> tuple[int, int]:
    pages = (page["ocr_text"]["snippets"] for page in answer["ocrHighlighting"].values() if page)
    boxes = sum(len(hit) for snippets in pages for snippet in snippets for hit in snippet["highlights"])
    return answer["response"]["numFound"], boxes


@contextmanager
def portal(home: str | None = None) -> Iterator[Portal]:
    port = free_port()
    with tempfile.TemporaryDirectory() as temporary:
        kept = {name: os.environ[name] for name in ("KILDESOK_OPENSEARCH_HEAP",) if name in os.environ}
        environment = serving.apart(Path(temporary), KILDESOK_HOME=home or temporary, **kept)
        with serving.served([*MANAGE, "serve", "--port", str(port)], environment):
            yield Portal(f"http://127.0.0.1:{port}", environment)


@dataclass
class Solr:
    """A core with solr-ocrhighlighting, whose field ocr_text takes the path of a file."""

    url: str

    def clear(self) -> None:
        self._update({"delete": {"query": "*:*"}, "commit": {}})

    def ingest(self, paths: list[Path], batch: int) -> float:
        started = time.perf_counter()
        documents = [{"id": str(path), "ocr_text": str(path)} for path in paths]
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(self._update, (documents[n : n + batch] for n in range(0, len(documents), batch))))
        self._update({"commit": {}})
        return time.perf_counter() - started

    def count(self) -> int:
        return int(json.loads(Client(self.url).get("/select", q="*:*", rows=0)[1])["response"]["numFound"])

    def search(self, client: Client, query: str, shape: Shape) -> Answer:
        # One page a document, for which the plugin's manual advises turning page tracking off.
        marking = {"hl": "on", "hl.ocr.fl": "ocr_text", "hl.snippets": shape.hits, "hl.weightMatches": "true"}
        lean = {"hl.ocr.trackPages": "false", "fl": "id", "indent": "false"}
        seconds, body = client.get("/select", q=f"ocr_text:{query}", rows=shape.results, **marking, **lean)
        return Answer(seconds, body, _count_solrs)

    def _update(self, body: object) -> None:
        response = urllib3.request("POST", f"{self.url}/update", json=body, timeout=600)
        if response.status != 200:
            raise RuntimeError(f"Solr: {response.data[:300]!r}")
