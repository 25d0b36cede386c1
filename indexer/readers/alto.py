"""Reads ALTO 1 to 4."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from indexer.readers.draft import Draft, Line
from indexer.readers.markup import Element, children, descendants, first, number, numbers, text_of
from search import folding
from search.hyphens import HYPHENS
from search.transcript import Span

_KINDS = {
    **{"per": "person", "loc": "place", "place": "place", "gpe": "place", "geo": "place", "org": "organisation"},
    **{"date": "date", "time": "date", "work": "work", "event": "event", "prod": "product"},
}
_UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}


def read(root: Element) -> Iterator[Draft]:
    description = next(children(root, "Description"), root)
    unit = text_of(first(description, "MeasurementUnit")).lower()
    image_name = text_of(first(description, "fileName"))
    changed = max(map(text_of, descendants(description, "processingDateTime")), default="")
    names = {tag.get("ID"): _kind_of_name(tag) for tag in descendants(root, "NamedEntityTag")}
    order = {
        ref: rank for rank, one in enumerate(descendants(root, "ElementRef")) for ref in one.get("REF", "").split()
    }
    pages = list(descendants(root, "Page"))
    for page in pages:
        lines = _read_lines(page, order, names)
        own_image = image_name if len(pages) == 1 else ""
        yield Draft(lines, _size(page), own_image, _UNITS_PER_INCH.get(unit), changed=changed)


def _read_lines(page: Element, order: dict[str, int], names: dict[str | None, str]) -> list[Line]:
    # This runs for every word of an archive, so it looks for nothing that the page does not have.
    # Names are bytes, which spares lxml encoding them each time.
    has_shapes, has_alternatives = (first(page, name) is not None for name in ("Polygon", "ALTERNATIVE"))
    hyphenated = {hyphen.getparent() for hyphen in descendants(page, "HYP")}
    strings_in: defaultdict[Element, list[Element]] = defaultdict(list)
    for string in descendants(page, "String"):
        strings_in[string.getparent()].append(string)  # type: ignore[index]
    lines: dict[Element, Line] = {}
    block, block_number = None, 0
    for element in _in_reading_order(list(strings_in), order):
        if (parent := element.getparent()) is not block:
            block, block_number = parent, block_number + 1
        strings = strings_in[element]
        words = [string.get(b"CONTENT", "") for string in strings]
        box, *boxes = [(s.get(b"HPOS"), s.get(b"VPOS"), s.get(b"WIDTH"), s.get(b"HEIGHT")) for s in (element, *strings)]
        line = lines[element] = Line(words, boxes, box, block_number, element.get(b"ID"))
        if baseline := element.get(b"BASELINE"):
            line.baseline = numbers(baseline)
        if has_shapes and (shape := next(children(element, "Shape"), None)) is not None:
            line.polygon = [value for one in children(shape, "Polygon") for value in numbers(one.get("POINTS"))]
        if has_alternatives:
            line.alternatives = [
                Span(n, 1, text_of(one)) for n, string in enumerate(strings) for one in children(string, "ALTERNATIVE")
            ]
        if names:
            line.mentions = _mentions(strings, names)
        if element in hyphenated or strings[-1].get(b"SUBS_TYPE") == "HypPart1":
            line.is_declared_broken = True
            words[-1] += "-" * (words[-1][-1:] not in HYPHENS)
    ordered = list(lines.values())
    for index, element in enumerate(lines):
        for word, string in enumerate(strings_in[element]):
            if whole := string.get(b"SUBS_CONTENT"):
                _substitute(ordered, index, word, whole, string.get(b"SUBS_TYPE"))
    return ordered


def _substitute(lines: list[Line], index: int, word: int, whole: str, kind: str | None) -> None:
    """SUBS_CONTENT is a whole word or an expansion. It becomes another reading where it adds something."""
    line = lines[index]
    start, halves = word, [line.words[word]]
    if kind == "HypPart1" and word == len(line.words) - 1 and index + 1 < len(lines):
        halves.append(lines[index + 1].words[0])
    elif kind == "HypPart2" and not word and index:
        before = lines[index - 1]
        before.is_declared_broken |= whole == before.words[-1] + halves[0]  # Only this half may say so.
        if before.is_declared_broken:
            start, halves = -1, [before.words[-1], *halves]
    written = halves[0].rstrip(HYPHENS) + "".join(halves[1:])
    if whole != written and (parts := folding.cut(whole)) != folding.cut(written):
        is_paired = len(halves) == 2 and "".join(parts).endswith("".join(folding.cut(halves[-1]))[-2:])
        line.alternatives = [*line.alternatives, Span(start, 2, whole) if is_paired else Span(word, 1, whole)]


def _kind_of_name(tag: Element) -> str:
    said = [tag.get(name, "").lower() for name in ("TYPE", "LABEL", "DESCRIPTION")]
    return next((kind for text in said for start, kind in _KINDS.items() if text.startswith(start)), "name")


def _mentions(strings: list[Element], names: dict[str | None, str]) -> list[Span]:
    tags = [next((ref for ref in string.get("TAGREFS", "").split() if ref in names), None) for string in strings]
    runs = [(tag, [n for n, _ in run]) for tag, run in groupby(enumerate(tags), key=lambda one: one[1])]
    return [Span(words[0], len(words), names[tag]) for tag, words in runs if tag]


def _in_reading_order(lines: list[Element], order: dict[str, int]) -> list[Element]:
    """A reading order may name lines, or the blocks that they are in. What it leaves out comes last."""

    def rank(line: Element) -> int:
        named = (order[id_] for one in (line, *line.iterancestors()) if (id_ := one.get("ID", "")) in order)
        return next(named, 2**31)

    return sorted(lines, key=rank) if order else lines


def _size(page: Element) -> tuple[float | None, float | None]:
    width, height = number(page.get("WIDTH")), number(page.get("HEIGHT"))
    if width and height:
        return width, height
    right, bottom = first(page, "RightMargin"), first(page, "BottomMargin")
    if right is None or bottom is None:
        return None, None
    return (
        sum(number(right.get(name)) or 0 for name in ("HPOS", "WIDTH")),
        sum(number(bottom.get(name)) or 0 for name in ("VPOS", "HEIGHT")),
    )
