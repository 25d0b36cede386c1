"""Times the map over a million pinned mentions.

python -m benchmarks.mapping [--pages 200000] [--places 60000]

The map reads the index and the gate alone, so made-up pages are tokenized and indexed without being stored.
"""

import argparse
import os
import statistics
from collections.abc import Callable
from itertools import accumulate
from random import Random

import django

from benchmarks import sides
from benchmarks.sides import Client
from search.transcript import Named, Pin

_MENTIONS_A_PAGE = 5
_PAGES_A_SOURCE = 400
_WORDS = [f"ord{n}" for n in range(200)]
_TIMED = 60
_PAGE = '<alto><Layout><Page><TextLine><String CONTENT="{}"/></TextLine></Page></Layout></alto>'


def _pins(count: int, chance: Random) -> list[Pin]:
    """One in twenty lies outside the Nordic countries."""
    return [
        Pin(n, f"Sted {n}", round(chance.uniform(*lats), 5), round(chance.uniform(*lons), 5))
        for n in range(1, count + 1)
        for lats, lons in [((55, 70), (5, 25)) if n % 20 else ((-45, 60), (-125, 150))]
    ]


def _fill(pages: int, pins: list[Pin], chance: Random) -> None:
    from indexer.readers import formats
    from search import index, tokens
    from search.models import AccessRule, Source

    public, weights = AccessRule.objects.get(audience="public"), list(accumulate(1 / pin.place_id for pin in pins))
    blank = formats.read(_PAGE.format("Sted " * _MENTIONS_A_PAGE).encode())[0].transcript
    for first in range(0, pages, _PAGES_A_SOURCE):
        year = chance.randrange(1750, 1950)
        source, writes = Source(id=first + 1, title=str(first), year_from=year, year_to=year + 5), []
        for page in range(first + 1, first + _PAGES_A_SOURCE + 1):
            own = chance.choices(pins, cum_weights=weights, k=_MENTIONS_A_PAGE)
            named = [Named(word, 1, "place", pin.name, "", pin.place_id, pin) for word, pin in enumerate(own)]
            rows = [*tokens.tokenize(blank.with_details(named=named)).rows, " ".join(chance.sample(_WORDS, 20))]
            writes.append(index.put(index.Placed(page, 1, public, None, None, page, False, named), source, rows))
        if errors := index.write(writes):
            raise RuntimeError(errors)
    index.refresh()


def _view(chance: Random, degrees: float, zoom: int) -> dict[str, object]:
    """No two are the same, so that no cache answers."""
    lat, lon = chance.uniform(58, 66), chance.uniform(8, 20)
    sides = max(lon - degrees, -180), max(lat - degrees / 3, -90), min(lon + degrees, 180), min(lat + degrees / 3, 90)
    return {"view": ",".join(map(str, sides)), "zoom": zoom, "periodTo": chance.randrange(2000, 9999)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--places", type=int, default=60_000)
    options, chance = parser.parse_args(), Random(1)
    cases: dict[str, tuple[str, Callable[[], dict[str, object]]]] = {
        "All pins, the world": ("/api/v1/map", lambda: _view(chance, 170, 2)),
        "All pins, the Nordic countries": ("/api/v1/map", lambda: _view(chance, 20, 5)),
        "All pins, a county": ("/api/v1/map", lambda: _view(chance, 1.3, 9)),
        "A word on a tenth of the pages": ("/api/v1/map", lambda: _view(chance, 20, 5) | {"s": chance.choice(_WORDS)}),
        "Half the years": ("/api/v1/map", lambda: _view(chance, 20, 5) | {"periodFrom": 1850}),
        "The page `/map/`": ("/map/", lambda: {"periodTo": chance.randrange(2000, 9999)}),
    }
    with sides.portal() as portal:
        os.environ.update(portal.environment, DJANGO_SETTINGS_MODULE="portal.settings")
        django.setup()
        _fill(options.pages, _pins(options.places, chance), chance)
        print(f"{options.pages * _MENTIONS_A_PAGE:,} mentions on {options.pages:,} pages\n")
        print("| Map | Median ms | 95th percentile |\n| --- | --- | --- |")
        client = Client(portal.url)
        for name, (path, parameters) in cases.items():
            times = [client.get(path, **parameters())[0] * 1e3 for _ in range(2 * _TIMED)][_TIMED:]
            print(
                f"| {name} | {statistics.median(times):.0f} | {statistics.quantiles(times, n=20)[-1]:.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
