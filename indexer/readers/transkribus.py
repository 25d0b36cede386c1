"""Reads the `custom` attribute, in which Transkribus keeps reading order and tags."""

import re
from collections.abc import Iterator

from indexer.readers.markup import Element, integer
from search.transcript import Span

_TAG = re.compile(r"([^\s{}]+)\s*\{([^{}]*)\}")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_MENTIONS = {
    **{kind: kind for kind in ("person", "place", "date", "work", "event", "product", "organisation", "name")},
    "organization": "organisation",
}
_OTHER_READINGS = {"abbrev": "expansion", "unclear": "alternative", "sic": "correction"}


def reading_index(element: Element) -> int | None:
    for name, properties in _tags(element):
        if name == "readingOrder" and "index" in properties:
            return integer(properties["index"])
    return None


def is_declared_broken(element: Element) -> bool:
    """PAGE has no word for it, so the files that we write have a tag."""
    return "hyphenation {continued:true" in element.get("custom", "")


def spans(element: Element, text: str) -> tuple[list[Span], list[Span]]:
    """The other readings and the mentions in a line, by word. Tags count characters of `text`."""
    alternatives, mentions = [], []
    for name, properties in _tags(element):
        if name not in _MENTIONS and name not in _OTHER_READINGS:
            continue
        start = integer(properties.get("offset"))
        end = start + integer(properties.get("length"))
        found = list(re.finditer(r"\S+", text))
        if not (words := [n for n, word in enumerate(found) if word.start() < end and word.end() > start]):
            continue
        count = max(integer(properties.get("words")), len(words))  # As we write one that runs on into the next line.
        if name in _MENTIONS:
            mentions.append(Span(words[0], count, _MENTIONS[name]))
        elif reading := properties.get(_OTHER_READINGS[name], "").strip():
            alternatives.append(Span(words[0], count, reading))
            # Only the mark of abbreviation may be tagged, as the "3" of "vn3" for "d".
            whole = text[found[words[0]].start() : start] + reading + text[end : found[words[-1]].end()]
            if whole != reading:
                alternatives.append(Span(words[0], len(words), whole))
    return alternatives, mentions


def _tags(element: Element) -> Iterator[tuple[str, dict[str, str]]]:
    for name, body in _TAG.findall(element.get("custom", "")):
        pairs = (entry.partition(":") for entry in body.split(";"))
        yield name, {key.strip(): _unescaped(value) for key, _, value in pairs}


def _unescaped(value: str) -> str:
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # The escapes are Java's.
