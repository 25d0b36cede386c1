"""What a reader finds in a file, before it is made into a transcript."""

from collections.abc import Sequence

import msgspec

from search.transcript import Cell, Span, Transcript

Rectangle = Sequence[float | str | None]
"""x, y, width and height as the file has them: as text, or missing."""


class Line(msgspec.Struct, gc=False):
    words: list[str]
    word_boxes: Sequence[Rectangle] | None
    """One for each word; None where the file places only the line."""
    box: Rectangle | None
    block: int
    id: str | None = None
    polygon: Sequence[float] = ()
    baseline: Sequence[float] = ()
    cell: Cell | None = None
    is_declared_broken: bool = False
    alternatives: Sequence[Span] = ()
    mentions: Sequence[Span] = ()
    """Spans count words from the start of this line, and may begin on the one before."""


class Draft(msgspec.Struct):
    lines: list[Line]
    size: tuple[float | None, float | None]
    image_name: str = ""
    units_per_inch: int | None = None
    original_number: int | None = None
    changed: str = ""
    """When the reading was last changed, in ISO 8601, if the file says."""
    counts_from_bottom: bool = False


class Reading(msgspec.Struct):
    """One page, as one file reads it."""

    transcript: Transcript
    image_name: str
    original_number: int | None
    changed: str
    counts_from_bottom: bool


def around(points: Sequence[float]) -> Rectangle | None:
    if len(points) < 2:
        return None
    left, top = min(points[::2]), min(points[1::2])
    return left, top, max(points[::2]) - left, max(points[1::2]) - top


def stacked(box: Rectangle | None, texts: list[str], block: int, cell: Cell | None = None) -> list[Line]:
    """Lines for text that is placed only by the region that it is in."""
    lines = [Line(text.split(), None, None, block, cell=cell) for text in texts]
    if box and None not in box:
        x, y, width, height = (float(value or 0) for value in box)
        for number, line in enumerate(lines):
            line.box = x, y + height * number / len(lines), width, height / len(lines)
    return lines
