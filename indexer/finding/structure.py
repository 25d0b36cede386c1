"""Reads the chapters, issues or articles that a METS document divides its pages into."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from indexer.finding.plan import Part, Slot
from indexer.readers.markup import Element, children, descendants, first, text_of

_SECTIONS = ("chapter", "article", "issue", "volume", "preface", "appendix", "supplement")
"""They are worth finding even without a heading."""
_NO_TITLE = ("", "untitled")


class _Document(NamedTuple):
    slots: Mapping[str, Slot]
    """By the ids of their divisions and of their files."""
    links: Mapping[str, list[str]]
    titles: Mapping[str, str]


def parts(root: Element, slots: Mapping[str, Slot]) -> list[Part]:
    logical = [one for one in children(root, "structMap") if one.get("TYPE", "").lower() == "logical"]
    links = defaultdict(list)
    for link in descendants(root, "smLink"):
        ends = {name.rpartition("}")[2]: value for name, value in link.items()}
        links[ends.get("from", "")].append(ends.get("to", ""))
    titles = {one.get("ID", ""): text_of(first(one, "title")) for one in children(root, "dmdSec")}
    found = _inside(logical[0], _Document(slots, links, titles)).parts if logical else []
    while len(found) == 1:  # The whole is not a part of itself.
        found = found[0].parts
    return found


def _inside(division: Element, document: _Document) -> Part:
    """A division with no name, such as a paragraph, gives its pages and parts to the one above."""
    linked = document.links.get(division.get("ID", ""), [])
    files = [one.get("FILEID", "") for pointer in children(division, "fptr") for one in pointer.iter()]
    titles = [division.get("LABEL", ""), *(document.titles.get(one, "") for one in division.get("DMDID", "").split())]
    kind = division.get("TYPE", "").replace("_", " ").capitalize()
    named = (title for title in titles if title.strip().lower() not in _NO_TITLE)
    label = next(named, kind if linked or kind.lower() in _SECTIONS else "")
    part = Part(
        " ".join(label.split())[:300], [document.slots[one] for one in linked + files if one in document.slots], []
    )
    for inner in (_inside(one, document) for one in children(division, "div")):
        part.slots.extend(() if inner.label else inner.slots)
        part.parts.extend([inner] if inner.label else inner.parts)
    return part
