"""The API's map: the places on the pages that a search finds, gathered for one zoom level."""

from typing import Any

from ninja import Schema

from portal.asking import Asked
from search import pins
from search.geography import Area

_DEEPEST_ZOOM = 22
_IN_A_CLUSTER, _LISTED = 8, 50


class Place(Schema):
    id: int
    name: str
    lat: float
    lon: float
    pages: int


class Cluster(Schema):
    count: int
    bounds: tuple[float, float, float, float]
    places: list[Place]


class Map(Schema):
    count: int
    cut_off: bool
    partial: bool
    places: list[Place]
    clusters: list[Cluster]


def answer(asked: Asked) -> dict[str, Any]:
    zoom = asked.number("zoom", f"The zoom is a number from 0 to {_DEEPEST_ZOOM}.", 0, _DEEPEST_ZOOM)
    view = Area.parse(asked.get("view")) if asked.get("view") else None
    found = pins.find(asked.search, asked.filters, asked.reader.gate(), view)
    return {
        "count": len(found.places),
        "cut_off": found.is_cut_off,
        "partial": found.is_partial,
        "places": list(map(_place, found.places[:_LISTED])),
        "clusters": list(map(_cluster, pins.clusters(found.places, 4 if zoom is None else zoom))),
    }


def _cluster(places: list[pins.Counted]) -> dict[str, Any]:
    lats, lons = [one.pin.lat for one in places], [one.pin.lon for one in places]
    bounds = min(lons), min(lats), max(lons), max(lats)
    return {"count": len(places), "bounds": bounds, "places": list(map(_place, places[:_IN_A_CLUSTER]))}


def _place(one: pins.Counted) -> dict[str, Any]:
    return {"id": one.pin.place_id, "name": one.pin.name, "lat": one.pin.lat, "lon": one.pin.lon, "pages": one.pages}
