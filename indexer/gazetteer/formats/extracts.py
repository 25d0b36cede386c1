"""Reads extracts of Who's On First, GeoNames and Kartverket's map N1000, each known by its first heading."""

import io
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from indexer.describing.tables import Opener
from indexer.gazetteer import kinds, known, records
from indexer.gazetteer.formats import coordinates, kartverket
from indexer.gazetteer.records import PlaceRecord, Places, Refuse
from indexer.limits import Refusal

Row = Mapping[str, str]
_COUNTRIES = {"Norway": "NO", "Sweden": "SE", "Denmark": "DK", "Finland": "FI", "Iceland": "IS"}
_WIDEST_KM = 60  # Two municipalities can have one name.
_WOF_KINDS = {
    "country": "country",
    "dependency": "region",
    "region": "region",
    "county": "municipality",
    "localadmin": "municipality",
    "neighbourhood": "neighbourhood",
}


def read(first_line: bytes, opener: Opener, refuse: Refuse) -> Places | None:
    headings = first_line.decode(errors="replace").split()
    if headings[:3] == ["wof_id", "name", "type"]:
        names = (row["name"] for _, row in _rows(opener) if row.get("type") == "country")
        country = _COUNTRIES.get(next(names, ""), "")
        places = _places(opener, lambda row: _from_wof(row, country), refuse)
        return Places(records.WHOS_ON_FIRST, _where_people_live(places))
    if headings[:4] == ["geonames_id", "name", "country", "admin1"]:
        return Places(records.GEONAMES, _places(opener, _from_geonames, refuse))
    if headings[:2] == ["ssr_stedsnummer", "name"] and "label_lat" in headings:
        return Places(records.MAP_LABELS, _with_all_names(_places(opener, _from_map, refuse)))
    return None


def _rows(opener: Opener) -> Iterator[tuple[int, Row]]:
    with io.TextIOWrapper(opener(), "utf-8", errors="replace") as lines:
        headings = next(lines).split()
        for number, line in enumerate(lines, 2):
            if line.strip():
                yield number, dict(zip(headings, line.rstrip("\n").split("\t"), strict=False))


def _places(opener: Opener, convert: Callable[[Row], PlaceRecord], refuse: Refuse) -> Iterator[PlaceRecord]:
    for number, row in _rows(opener):
        try:
            yield convert(row)
        except KeyError as error:
            refuse(f"row {number}", f"it has no {error.args[0]}")
        except (ValueError, Refusal) as error:
            refuse(f"row {number}", str(error))


def _position(lat: str, lon: str) -> tuple[float, float]:
    return coordinates.position(float(lat), float(lon), None, may_be_swapped=False)


def _from_wof(row: Row, country: str) -> PlaceRecord:
    population = int(row["population"] or 0)
    is_parish = country == "SE" and row["type"] == "localadmin"
    return PlaceRecord(
        row["wof_id"],
        row["name"],
        "parish" if is_parish else _WOF_KINDS.get(row["type"]) or kinds.settlement(population),
        *_position(row["lat"], row["lon"]),
        municipality=row["municipality"],
        region=row["region"],
        country=country,
        population=population,
        geonames_id=int(row["geonames_id"] or 0) or None,
        aliases=row.get("other_names", "").split("|"),
    )


def _where_people_live(rows: Iterator[PlaceRecord]) -> Iterator[PlaceRecord]:
    """A municipality is given by its middle, which is often on a mountain. Its pin goes amid its settlements."""
    places, inside = list(rows), defaultdict[str, list[PlaceRecord]](list)
    for place in places:
        if place.kind != "municipality" and place.municipality:
            inside[place.municipality].append(place)
    for place in places:
        near = inside[place.municipality] if place.kind == "municipality" else []
        near = [one for one in near if kinds.distance(one.lat, one.lon, place.lat, place.lon) < _WIDEST_KM]
        if len(near) > 2:
            lat, lon = statistics.median(one.lat for one in near), statistics.median(one.lon for one in near)
            middle = min(near, key=lambda one: kinds.distance(one.lat, one.lon, lat, lon))
            place = place._replace(lat=middle.lat, lon=middle.lon)
        yield place


def _from_geonames(row: Row) -> PlaceRecord:
    population = int(row["population"] or 0)
    return PlaceRecord(
        row["geonames_id"],
        row["name"],
        kinds.settlement(population),
        *_position(row["lat"], row["lon"]),
        region=known.regions().get((row["country"], row["admin1"]), ""),
        country=row["country"],
        population=population,
        geonames_id=int(row["geonames_id"]),
        aliases=row.get("other_names", "").split("|"),
    )


def _from_map(row: Row) -> PlaceRecord:
    lat, lon = _position(row["label_lat"], row["label_lon"])
    code = row["ssr_stedsnummer"] or f"{row['name']} {lat:.1f} {lon:.1f}"
    return PlaceRecord(code, row["name"], kartverket.kind(row["type"]), lat, lon, country="NO")


def _with_all_names(labels: Iterator[PlaceRecord]) -> Iterator[PlaceRecord]:
    """A place has a label in each of its languages, and a river has several along its course."""
    places: dict[str, PlaceRecord] = {}
    for label in labels:
        other = places.get(label.code)
        places[label.code] = other._replace(other_names=[*other.other_names, label.name]) if other else label
    yield from places.values()
