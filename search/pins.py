"""The places on the pages that a search finds, and how they gather on a map."""

import math
from collections import Counter
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from search import geography, queueing, retrieval
from search.gate import Gate
from search.geography import Area
from search.models import Place
from search.retrieval import Filters
from search.searching import Search
from search.transcript import Pin

MOST_PLACES = 3000
_APART = 52  # pixels between the middles of two clusters
_AROUND = list(product((0, -1, 1), repeat=2))


class Counted(NamedTuple):
    pin: Pin
    pages: int


class Pins(NamedTuple):
    places: list[Counted]
    """Those on the most pages first."""
    is_cut_off: bool
    is_partial: bool


def find(search: Search, filters: Filters, gate: Gate, view: Area | None, most: int = MOST_PLACES) -> Pins:
    """Inside the view, and inside the filters' area too."""
    areas = [area for area in (view, filters.area) if area]
    terms: dict[str, object] = {"field": "pins", "size": most}
    if areas:
        terms["include"] = min(areas, key=lambda area: area.east - area.west).pattern()
    with queueing.turn(is_heavy=search.is_heavy):
        answer = retrieval.aggregate(search, filters, gate, {"pins": {"terms": terms}})
    found = answer["aggregations"]["pins"]
    places = [Counted(geography.pin_of(one["key"]), one["doc_count"]) for one in found["buckets"]]
    for area in areas:
        places = [one for one in places if area.has(one.pin)]
    return Pins(_told_apart(places), found["sum_other_doc_count"] > 0, retrieval.is_partial(answer))


def _told_apart(places: list[Counted]) -> list[Counted]:
    """A list has no other way to show which Haugen is which."""
    uses = Counter(one.pin.name for one in places)
    namesakes = Place.objects.filter(id__in=[one.pin.place_id for one in places if uses[one.pin.name] > 1])
    names = {
        place_id: ", ".join([name, *[part for part in around if part and part != name][:1]])
        for place_id, name, *around in namesakes.values_list(
            "id", "name", "municipality", "parish", "region", "country"
        )
    }
    return [
        one._replace(pin=replace(one.pin, name=names[one.pin.place_id])) if one.pin.place_id in names else one
        for one in places
    ]


def clusters(places: list[Counted], zoom: int) -> list[list[Counted]]:
    """Each stands where its first place does, so a pin is always on a real place, and no two overlap."""
    scale = 256 * 2**zoom / _APART
    cells: dict[tuple[int, int], list[Counted]] = {}
    middles: dict[tuple[int, int], tuple[float, float]] = {}
    for one in places:
        x = (one.pin.lon / 360 + 0.5) * scale
        y = (0.5 - math.asinh(math.tan(math.radians(min(max(one.pin.lat, -85), 85)))) / math.tau) * scale
        column, row = int(x), int(y)
        for across, down in _AROUND:
            middle = middles.get(cell := (column + across, row + down))
            if middle and abs(middle[0] - x) < 1 and abs(middle[1] - y) < 1:
                cells[cell].append(one)
                break
        else:
            cells[column, row], middles[column, row] = [one], (x, y)
    return list(cells.values())
