"""Reads PAGE 2010 to 2024, with Transkribus's tables."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import count

from indexer.readers import transkribus
from indexer.readers.draft import Draft, Line, around, stacked
from indexer.readers.markup import (
    Element,
    children,
    descendants,
    first,
    integer,
    name_of,
    number,
    numbers,
    text_of,
)
from indexer.readers.words import match_boxes
from search.transcript import Cell, Span

_LAST = 2**31


def read(root: Element) -> Iterator[Draft]:
    export = first(root, "TranskribusMetadata")
    for page in children(root, "Page"):
        order = {region: rank for rank, region in enumerate(_references(first(page, "ReadingOrder")))}
        yield Draft(
            list(_Regions(order).lines(page, None)),
            (number(page.get("imageWidth")), number(page.get("imageHeight"))),
            page.get("imageFilename", ""),
            original_number=None if export is None else integer(export.get("pageNr")) or None,
            changed=text_of(first(root, "LastChange")),
        )


def _references(group: Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group, key=lambda one: integer(one.get("index"), _LAST)):
        if region := member.get("regionRef"):
            yield region
        yield from _references(member)


class _Regions:
    """Walks regions in reading order, and numbers the blocks and tables on its way."""

    def __init__(self, order: dict[str, int]) -> None:
        self.order = order
        self.blocks = count()

    def lines(self, region: Element, cell: Cell | None) -> Iterator[Line]:
        block = next(self.blocks)
        own = sorted(children(region, "TextLine"), key=_index)
        lines = [_read_line(element, block, cell) for element in own]
        _fill_from_region(lines, "".join(_readings(region)[:1]).strip("\n").splitlines())
        yield from lines
        has_text = any(line.words for line in lines)
        inner = [one for one in region if name_of(one).endswith(("Region", "TableCell"))]
        placed = [(_cell(one, block) or cell, one) for one in inner]
        placed.sort(key=lambda one: (one[0].row, one[0].column) if one[0] != cell and one[0] else self._rank(one[1]))
        for inner_cell, element in placed:
            for line in self.lines(element, inner_cell):
                has_text = has_text or bool(line.words)
                yield line
        if not has_text and (texts := _readings(region)):
            yield from stacked(around(_points(region, "Coords")), texts[0].strip().splitlines(), block, cell)

    def _rank(self, region: Element) -> tuple[int, int]:
        """A region that is not named itself stands where the first named one inside it does."""
        if (rank := self.order.get(region.get("id", ""))) is None and self.order:
            inside = (self.order.get(one.get("id", "")) for one in descendants(region, "TextRegion"))
            rank = min((one for one in inside if one is not None), default=None)
        return _LAST if rank is None else rank, _index(region)


def _fill_from_region(lines: list[Line], texts: list[str]) -> None:
    """Where the region's text has a row for each line, an empty line takes its own."""
    for line, text in zip(lines, texts, strict=True) if len(lines) == len(texts) else ():
        if not line.words:
            line.words, line.word_boxes = text.split(), None


def _cell(element: Element, table: int) -> Cell | None:
    if name_of(element) == "TableCell":
        role, names = element, ("row", "col")
    elif (found := element.find("{*}Roles/{*}TableCellRole")) is not None:
        role, names = found, ("rowIndex", "columnIndex")
    else:
        return None
    row, column = (max(integer(role.get(name)), 0) for name in names)
    return Cell(table, row, column, max(integer(role.get("rowSpan")), 1), max(integer(role.get("colSpan")), 1))


def _read_line(element: Element, block: int, cell: Cell | None) -> Line:
    elements = list(children(element, "Word"))
    word_readings = [_readings(word) or _spelled_out(word) for word in elements]
    shown, *others = _readings(element) or [" ".join(readings[0] for readings in word_readings)]
    words = shown.split()
    polygons = [_points(word, "Coords") for word in elements]
    boxes, owners = match_boxes(words, [readings[0] for readings in word_readings], list(map(around, polygons)))
    alternatives, mentions = transkribus.spans(element, shown)
    for other in others:
        alternatives += _differences(words, other.split())
    for word, readings, owner in zip(elements, word_readings, owners, strict=True):
        if owner is not None:
            tagged_readings, tagged_mentions = transkribus.spans(word, readings[0])
            alternatives += [Span(owner, 1, text) for text in (*readings[1:], *(s.value for s in tagged_readings))]
            is_known = any(span.word <= owner < span.word + span.count for span in mentions)
            mentions += [] if is_known else [Span(owner, 1, span.value) for span in tagged_mentions]
    outline, baseline = _points(element, "Coords"), _points(element, "Baseline")
    is_broken = transkribus.is_declared_broken(element)
    return Line(
        words, boxes, None, block, element.get("id"), outline, baseline, cell, is_broken, alternatives, mentions
    )


def _readings(element: Element) -> list[str]:
    """The element's own texts, the one to show first. Blank ones do not count."""
    equivalents = sorted(children(element, "TextEquiv"), key=lambda one: integer(one.get("index"), _LAST))
    texts = (one.findtext("{*}Unicode") or one.findtext("{*}PlainText") or "" for one in equivalents)
    return [text for text in texts if text.strip()]


def _spelled_out(word: Element) -> list[str]:
    return ["".join("".join(_readings(glyph)[:1]) for glyph in children(word, "Glyph"))]


def _differences(shown: list[str], other: list[str]) -> Iterator[Span]:
    for kind, start, end, other_start, other_end in SequenceMatcher(None, shown, other).get_opcodes():
        if kind in ("replace", "insert"):
            yield Span(min(start, len(shown) - 1), max(end - start, 1), " ".join(other[other_start:other_end]))


def _points(element: Element, name: str) -> list[float]:
    if (shape := next(children(element, name), None)) is None:
        return []
    if points := shape.get("points"):
        return numbers(points)
    return [number(point.get(axis)) or 0 for point in shape for axis in "xy"]


def _index(element: Element) -> int:
    custom = transkribus.reading_index(element)
    return integer(element.get("index"), _LAST) if custom is None else custom
