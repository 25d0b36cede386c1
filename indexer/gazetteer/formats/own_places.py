"""Reads an archive's own sheet of farms and parishes."""

import re
from collections.abc import Iterator, Sequence

from indexer.describing import tables, words
from indexer.gazetteer import kinds, wording
from indexer.gazetteer.formats import coordinates, headings, kartverket
from indexer.gazetteer.records import PlaceRecord, Refuse
from indexer.limits import Refusal

_KINDS = words.by_synonym(
    {
        "farm": "gard gaard matrikkelgard navnegard hemman herregard gods",
        "holding": "bruk brug plass plads husmannsplass husmandsplads torp seter croft",
        "parish": "sogn sokn socken prestegjeld praestegjeld forsamling kirkesogn tinglag thinglag skipreide",
        "municipality": "kommune kommun herred herad harad",
        "town": "by kjopstad kobstad stad ladested city",
        "village": "landsby tettsted tettstad bygd tatort",
        "locality": "grend sted hamlet",
        "church": "kirke kyrkje kyrka kapell",
        "region": "fylke amt lan county",
        "district": "fogderi distrikt landskap",
    }
)
_COUNTRIES = words.by_synonym(
    {"NO": "norge noreg norway", "SE": "sverige sweden", "DK": "danmark denmark", "FI": "finland suomi"}
)
_NAMING = ("name", "farm", "holding", "place", "parish", "municipality")
_AREA_NUMBER = re.compile(r"^\d+\b[ .:-]*|\s*\(?\b\d+\)?$")
_PEOPLE = re.compile(r"\D*(\d{1,3}(?:[ .,]\d{3}){1,2}|\d{1,9})\D*")


def has_places(columns: dict[str, int]) -> bool:
    return bool(columns.keys() & _NAMING) and ({"lat", "lon"} <= columns.keys() or "position" in columns)


def read(sheets: Sequence[tables.Table], refuse: Refuse, utm_zone: int | None) -> Iterator[PlaceRecord]:
    codes = headings.Codes()
    for sheet in sheets:
        columns = headings.columns(sheet.headings)
        said = " ".join(str(sheet.headings[columns[name]]) for name in ("lat", "lon", "position") if name in columns)
        naming = next(name for name in _NAMING if name in columns)
        is_all_understood = len(columns) == sum(bool(tables.text(heading)) for heading in sheet.headings)
        if naming in ("parish", "municipality") and not (
            is_all_understood and columns.keys().isdisjoint(("gnr", "kind"))
        ):
            raise Refusal("it is unclear which column has the places' names; give it the heading “name”")
        for number, given in headings.rows(sheet, refuse):
            column = _own_column(given) if naming == "farm" else naming
            try:
                yield _place(given, column, codes, coordinates.zone(given.get("zone", said)) or utm_zone)
            except Refusal as refusal:
                refuse(f"row {number} ({given.get(column, 'no name')})", str(refusal))


def _own_column(given: dict[str, str]) -> str:
    """In a sheet by parish, farm and holding, a row is the smallest that it names."""
    if any(map(str.isalpha, given.get("holding", ""))):
        return "holding"
    return "farm" if given.keys() & {"farm", "gnr"} else "parish"


def _place(given: dict[str, str], column: str, codes: headings.Codes, zone: int | None) -> PlaceRecord:
    if not any(map(str.isalpha, name := given.get(column, ""))):
        raise Refusal("it has no name")
    country = given.get("country", "")
    country = country.upper() if len(country) == 2 else _COUNTRIES.get(words.plain(country), "")
    lat, lon = coordinates.position(*_numbers(given), zone, may_be_swapped=country in kinds.NORDIC or not country)
    kind = _kind(given, column, name)
    parish, municipality = (_AREA_NUMBER.sub("", given.get(area, "")) for area in ("parish", "municipality"))
    number = "/".join(given[part] for part in ("gnr", "bnr") if part in given)
    return PlaceRecord(
        codes.of(given.get("id", ""), "|".join((name, kind, parish, municipality, number)), given),
        name,
        kind,
        lat,
        lon,
        parish,
        municipality or parish,
        given.get("region", ""),
        country,
        _population(given.get("population", "")),
        number,
        other_names=[*headings.other_names(given, "|;,/"), *wording.with_part_first(name)],
    )


def _population(text: str) -> int:
    """Run together, the digits of "12 (1865)" would make a farm as well known as a city."""
    plain = re.sub(r"\(.*?\)", "", text)
    if not any(map(str.isdigit, plain)):
        return 0
    if not (found := _PEOPLE.fullmatch(plain)):
        raise Refusal(f"its population “{text}” is not one number")
    return int(re.sub(r"\D", "", found[1]))


def _numbers(given: dict[str, str]) -> tuple[float, float]:
    pair = [given[name] for name in ("lat", "lon") if name in given]
    if both := not pair and given.get("position", "").strip("() "):
        pair = next((parts for mark in (";", ", ", " ", ",") if len(parts := both.split(mark)) == 2), [])
    if len(pair) != 2:
        raise Refusal("it needs both latitude and longitude")
    return coordinates.number(pair[0]), coordinates.number(pair[1])


def _kind(given: dict[str, str], column: str, name: str) -> str:
    if said := given.get("kind"):
        if said.lower() in (kind for kind, *_ in kinds.table()):
            return said.lower()
        return _KINDS.get(words.plain(said)) or kartverket.kind(said).replace("feature", "locality")
    if column in ("holding", "parish", "municipality"):
        return column
    if column == "farm" or "gnr" in given:
        return "holding" if "bnr" in given and column != "farm" else "farm"
    return _KINDS.get(words.plain(name[len(wording.without_kind(name)) :]), "locality")
