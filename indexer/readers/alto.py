"""Reads ALTO 1 to 4."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, compress, count, groupby, islice, pairwise, product, starmap
from operator import is_not
from typing import NamedTuple

from indexer.readers.draft import Draft, Line, Rectangle
from indexer.readers.markup import Element, children, descendants, first, gathered, number, numbers, text_of
from search import folding
from search.hyphens import HYPHENS
from search.transcript import Span

_KINDS = {
    **{"per": "person", "loc": "place", "place": "place", "gpe": "place", "geo": "place", "org": "organisation"},
    **{"date": "date", "time": "date", "work": "work", "event": "event", "prod": "product"},
}
_UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}


class _Extras(NamedTuple):
    """What a file has beside its words."""

    order: dict[str, int]
    names: dict[str | None, str]
    hyphenated: set[Element | None]
    has_shapes: bool
    has_alternatives: bool


def read(root: Element) -> Iterator[Draft]:
    description = next(children(root, "Description"), root)
    unit = text_of(first(description, "MeasurementUnit")).lower()
    image_name = text_of(first(description, "fileName"))
    changed = max(map(text_of, descendants(description, "processingDateTime")), default="")
    found = gathered(root, "Page", "NamedEntityTag", "ElementRef", "HYP", "Polygon", "ALTERNATIVE")
    names = {tag.get("ID"): _kind_of_name(tag) for tag in found["NamedEntityTag"]}
    order = {ref: rank for rank, one in enumerate(found["ElementRef"]) for ref in one.get("REF", "").split()}
    hyphenated = {hyphen.getparent() for hyphen in found["HYP"]}
    extras = _Extras(order, names, hyphenated, bool(found["Polygon"]), bool(found["ALTERNATIVE"]))
    for page in found["Page"]:
        lines = _read_lines(page, extras)
        own_image = image_name if len(found["Page"]) == 1 else ""
        yield Draft(lines, _size(page), own_image, _UNITS_PER_INCH.get(unit), changed=changed)


def _read_lines(page: Element, extras: _Extras) -> list[Line]:
    # This runs for every word of an archive, so it reads in columns and looks for nothing that the file does not have.
    order, names, hyphenated, has_shapes, has_alternatives = extras
    strings = list(descendants(page, "String"))
    if order:
        rank = cache(partial(_rank, order))
        strings.sort(key=lambda string: rank(string.getparent()))
    parents: list[Element] = list(map(Element.getparent, strings))  # type: ignore[arg-type]
    starts = [*compress(count(), map(is_not, parents, [None, *parents], strict=False)), len(strings)]
    elements = [parents[start] for start in starts[:-1]]
    (words, wholes), boxes = _columns(strings, b"CONTENT", b"SUBS_CONTENT")
    (ids, baselines), line_boxes = _columns(elements, b"ID", b"BASELINE")
    blocks = list(map(Element.getparent, elements))
    block_numbers = accumulate(map(is_not, blocks, [None, *blocks], strict=False), initial=0)
    lines = [
        Line(words[start:end], boxes[start:end], box, block, id_, (), numbers(baseline) if baseline else ())
        for (start, end), box, block, id_, baseline in zip(
            pairwise(starts), line_boxes, islice(block_numbers, 1, None), ids, baselines, strict=True
        )
    ]
    for line, element, (start, end) in zip(lines, elements, pairwise(starts), strict=True):
        if has_shapes and (shape := next(children(element, "Shape"), None)) is not None:
            line.polygon = [value for one in children(shape, "Polygon") for value in numbers(one.get("POINTS"))]
        if has_alternatives:
            line.alternatives = [
                Span(n, 1, text_of(one))
                for n, string in enumerate(strings[start:end])
                for one in children(string, "ALTERNATIVE")
            ]
        if names:
            line.mentions = _mentions(strings[start:end], names)
        if element in hyphenated or strings[end - 1].get(b"SUBS_TYPE") == "HypPart1":
            line.is_declared_broken = True
            line.words[-1] += "-" * (line.words[-1][-1:] not in HYPHENS)
    for word in compress(count(), wholes):
        index = bisect_right(starts, word) - 1
        _substitute(lines, index, word - starts[index], wholes[word], strings[word].get(b"SUBS_TYPE"))
    return lines


def _columns(elements: list[Element], *names: bytes) -> tuple[list[list[str]], list[Rectangle]]:
    """These attributes of each element, and its box. Names are bytes, which spares lxml encoding them each time."""
    names = (b"HPOS", b"VPOS", b"WIDTH", b"HEIGHT", *names)
    values = list(starmap(Element.get, product(elements, names)))
    x, y, width, height, *others = (values[n :: len(names)] for n in range(len(names)))
    return [[value or "" for value in column] for column in others], list(zip(x, y, width, height, strict=True))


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


def _rank(order: dict[str, int], line: Element) -> int:
    """A reading order may name lines, or the blocks that they are in. What it leaves out comes last."""
    named = (order[id_] for one in (line, *line.iterancestors()) if (id_ := one.get("ID", "")) in order)
    return next(named, 2**31)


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
