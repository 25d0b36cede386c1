"""Times ingest, and searches as readers make them; given a Solr, also the ingest of the same pages there.

python -m benchmarks.speed book 20000 FOLDER [--solr http://127.0.0.1:8983/solr/CORE]

The corpus is generated into FOLDER. The Solr core is emptied first.
"""

import argparse
import os
import statistics
import time
from pathlib import Path

from benchmarks import corpus, sides
from benchmarks.sides import Client, Portal, Solr

_WARMING, _TIMED = 500, 500
_SETTLING_SECONDS = 5  # Merges and checkpoints that follow a load belong to neither side's next figure.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=corpus.PAGES_A_SOURCE)
    parser.add_argument("pages", type=int)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--solr", type=Solr)
    parser.add_argument("--only-ingest", action="store_true")
    options = parser.parse_args()
    paths = corpus.generate(options.kind, options.pages, options.folder, options.seed)
    words = sum(path.read_bytes().count(b"<String") for path in paths)  # This also warms the page cache.
    print(f"{len(paths):,} {options.kind} pages, {words:,} words, {os.cpu_count()} cores\n")
    with sides.portal() as portal:
        _settle()
        portal.pause_worker()
        _time_ingest(portal, options.solr, options.folder, paths, max(20_000 * len(paths) // words, 1))
        if not options.only_ingest:
            _time_searches(portal, paths, options.seed)


def _settle() -> None:
    os.sync()
    time.sleep(_SETTLING_SECONDS)


def _time_ingest(portal: Portal, solr: Solr | None, folder: Path, paths: list[Path], batch: int) -> None:
    _settle()
    seconds, megabytes = portal.ingest(folder)
    print(f"Ingest until searchable: {seconds:.1f} s, at most {megabytes:.0f} MB")
    _settle()
    again, _ = portal.ingest(folder)
    print(f"Ingest again, nothing changed: {again:.2f} s ({again / seconds:.0%})")
    # Our OpenSearch has just started. Start Solr afresh too; its second load shows what a warm JVM is worth.
    for load in ("first", "second") if solr else ():
        assert solr
        solr.clear()
        _settle()
        theirs = solr.ingest(paths, batch)
        print(f"Solr until searchable, {load} load: {theirs:.1f} s (we take {seconds / theirs:.2f} times as long)")
    _settle()


def _time_searches(portal: Portal, paths: list[Path], seed: int) -> None:
    client = Client(portal.url)
    print("\n| Query | Through | Median ms | 95th percentile |\n|" + " --- |" * 4)
    for name, length in {"Word": 1, "Two-word phrase": 2, "Three-word phrase": 3}.items():
        # The first that are drawn have the common words among them, so those are the ones to time.
        queries = corpus.queries(paths, length, _WARMING + _TIMED, seed)
        for through, path in {"API": "/api/v1/search", "Result page": "/"}.items():
            times = [client.get(path, s=query)[0] * 1e3 for query in reversed(queries)][_WARMING:]
            print(
                f"| {name} | {through} | {statistics.median(times):.1f} | {statistics.quantiles(times, n=20)[-1]:.1f} |"
            )


if __name__ == "__main__":
    main()
