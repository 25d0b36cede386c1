"""Reads ALTO 1 to 4."""

from collections.abc import Iterator
from itertools import groupby

from indexer.readers.draft import Draft, Line, Rectangle
from indexer.readers.markup import Element, children, descendants, first, number, numbers, text_of
from search import folding
from search.hyphens import HYPHENS
from search.transcript import Span

_UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}


def read(root: Element) -> Iterator[Draft]:
    description = next(children(root, "Description"), root)
    unit = text_of(first(description, "MeasurementUnit")).lower()
    image_name = text_of(first(description, "fileName"))
    changed = max(map(text_of, descendants(description, "processingDateTime")), default="")
    names = {
        tag.get("ID"): tag.get("TYPE") or tag.get("LABEL") or "name"
        for tag in descendants(root, "NamedEntityTag")
    }
    order = {
        ref: rank
        for rank, one in enumerate(descendants(root, "ElementRef"))
        for ref in one.get("REF", "").split()
    }
    pages = list(descendants(root, "Page"))
    for page in pages:
        lines = _read_lines(page, _in_reading_order(list(descendants(page, "TextLine")), order), names)
        own_image = image_name if len(pages) == 1 else ""
        yield Draft(lines, _size(page), own_image, _UNITS_PER_INCH.get(unit), changed=changed)


def _read_lines(page: Element, elements: list[Element], names: dict[str | None, str]) -> list[Line]:
    # This loop runs for every word of an archive, so it looks for nothing that the page does not have.
    has_shapes, has_hyphens, has_alternatives = (
        first(page, name) is not None for name in ("Polygon", "HYP", "ALTERNATIVE")
    )
    lines: list[Line] = []
    line_strings: list[list[Element]] = []
    block, block_number = None, 0
    for element in elements:
        if (parent := element.getparent()) is not block:
            block, block_number = parent, block_number + 1
        strings = list(element.iterchildren("{*}String"))
        if not strings:
            continue
        words = [string.get("CONTENT", "") for string in strings]
        boxes = [(s.get("HPOS"), s.get("VPOS"), s.get("WIDTH"), s.get("HEIGHT")) for s in strings]
        line = Line(words, boxes, _box(element), block_number, element.get("ID"))
        if baseline := element.get("BASELINE"):
            line.baseline = numbers(baseline)
        if has_shapes and (shape := next(children(element, "Shape"), None)) is not None:
            line.polygon = [
                value for one in children(shape, "Polygon") for value in numbers(one.get("POINTS"))
            ]
        if has_alternatives:
            line.alternatives = [
                Span(n, 1, text_of(one)) for n, s in enumerate(strings) for one in children(s, "ALTERNATIVE")
            ]
        if names:
            line.mentions = _mentions(strings, names)
        has_hyphen = has_hyphens and str(element[-1].tag).endswith("HYP")
        line.is_declared_broken = has_hyphen or strings[-1].get("SUBS_TYPE") == "HypPart1"
        if line.is_declared_broken and words[-1][-1:] not in HYPHENS:
            words[-1] += "-"
        lines.append(line)
        line_strings.append(strings)
    _add_substitutions(lines, line_strings)
    return lines


def _add_substitutions(lines: list[Line], strings: list[list[Element]]) -> None:
    """SUBS_CONTENT is a whole word or an expansion. It becomes another reading where it adds something."""
    for index, line in enumerate(lines):
        for word, string in enumerate(strings[index]):
            if not (whole := string.get("SUBS_CONTENT")):
                continue
            kind, start, halves = string.get("SUBS_TYPE"), word, [line.words[word]]
            if kind == "HypPart1" and word == len(line.words) - 1 and index + 1 < len(lines):
                halves.append(lines[index + 1].words[0])
            elif kind == "HypPart2" and not word and index and lines[index - 1].is_declared_broken:
                start, halves = -1, [lines[index - 1].words[-1], *halves]
            written = halves[0].rstrip(HYPHENS) + "".join(halves[1:])
            if whole != written and (parts := folding.cut(whole)) != folding.cut(written):
                ending = "".join(folding.cut(halves[-1]))[-2:]
                is_paired = len(halves) == 2 and "".join(parts).endswith(ending)
                span = Span(start, 2, whole) if is_paired else Span(word, 1, whole)
                line.alternatives = [*line.alternatives, span]


def _mentions(strings: list[Element], names: dict[str | None, str]) -> list[Span]:
    tags = [
        next((ref for ref in string.get("TAGREFS", "").split() if ref in names), None) for string in strings
    ]
    runs = [(tag, [n for n, _ in run]) for tag, run in groupby(enumerate(tags), key=lambda one: one[1])]
    return [Span(words[0], len(words), names[tag].lower()) for tag, words in runs if tag]


def _in_reading_order(lines: list[Element], order: dict[str, int]) -> list[Element]:
    """A reading order may name lines, or the blocks that they are in. What it leaves out comes last."""

    def rank(line: Element) -> int:
        named = (order[id_] for one in (line, *line.iterancestors()) if (id_ := one.get("ID", "")) in order)
        return next(named, 2**31)

    return sorted(lines, key=rank) if order else lines


def _box(element: Element) -> Rectangle:
    return element.get("HPOS"), element.get("VPOS"), element.get("WIDTH"), element.get("HEIGHT")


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
