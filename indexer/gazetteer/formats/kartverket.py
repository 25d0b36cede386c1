"""Reads Kartverket's place names (SSR): Geonorge's GML, and answers saved from the stedsnavn API."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree

from indexer.describing.tables import Opener
from indexer.gazetteer.formats import coordinates
from indexer.gazetteer.records import PlaceRecord, Refuse
from indexer.limits import MOST_FILE_BYTES, Refusal
from indexer.readers.markup import Element, first, name_of, text_of

_KINDS = {
    type: kind
    for kind, types in {
        "country": "nasjon",
        "region": "fylke",
        "municipality": "kommune",
        "parish": "sokn bygdelagbygd",
        "town": "by",
        "village": "tettsted tettbebyggelse",
        "locality": "grend poststed",
        "neighbourhood": "bydel tettsteddel boligfelt administrativbydel",
        "farm": "gard navnegard",
        "holding": "bruk seterstøl gammelbosettingsplass eiendom eneboligmindreboligbygg",
        "church": "kirke",
        "building": "turisthytte hotell fyrstasjon stasjon skole fabrikk fritidsbolig bergverk",
        "street": "adressenavn vegstrekning",
        "fjord": "fjord sundisjø havområde",
        "lake": "innsjø vann",
        "river": "elv",
        "island": "øyisjø øygruppeisjø øy halvøyisjø",
        "valley": "dal dalføre landskapsområde",
        "mountain": "fjell fjellområde topp vidde isbre",
    }.items()
    for type in types.split()
}
_REJECTED = ("feilført", "avslåttNavnevalg", "avslått navnevalg")


def kind(type: str) -> str:
    """GML has øyISjø where the API has "Øy i sjø"."""
    return _KINDS.get("".join(filter(str.isalpha, type.lower())), "feature")


def read_gml(opener: Opener, refuse: Refuse) -> Iterator[PlaceRecord]:
    system, is_ssr = "", False
    try:
        with opener() as stream:
            for _, element in etree.iterparse(stream, tag=("{*}Sted", "{*}Envelope"), resolve_entities=False):
                if name_of(element) == "Envelope":
                    system = system or element.get("srsName", "")
                    continue
                is_ssr = True
                try:
                    yield _from_gml(element, system)
                except Refusal as refusal:
                    refuse(f"line {element.sourceline}", str(refusal))
                _forget(element)
    except etree.XMLSyntaxError as error:
        raise Refusal(f"it is not well-formed XML ({error.msg})") from error
    if not is_ssr:
        raise Refusal("it has no Sted elements, so it is not Kartverket's “Stedsnavn”")


def read_json(opener: Opener, refuse: Refuse, utm_zone: int | None) -> Iterator[PlaceRecord]:
    try:
        with opener() as stream:
            answer = json.loads(stream.read(MOST_FILE_BYTES))
        pages = answer if isinstance(answer, list) else [answer]
        hits = [hit for page in pages for hit in page.get("navn", [page] if "stedsnummer" in page else None)]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal("it is not an answer from Kartverket's stedsnavn API, with a list “navn”") from error
    # /navn gives a hit for each name of a place, and /sted one for the place.
    places: dict[str, PlaceRecord] = {}
    for number, hit in enumerate(hits, 1):
        try:
            place = _from_json(hit, utm_zone)
        except Refusal as refusal:
            refuse(f"hit {number}", str(refusal))
        except KeyError, ValueError, TypeError, AttributeError:
            refuse(f"hit {number}", "it lacks skrivemåte, stedsnummer or representasjonspunkt")
        else:
            if other := places.get(place.code):
                place = other._replace(other_names=[*other.other_names, place.name, *place.other_names])
            places[place.code] = place
    yield from places.values()


def _from_gml(place: Element, system: str) -> PlaceRecord:
    def value(name: str, inside: Element = place) -> str:
        return text_of(first(inside, name))

    names = [
        (value("navnestatus", name), text_of(spelling))
        for name in place.iter("{*}Stedsnavn")
        for spelling in name.iter("{*}komplettskrivemåte", "{*}langnavn")
    ]
    if (points := next(place.iter("{*}pos", "{*}posList"), None)) is None:
        raise Refusal("it has no position")
    system = next(filter(None, (one.get("srsName") for one in points.iterancestors())), system)
    try:
        numbers = [float(number) for number in text_of(points).split()]
        step = int(points.get("srsDimension") or 2)
        north, east = sum(numbers[::step]) / len(numbers[::step]), sum(numbers[1::step]) / len(numbers[1::step])
    except ValueError, ZeroDivisionError:
        raise Refusal("its position is not a list of numbers") from None
    position = coordinates.position(north, east, coordinates.zone(system.rpartition("/")[2]))
    code = value("stedsnummer") or value("lokalId")
    return _place(code, names, value("navneobjekttype"), position, value("kommunenavn"), value("fylkesnavn"))


def _forget(element: Element) -> None:
    element.clear()
    member = element.getparent()
    while member is not None and (root := member.getparent()) is not None and member.getprevious() is not None:
        del root[0]


def _from_json(hit: dict[str, Any], utm_zone: int | None) -> PlaceRecord:
    names = [(one.get("navnestatus", ""), str(one["skrivemåte"])) for one in hit.get("stedsnavn") or [hit]]
    point = hit["representasjonspunkt"]
    zone = coordinates.zone(str(point.get("koordsys") or point.get("koordsysKode")))
    return _place(
        str(hit["stedsnummer"]),
        names,
        hit.get("navneobjekttype") or "",
        coordinates.position(float(point["nord"]), float(point["øst"]), zone or utm_zone),
        next((one["kommunenavn"] for one in hit.get("kommuner") or ()), ""),
        next((one["fylkesnavn"] for one in hit.get("fylker") or ()), ""),
    )


def _place(
    code: str, names: Sequence[tuple[str, str]], type: str, at: tuple[float, float], municipality: str, region: str
) -> PlaceRecord:
    ordered = sorted(names, key=lambda one: one[0] != "hovednavn")
    spellings = [name for status, name in ordered if name and status not in _REJECTED]
    if not spellings or not code:
        raise Refusal("it has no name in use" if code else "it has no stedsnummer")
    name, *others = spellings
    return PlaceRecord(code, name, kind(type), *at, "", municipality, region, "NO", other_names=others)
