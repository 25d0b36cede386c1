"""Times embedding, and search by meaning, in a home that benchmarks.filling has filled.

KILDESOK_HOME=FOLDER python -m benchmarks.meaning

Embedding every page would take this machine hours. So some hundred are embedded, and each other passage gets a random
mix of three of their vectors. Those lie as unevenly as real ones, but say nothing of their pages.
"""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import questions, sides
from indexer.meaning import embedding, studying, switching
from portal import cli
from portal.services import shared
from search import database
from search.gate import Reader
from search.meaning import embedder, passages, vectors
from search.models import Page, Work

_EMBEDDED, _WARMING = 200, 80
_COLUMNS = {
    "page_id": "int8",
    "source_id": "int8",
    "first": "int4",
    "last": "int4",
    "digest": "int8",
    "vector": "bytea",
}


def _embed(page_ids: list[int]) -> np.ndarray:
    for page_id in page_ids:
        vectors.replace(page_id, [])
    embedding.embed({page_ids[0]: 1})
    started = time.perf_counter()
    embedding.embed(dict.fromkeys(page_ids[1:], 1))
    seconds, real = (
        time.perf_counter() - started,
        [one for own in page_ids[1:] for *_, one in vectors.of_page(own).values()],
    )
    print(f"One core embeds {len(real) / seconds:.0f} passages, or {len(page_ids[1:]) / seconds:.1f} pages, a second")
    return np.array(real)


def _mixed(page_ids: list[int], real: np.ndarray) -> Iterator[tuple[object, ...]]:
    chance, head = np.random.default_rng(page_ids[0]), real.shape[1].to_bytes(2) + bytes(2)  # pgvector's binary form
    for leaf in passages.leaves(Reader(is_staff=True), page_ids).values():
        for one in leaf.passages():
            mix = chance.dirichlet([1, 1, 1]) @ real[chance.integers(len(real), size=3)]
            written = head + (mix / np.linalg.norm(mix)).astype(">f2").tobytes()
            yield leaf.page.id, leaf.page.source_id, one.first, one.last, one.digest, written


def _fill() -> None:
    switching.turn_on(embedder.DEFAULT)
    Work.objects.filter(stage=Work.Stage.EMBED).delete()
    page_ids = list(Page.objects.values_list("id", flat=True))
    studying.study_if_due()
    real = _embed(page_ids[:_EMBEDDED])
    database.rows("DROP INDEX nearest_passages")
    for start in range(_EMBEDDED, len(page_ids), 1000):
        database.copy("search_passage", _COLUMNS, list(_mixed(page_ids[start : start + 1000], real)))
    for statement in ("SET maintenance_work_mem = '2GB'", vectors.INDEX, "VACUUM ANALYZE search_passage"):
        database.rows(statement)


def _time(url: str) -> None:
    asked, client = [text for _, _, text, _ in questions.rows()], sides.Client(url)
    for text in asked[:_WARMING] * 5:
        client.get("/api/v1/search", s=text, meaning=1, size=10)
    ways: dict[str, Callable[[int, str], tuple[float, bytes]]] = {
        "The API, 10 results": lambda n, text: client.get("/api/v1/search", s=text, meaning=1, size=10),
        "The result page": lambda n, text: client.get("/", s=text, meaning=1),
        "… within 40 years": lambda n, text: client.get("/", s=text, meaning=1, periodFrom=1700 + n, periodTo=1740 + n),
        "… within a source": lambda n, text: client.get("/", s=text, meaning=1, source=f"bind-{n + (n % 20 == 0)}"),
    }
    print("\n| Search by meaning | Median ms | 95th percentile |\n| --- | --- | --- |")
    for part, (name, way) in enumerate(ways.items()):
        _row(name, [way(n, text)[0] for n, text in enumerate(asked[_WARMING + part :: len(ways)], 1)])
    found = json.loads(client.get("/api/v1/search", s="og", size=30)[1])["results"]
    _row("Similar pages", [client.get(f"/p/{one['id']}/similar")[0] for one in found])


def _row(name: str, seconds: list[float]) -> None:
    tail = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"| {name} | {statistics.median(seconds) * 1e3:.0f} | {tail * 1e3:.0f} |", flush=True)


def main() -> None:
    with shared.running():
        cli.prepare()
        if not vectors.model():
            _fill()
        [(count, size)] = database.rows("SELECT count(*), pg_total_relation_size('search_passage') FROM search_passage")
        pages = Page.objects.count()
        print(f"{pages:,} pages, {count:,} passages, {size / pages:,.0f} bytes a page")
        _embed(list(Page.objects.values_list("id", flat=True)[:_EMBEDDED]))  # Now into a full index.
        with sides.portal(os.environ["KILDESOK_HOME"]) as portal:
            _time(portal.url)


if __name__ == "__main__":
    main()
