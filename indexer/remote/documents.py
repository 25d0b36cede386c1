"""Reads IIIF Presentation 2 and 3, and image information, as other servers really write them."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urljoin

from django.utils.html import strip_tags
from msgspec.structs import replace

from iiif.scans import Scan
from indexer.describing import fields, words

Node = dict[str, Any]
_TRANSCRIPTION = re.compile(r"alto|hocr|primaresearch|prima\.page|page[ _+.-]?xml", re.IGNORECASE)
_XML = re.compile(r"(?:text|application)/xml")
_METADATA_FIELDS = (
    "archive",
    "series",
    "reference",
    "creator",
    "period",
    "place",
    "language",
    "kind",
    "rights",
)
_PREFERRED_LANGUAGES = ("none", "no", "nb", "nn", "da", "sv", "en")
_LARGEST_SIDE = 1_000_000


class Canvas(NamedTuple):
    id: str
    label: str
    size: tuple[int, int]
    scan: Scan | None
    texts: list[str]
    date: str


class Document:
    """A manifest or a collection."""

    def __init__(self, url: str, node: Node) -> None:
        self.url, self.node = url, node
        self.kind = _type(node)
        self.id = self._address(node) or url
        self.label = _text(node.get("label"))

    def members(self) -> list[str]:
        listed = (one for key in ("items", "members", "collections", "manifests") for one in _nodes(self.node.get(key)))
        pages = (one for key in ("first", "next") for one in _nodes(self.node.get(key)))
        return [address for one in (*listed, *pages) if (address := self._address(one))]

    def description(self) -> dict[str, str]:
        node, found = self.node, {}
        for entry in _nodes(node.get("metadata")):
            named = (fields.FIELD_NAMED.get(words.plain(label)) for label in _texts(entry.get("label")))
            if (name := next(filter(None, named), None)) in _METADATA_FIELDS:
                found[str(name)] = _text(entry.get("value"))
        statements = _nodes(node.get("requiredStatement"))
        defaults = {
            "title": self.label,
            "period": str(node.get("navDate", ""))[:10],
            "archive": next((_text(one.get("label")) for one in _nodes(node.get("provider"))), ""),
            "note": _text(node.get("summary") or node.get("description"))[:2000],
            "rights": _text(node.get("rights") or node.get("license")),
            "credit": _text(statements[0].get("value") if statements else node.get("attribution")),
            "id": re.sub("^https:", "http:", self.id),
        }
        return defaults | {name: value for name, value in found.items() if value}

    def canvases(self) -> Iterator[Canvas]:
        sequences = _nodes(self.node.get("sequences"))
        for number, node in enumerate(_nodes(sequences[0].get("canvases") if sequences else self.node.get("items")), 1):
            size = _side(node.get("width")), _side(node.get("height"))
            links = [one for key in ("seeAlso", "rendering") for one in _nodes(node.get(key))]
            links += [body for body in _bodies(node.get("annotations")) if "format" in body]
            named = [
                one
                for one in links
                if _TRANSCRIPTION.search(f"{one.get('profile')} {one.get('format')} {one.get('label')}")
            ]
            texts = named or [
                one for one in links if _XML.match(str(one.get("format"))) or _id(one).endswith((".xml", ".hocr"))
            ]
            addresses = list(dict.fromkeys(map(self._address, texts)))
            identity = self._address(node) or str(number)
            yield Canvas(
                identity,
                _text(node.get("label")),
                size,
                self._scan(node, size),
                addresses,
                str(node.get("navDate", ""))[:10],
            )

    def _scan(self, canvas: Node, size: tuple[int, int]) -> Scan | None:
        images = [body for one in _nodes(canvas.get("images")) for body in _nodes(one.get("resource"))]
        for body in images + _bodies(canvas.get("items")):
            image = next(iter(_nodes(body.get("default") or body.get("items"))), body)  # The first of a choice
            if _type(image) in ("image", "") and (url := self._address(image)):
                services = [
                    one
                    for one in _nodes(image.get("service"))
                    if not re.search("auth|physdim|search", str(one.get("profile", "")))
                ]
                service = self._address(services[0]).removesuffix("/info.json").rstrip("/") if services else ""
                return Scan(url, _side(image.get("width")) or size[0], _side(image.get("height")) or size[1], service)
        return None

    def _address(self, node: Node) -> str:
        try:
            return urljoin(self.url, _id(node)) if _id(node) else ""
        except ValueError:
            return _id(node)


def with_information(scan: Scan, information: Node) -> Scan:
    """What the service says of itself counts: a manifest often gives the size of another copy."""
    width, height = _side(information.get("width")), _side(information.get("height"))
    if not width or not height:
        raise ValueError("it gives no image size")
    limits = [information, *_nodes(information.get("profile"))]
    widest = [_side(one.get("maxWidth")) for one in limits] + [
        _side(one.get("maxHeight")) * width // height for one in limits
    ]
    widest += [
        int((one["maxArea"] * width / height) ** 0.5)
        for one in limits
        if isinstance(one.get("maxArea"), int) and one["maxArea"] > 0
    ]
    level = re.search(r"level([012])", str(information.get("profile")))
    tiles = next((one for one in _nodes(information.get("tiles")) if _side(one.get("width"))), None)
    sizes = ((_side(one.get("width")), _side(one.get("height"))) for one in _nodes(information.get("sizes")))
    return replace(
        scan,
        width=width,
        height=height,
        version=3 if "image/3" in str(information.get("@context")) or "id" in information else 2,
        level=int(level[1]) if level else 0,
        most_width=min(filter(None, widest), default=None),
        sizes=tuple(sorted(size for size in sizes if all(size))),
        tile=(tiles and (_side(tiles["width"]), _side(tiles.get("height")) or _side(tiles["width"]))) or None,
        scale_factors=tuple(filter(None, map(_side, _listed(tiles.get("scaleFactors"))))) if tiles else (),
    )


def _bodies(pages: Any) -> list[Node]:
    return [body for page in _nodes(pages) for one in _nodes(page.get("items")) for body in _nodes(one.get("body"))]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _nodes(value: Any) -> list[Node]:
    """One or many, each an object or only its id."""
    return [one if isinstance(one, dict) else {"id": one} for one in _listed(value) if isinstance(one, dict | str)]


def _id(node: Node) -> str:
    return str(node.get("id") or node.get("@id") or "").replace("\0", "")


def _type(node: Node) -> str:
    return str(node.get("type") or node.get("@type") or "").rpartition(":")[2].lower()


def _side(value: Any) -> int:
    return int(float(value)) if re.fullmatch(r"\d{1,7}(\.\d+)?", str(value)) and float(value) <= _LARGEST_SIDE else 0


def _texts(value: Any) -> list[str]:
    """A value in each of its languages, ours first, without markup."""
    if isinstance(value, dict) and "@value" not in value:
        ranked = sorted(value, key=lambda tag: (*_PREFERRED_LANGUAGES, tag).index(tag))
        return [", ".join(_texts(value[tag])) for tag in ranked]
    plain = (one.get("@value", "") if isinstance(one, dict) else one for one in _listed(value))
    return [unescape(strip_tags(text)) if (text := str(one)).startswith("<") else text for one in plain]


def _text(value: Any) -> str:
    if isinstance(value, list):  # Version 2 lists several values, or one in several languages.
        tags = [str(one.get("@language", "none")) if isinstance(one, dict) else "none" for one in value]
        value = {tag: [one for one, own in zip(value, tags, strict=True) if own == tag] for tag in tags}
    return next(iter(_texts(value)), "")
