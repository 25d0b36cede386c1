"""Times a home that benchmarks.filling has filled: each kind of page, the worst queries, and a steady load.

KILDESOK_OPENSEARCH_HEAP=3g python -m benchmarks.million HOME [pages] [worst] [steady] [sizes]
"""

import argparse
import json
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from threading import Event
from urllib.parse import urlencode

from benchmarks import corpus, people, sides, sizes, steady
from benchmarks.sides import Client, Portal

_WARMING, _TIMED, _TIMED_OF_OTHERS = 600, 400, 20
_WORST = (
    "*en* *er* *et* *de*",
    '"de* og* en* at*"',
    '"de* og* en* at*"~40',
    "kongen~2 herren~2 landet~2 skulle~2",
    " OR ".join(f"{one}{other}*" for one in "bdfhs" for other in "aeio"),
    '"og i at det er en den til som"',
)


def searches(chance: Random) -> Iterator[tuple[str, dict[str, str | int]]]:
    """Two thirds are of people and farms, and a quarter have a period. Each is as common as on the pages."""
    text = (word.lower() for word in corpus.running_text(chance) if word.isalpha() and len(word) > 3)
    kinds: list[tuple[str, int, Callable[[], str]]] = [
        ("Given name and patronymic", 5, lambda: " ".join(people.person(chance))),
        ("The same as a phrase", 2, lambda: '"{} {}"'.format(*people.person(chance))),
        ("person(…)", 1, lambda: "person({}, {})".format(*people.person(chance))),
        ("Farm", 3, lambda: people.farm(chance).name),
        ("Given name and farm", 2, lambda: f"{people.person(chance)[0]} {people.farm(chance).name}"),
        ("Word", 4, lambda: next(text)),
        ("Two words", 2, lambda: f"{next(text)} {next(text)}"),
        ("Prefix", 1, lambda: people.farm(chance).name[:5] + "*"),
    ]
    while True:
        [(kind, _, query)], year = chance.choices(kinds, [kind[1] for kind in kinds]), chance.randrange(1700, 1900)
        yield kind, {"s": query(), **({"periodFrom": year, "periodTo": year + 40} if chance.random() < 0.25 else {})}


def _row(name: str, seconds: list[float]) -> None:
    median, tail = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"| {name} | {len(seconds)} | {median * 1e3:.0f} | {tail * 1e3:.0f} |", flush=True)


def _pages(portal: Portal, chance: Random) -> None:
    client, mix = Client(portal.url), searches(chance)
    timed = [(kind, client.get("/", **asked)[0]) for kind, asked in islice(mix, _WARMING + _TIMED)][_WARMING:]
    _row("The result page, all searches", [seconds for _, seconds in timed])
    for kind in sorted({kind for kind, _ in timed}):
        _row(f"… {kind}", [seconds for own, seconds in timed if own == kind])

    listed = json.loads(client.get("/api/v1/search", s="og", group="source", size=100)[1])["results"]
    slugs = cycle([one["source"] for one in listed if one["source"].startswith("bind-")])

    def slug() -> str:
        return str(next(slugs))

    def query() -> str:
        return urlencode(next(mix)[1])

    others: dict[str, Callable[[], str]] = {
        "The API's search": lambda: f"/api/v1/search?{query()}",
        "A word within one edit": lambda: f"/?s={people.farm(chance).name.encode('ascii', 'ignore').decode()}~1",
        "Suggestions after two letters": lambda: "/api/v1/suggest?" + urlencode({"s": people.farm(chance).name[:2]}),
        "The front page": lambda: "/",
        "Help": lambda: "/help/",
        "All sources": lambda: f"/sources/?page={chance.randrange(1, 9)}",
        "A source": lambda: f"/sources/{slug()}/",
        "A page with its hits": lambda: f"/sources/{slug()}/{chance.randrange(1, 400)}/?{query()}",
        "The map of a search": lambda: f"/map/?{query()}",
        "A manifest of 400 pages": lambda: f"/iiif/{slug()}/manifest",
        "Content Search in a source": lambda: (
            f"/iiif/search/1/source/{slug()}?" + urlencode({"q": people.person(chance)[0]})
        ),
        "The IIIF collection": lambda: "/iiif/collection",
    }
    for name, address in others.items():
        _row(name, [client.fetch(address())[0] for _ in range(_TIMED_OF_OTHERS)])


def _worst(portal: Portal, chance: Random) -> None:
    """Six clients send the most demanding searches that the limits allow, as fast as they are answered or refused."""
    stop, client = Event(), Client(portal.url)

    def demand(first: int) -> None:
        own = Client(portal.url)
        for query in islice(cycle(_WORST), first, None):
            with suppress(sides.Refused):
                own.get("/", s=query)
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor(len(_WORST)) as threads:
        demanding = [threads.submit(demand, first) for first in range(len(_WORST))]
        try:
            _row(
                "The result page, beside the worst",
                [client.get("/", **one)[0] for _, one in islice(searches(chance), 150)],
            )
        finally:
            stop.set()
    for one in demanding:
        one.result()


def main() -> None:
    parts: dict[str, Callable[[Portal, Random], None]] = {
        "pages": _pages,
        "worst": _worst,
        "steady": lambda portal, chance: steady.run(portal, (one for _, one in searches(chance)), options.minutes),
        "sizes": lambda portal, _: sizes.show(portal),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    chance = Random(options.seed)
    with sides.portal(options.home) as portal:
        print("| What | Requests | Median ms | 95th percentile |\n|" + " --- |" * 4)
        for name in options.parts:
            parts[name](portal, chance)


if __name__ == "__main__":
    main()
