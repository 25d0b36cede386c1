"""What manifests, canvases and collections are made of."""

import re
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
_DAY = re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.\d{4}|\d{4}-(?P<iso>\d\d-\d\d)")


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
    day = _DAY.fullmatch(period)
    month_and_day = (day["iso"] or f"{day['month']:0>2}-{day['day']:0>2}") if day else ""
    is_day = "00" not in month_and_day and "01" <= month_and_day[:2] <= "12"
    return f"{year:04}-{month_and_day if is_day else '01-01'}T00:00:00Z"


def homepage(path: str, label: str) -> list[Any]:
    return [prezi.Homepage(id=absolute(path), type="Text", format="text/html", label={"none": [label]})]


def provider(archive: Collection | None) -> list[Any]:
    path, name = (f"/sources/?archive={archive.slug}", archive.name) if archive else ("/", "Kildesøk")
    return [prezi.Provider(id=absolute(path), label={"none": [name]}, homepage=homepage(path, name))]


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
