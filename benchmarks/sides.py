"""The two sides of a comparison, each driven only as its users drive it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import urllib3

from benchmarks.shared import ROOT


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
            raise RuntimeError(f"{address}: {response.status} {body[:300]!r}")
        return seconds, body


@dataclass
class Portal:
    url: str
    environment: dict[str, str]

    def pause_worker(self) -> None:
        """It would otherwise analyse names beside what is being timed."""
        worker = psutil.Process(int(Path(self.environment["KILDESOK_HOME"], "run/worker.pid").read_text().split()[0]))
        for process in (worker, *worker.children(recursive=True)):
            process.suspend()

    def ingest(self, folder: Path, *flags: str) -> tuple[float, float]:
        """Seconds until searchable, and the most megabytes that the command and its processes held."""
        started, most = time.perf_counter(), 0
        command = [sys.executable, str(ROOT / "manage.py"), "ingest", str(folder), *flags]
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

    def search(self, client: Client, query: str, *, exact: bool = True) -> tuple[float, int, int]:
        """Seconds, pages found, and boxes returned."""
        seconds, body = client.get("/api/v1/search", s=query, exact=int(exact), size=20, hits=3)
        answer = json.loads(body)
        return seconds, answer["total"], sum(len(hit["boxes"]) for one in answer["results"] for hit in one["hits"])


@contextmanager
def portal() -> Iterator[Portal]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "KILDESOK_HOME": home}
        command = [sys.executable, str(ROOT / "manage.py"), "serve", "--port", str(port)]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                if not any("is running" in line for line in server.stdout or ()):
                    raise RuntimeError("serve did not start")
                yield Portal(f"http://127.0.0.1:{port}", environment)
            finally:
                server.terminate()
                server.communicate()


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

    def search(self, client: Client, query: str) -> tuple[float, int, int]:
        # One page a document, for which the plugin's manual advises turning page tracking off.
        marking = {"hl": "on", "hl.ocr.fl": "ocr_text", "hl.snippets": 3, "hl.weightMatches": "true"}
        lean = {"hl.ocr.trackPages": "false", "fl": "id", "indent": "false"}
        seconds, body = client.get("/select", q=f"ocr_text:{query}", rows=20, **marking, **lean)
        answer = json.loads(body)
        pages = (page["ocr_text"]["snippets"] for page in answer["ocrHighlighting"].values() if page)
        boxes = sum(len(hit) for snippets in pages for snippet in snippets for hit in snippet["highlights"])
        return seconds, answer["response"]["numFound"], boxes

    def _update(self, body: object) -> None:
        response = urllib3.request("POST", f"{self.url}/update", json=body, timeout=600)
        if response.status != 200:
            raise RuntimeError(f"Solr: {response.data[:300]!r}")
