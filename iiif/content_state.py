"""IIIF Content State 1: a link to a manifest, a canvas or a region of one, that any viewer can open."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import msgspec

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import PRESENTATION
from iiif.text.annotations import target
from search.models import PUBLIC_ID, Page
from search.transcript import Box

_REGION = re.compile(r"(?:pixel:)?" + ",".join([r"(\d{1,9})(?:\.\d+)?"] * 4))
_OURS = rf"/iiif/(?:canvas/(?P<page>{PUBLIC_ID})|(?P<slug>[\w-]+)/manifest|collection(?:/of/(?P<archive>[\w-]+))?)"


class Place(NamedTuple):
    page_id: int | None = None
    region: Box | None = None
    slug: str | None = None
    archive: str | None = None


def annotation(page: Page, region: Box | None) -> dict[str, Any]:
    canvas = absolute(addresses.canvas(page.id))
    manifest = {"id": absolute(addresses.manifest(page.source.first_slug)), "type": "Manifest"}
    return {
        "@context": PRESENTATION,
        "id": target(f"{canvas}/state", region).replace("#", "?"),
        "type": "Annotation",
        "motivation": ["contentState"],
        "target": {"id": target(canvas, region), "type": "Canvas", "partOf": [manifest]},
    }


def encode(state: object) -> str:
    escaped = quote(msgspec.json.encode(state), safe="!'()*")
    return urlsafe_b64encode(escaped.encode()).decode().rstrip("=")


def parse_region(text: str) -> Box | None:
    found = _REGION.fullmatch(text)
    return (int(found[1]), int(found[2]), int(found[3]), int(found[4])) if found else None


def decode(text: str) -> Place | None:
    """The first of our own resources that it points to. Nothing is fetched, so others' addresses lead nowhere."""
    state: object = text
    if not text.startswith("http"):
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            plain = text if text.startswith("{") else unquote(urlsafe_b64decode(text + "==").decode())
            state = plain if plain.startswith("http") else msgspec.json.decode(plain)
    for address, selected in _targets(state):
        if found := re.match(re.escape(addresses.public("")) + _OURS, address):
            regions = (
                parse_region(unquote(one).partition("xywh=")[2].partition("&")[0]) for one in (address, selected)
            )
            page_id = int(found["page"], 16) if found["page"] else None
            return Place(page_id, next(filter(None, regions), None), found["slug"], found["archive"])
    return None


def _targets(state: object, selected: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each target's address, and the value of its own selector."""
    if isinstance(state, str):
        yield state, selected
    elif isinstance(state, list) and depth < 8:
        yield from (one for part in state for one in _targets(part, selected, depth + 1))
    elif isinstance(state, dict) and depth < 8:
        selectors = given if isinstance(given := state.get("selector"), list) else [given]
        values = (str(selector.get("value")) for selector in selectors if isinstance(selector, dict))
        selected = next((value for value in values if "xywh=" in value), selected)
        yield from _targets(state.get("target") or state.get("source") or state.get("id"), selected, depth + 1)
