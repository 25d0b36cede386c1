"""Reads known.txt, our own list of old names, districts and regions."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from indexer.gazetteer.records import PlaceRecord

PATH = Path(__file__).with_name("known.txt")


def town_names() -> dict[tuple[str, str], list[str]]:
    return {(head[:2], head[3:]): names for head, names in _section("towns")}


def areas() -> Iterator[PlaceRecord]:
    for head, (name, *others) in _section("areas"):
        kind, country, lat, lon = head.split()
        yield PlaceRecord(
            f"{kind} {name}", name, kind, float(lat), float(lon), country=country.strip("-"), other_names=others
        )


@cache
def regions() -> dict[tuple[str, str], str]:
    return {(country, one[:2]): one[3:] for country, regions in _section("regions") for one in regions}


def _section(name: str) -> Iterator[tuple[str, list[str]]]:
    for line in PATH.read_text("utf-8").partition(f"[{name}]\n")[2].partition("\n\n")[0].splitlines():
        if not line.startswith("#"):
            head, _, names = line.partition(":")
            yield head, [one.strip() for one in names.split(",") if one]
