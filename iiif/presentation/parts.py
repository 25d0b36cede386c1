"""What manifests, canvases and collections are made of."""

import re
from datetime import date
from html import escape
from typing import Any

import iiif_prezi3 as prezi

from iiif import addresses
from iiif.addresses import absolute
from search.models import Collection, Source

_LANGUAGES = ("en", "nb", "da", "sv")
_LABELS = {
    "Archive": ("Arkiv", "Arkiv", "Arkiv"),
    "Series": ("Serie", "Serie", "Serie"),
    "Period": ("Periode", "Periode", "Period"),
    "Reference": ("Referanse", "Reference", "Referenskod"),
    "Creator": ("Arkivskaper", "Arkivskaber", "Arkivbildare"),
    "Place": ("Sted", "Sted", "Ort"),
    "Kind": ("Kildetype", "Kildetype", "Källtyp"),
    "Language": ("Språk", "Sprog", "Språk"),
    "Rights": ("Rettigheter", "Rettigheder", "Rättigheter"),
    "Credit": ("Kreditering", "Kreditering", "Tillskrivning"),
}
_ISO_DAY = re.compile(r"\d{4}-(?P<month>\d\d)-(?P<day>\d\d)")
_WRITTEN_DAY = re.compile(r"(?P<day>\d\d?)[. ]+(?P<month>\w+)[. ]+\d{4}")
_MONTH_NAMES = "jan feb mar apr mai jun jul aug sep okt nov des"
_MONTHS = {name: n for n, name in enumerate(_MONTH_NAMES.split(), 1)}
_MONTHS |= {"maj": 5, "may": 5, "oct": 10, "dec": 12}


def as_json(built: Any) -> dict[str, Any]:
    written: dict[str, Any] = built.model_dump(exclude_none=True, by_alias=True, mode="json")
    return written


def text(value: str) -> dict[str, list[str]]:
    """For a value that may be HTML. Viewers may take any with "<" in it to be."""
    return {"none": [f"<span>{escape(value)}</span>" if "<" in value else value]}


def fact(label: str, value: str) -> Any:
    labels = {language: [word] for language, word in zip(_LANGUAGES, (label, *_LABELS[label]), strict=True)}
    return prezi.KeyValueString(label=labels, value={"en": [value]} if label == "Language" else text(value))


def first_day(period: str, year: int | None) -> str | None:
    if not year:
        return None
    month = day = 1
    if found := _ISO_DAY.fullmatch(period) or _WRITTEN_DAY.fullmatch(period):
        name = found["month"][:3].lower()
        month, day = int(name) if name.isdecimal() else _MONTHS.get(name, 0), int(found["day"])
    try:
        return f"{date(year, month, day)}T00:00:00Z"
    except ValueError:
        return f"{date(year, 1, 1)}T00:00:00Z"


def homepage(route: str, label: str) -> list[Any]:
    return [prezi.Homepage(id=addresses.public(route), type="Text", format="text/html", label={"none": [label]})]


def provider(archive: Collection | None) -> list[Any]:
    route, name = (f"/sources/?archive={archive.slug}", archive.name) if archive else ("/", "Kildesøk")
    return [prezi.Provider(id=addresses.public(route), label={"none": [name]}, homepage=homepage(route, name))]


def collection_reference(archive: Collection | None) -> dict[str, Any]:
    label = {"none": [archive.name]} if archive else {"en": ["All sources"], "nb": ["Alle kilder"]}
    return {"id": absolute(addresses.collection(archive)), "type": "Collection", "label": label}


def search_services(within: Source | Collection | None) -> list[Any]:
    """Version 1 comes first: it is the one that Mirador and Universal Viewer speak."""

    def first(name: str, kind: str, **more: Any) -> Any:
        address = absolute(addresses.service(name, 1, within))
        return prezi.ServiceV2(id=address, type=kind, profile=f"http://iiif.io/api/search/1/{name}", **more)

    def second(name: str, kind: str, **more: Any) -> Any:
        return prezi.ServiceV3(id=absolute(addresses.service(name, 2, within)), type=kind, **more)

    return [
        first("search", "SearchService1", service=[first("autocomplete", "AutoCompleteService1")]),
        second("search", "SearchService2", service=[second("autocomplete", "AutoCompleteService2")]),
    ]
