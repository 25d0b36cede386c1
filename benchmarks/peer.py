"""Times searches here and in Solr with solr-ocrhighlighting, in one run, on the same pages and queries.

python -m benchmarks.peer book 20000 FOLDER http://127.0.0.1:8983/solr/CORE [--home HOME]

The corpus is generated into FOLDER. A home or a core that holds it already is not loaded again.
"""

import argparse
import os
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from pathlib import Path
from random import Random

from benchmarks import corpus, sides
from benchmarks.sides import Answer, Client, Shape, Solr

_SHAPES = (Shape(20, 3), Shape(50, 5))
_CLIENTS = (1, 8)
_WARMING, _TIMED, _TURN = 1000, 160, 80
_NEEDED = _WARMING + _TIMED * len(_SHAPES) * len(_CLIENTS)

Side = tuple[str, Callable[[Client, str, Shape], Answer]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=corpus.PAGES_A_SOURCE)
    parser.add_argument("pages", type=int)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("solr", type=Solr)
    parser.add_argument("--home")
    parser.add_argument("--seed", type=int, default=1, help="Of the queries.")
    options = parser.parse_args()
    paths = corpus.generate(options.kind, options.pages, options.folder, 1)
    with sides.portal(options.home) as portal:
        portal.pause_worker()
        portal.ingest(options.folder)
        if options.solr.count() != len(paths):
            options.solr.clear()
            options.solr.ingest(paths, max(len(paths) // 200, 1))
        both: list[Side] = [(portal.url, portal.search), (options.solr.url, options.solr.search)]
        asked = dict(_queries(paths, options.seed))
        os.sync()
        for queries in asked.values():
            _in_turns(both, queries[-_WARMING:], _SHAPES[0], 2)
        print(
            "| Query | Results × hits | Clients | Ours | Solr | Times as fast | Pages found | Boxes |\n|" + " --- |" * 8
        )
        ratios = [ratio for name, queries in asked.items() for ratio in _cells(name, queries[:-_WARMING], both)]
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f} times as fast; the worst cell {min(ratios):.2f}")


def _queries(paths: list[Path], seed: int) -> Iterator[tuple[str, list[str]]]:
    """None is asked twice, so that no cache on either side answers. The commonest come first, and are timed."""
    words = corpus.queries(paths, 1, 3 * _NEEDED, seed)
    yield "Word", words[:_NEEDED]
    yield "Phrase", corpus.queries(paths, 2, _NEEDED, seed)
    yield "Prefix", list(dict.fromkeys(f"{word[:5]}*" for word in words if len(word) > 4))[:_NEEDED]
    yield "Fuzzy", [f"{word}~1" for word in words if len(word) > 4][:_NEEDED]


def _cells(name: str, queries: list[str], both: list[Side]) -> Iterator[float]:
    unasked = iter(Random(1).sample(queries, len(queries)))
    for shape, clients in product(_SHAPES, _CLIENTS):
        answers = _in_turns(both, list(islice(unasked, _TIMED)), shape, clients)
        ours, theirs = (statistics.median(one.seconds for one in own) * 1e3 for own in answers)
        found = " / ".join(f"{statistics.mean(one.total for one in own):,.0f}" for own in answers)
        boxes = " / ".join(f"{statistics.mean(one.boxes for one in own):.0f}" for own in answers)
        times = f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.2f}"
        print(f"| {name} | {shape.results} × {shape.hits} | {clients} | {times} | {found} | {boxes} |", flush=True)
        yield theirs / ours


def _in_turns(both: list[Side], queries: list[str], shape: Shape, clients: int) -> list[list[Answer]]:
    """The sides take turns to be first: at each query; or with several clients at each batch, lest they compete."""
    connections = [[Client(url) for _ in range(clients)] for url, _ in both]
    answers: list[list[Answer]] = [[], []]
    turn = 1 if clients == 1 else _TURN

    def ask(side: int, batch: Iterator[str], client: Client) -> list[Answer]:
        return [both[side][1](client, query, shape) for query in batch]

    with ThreadPoolExecutor(clients) as threads:
        for number, start in enumerate(range(0, len(queries), turn)):
            for side in (number % 2, 1 - number % 2):
                for own in threads.map(partial(ask, side, iter(queries[start : start + turn])), connections[side]):
                    answers[side] += own
    return answers


if __name__ == "__main__":
    main()
