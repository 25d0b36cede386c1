"""Parses XML that nobody has vouched for: no entity is expanded and nothing is fetched."""

import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer
from lxml import etree

from indexer.limits import MOST_FILE_BYTES, Refusal

Element = etree._Element
# Do not add collect_ids=False: it has libxml2 load a DTD in spite of load_dtd.
_PARSER = etree.XMLParser(
    resolve_entities=False,
    load_dtd=False,
    no_network=True,
    remove_comments=True,
    remove_pis=True,
    remove_blank_text=True,
)
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "latin_1"]
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MOST_FILE_BYTES:
            raise Refusal(f"it is {size:,} bytes; the limit for one file is {MOST_FILE_BYTES:,}")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(error.strerror or str(error)) from error


def parse(data: bytes) -> Element:
    if not data or data.isspace():
        raise Refusal("the file is empty")
    try:
        root = etree.fromstring(data.lstrip(), _PARSER)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            raise Refusal(
                f"line {error.lineno} is not in the encoding that the file declares; save it as UTF-8"
            ) from error
        raise Refusal(f"it is not well-formed XML: {error.msg}") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (declarations.entities() or _has_undeclared_entity()):
        raise Refusal("it has XML entities of its own, which are never expanded; save it without them")
    return root


def _has_undeclared_entity() -> bool:
    return any(error.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY for error in _PARSER.error_log)


def as_text(data: bytes) -> str:
    """For the formats that do not have to say their encoding."""
    return str(charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best() or "")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def children(element: Element, name: str) -> Iterator[Element]:
    """Whatever their namespace: vendors and versions all have their own."""
    return element.iterchildren("{*}" + name)


def descendants(element: Element, name: str) -> Iterator[Element]:
    return element.iterdescendants("{*}" + name)


def gathered(element: Element, *names: str) -> dict[str, list[Element]]:
    """The descendants of each name, in one walk. A walk through a newspaper page takes a twentieth of its reading."""
    found: dict[str, list[Element]] = {name: [] for name in names}
    for one in element.iterdescendants(*("{*}" + name for name in names)):
        found[name_of(one)].append(one)
    return found


def first(element: Element, name: str) -> Element | None:
    return next(descendants(element, name), None)


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def numbers(text: str | None) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text or "")]


def number(text: str | None) -> float | None:
    """Also with a decimal comma or a unit after it."""
    return next(iter(numbers((text or "").replace(",", "."))), None)


def integer(text: str | None, default: int = 0) -> int:
    found = number(text)
    return default if found is None or abs(found) >= 2**31 else int(found)
