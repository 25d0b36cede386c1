"""Sets the sample's texts on their pages."""

from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from portal.sample.drawing import FRAKTUR, HAND, ROMAN, Leaf, Pen, Written, width_of
from search.transcript import Box

_BROWN_INK, _BLUE_INK, _BLACK_INK = (48, 28, 14), (32, 36, 66), (26, 23, 21)


class Region(NamedTuple):
    lines: list[Written]
    cell: tuple[int, int] | None = None
    box: Box | None = None


Drawn = tuple[Image.Image, list[Region]]


def protocol(text: str, seed: int) -> Drawn:
    leaf = Leaf(2200, 3100, seed)
    leaf.rule(250, 60, 254, 3040, darkness=70)
    regions = _running_text(leaf, text, Pen(HAND, 88), Pen(HAND, 124), (300, 2080), top=300, leading=124)
    return leaf.image((238, 226, 198), _BROWN_INK), regions


def letter(text: str, seed: int) -> Drawn:
    leaf, pen = Leaf(1900, 2500, seed), Pen(HAND, 88, unsteadiness=1.6, spacing=0.36)
    leaf.rule(40, 1236, 1860, 1244, width=5, darkness=24)
    regions = _running_text(leaf, text, pen, pen, (170, 1740), top=270, leading=140, slope=-0.012)
    return leaf.image((236, 232, 218), _BLUE_INK), regions


def notice(text: str, seed: int) -> Drawn:
    leaf, pen = Leaf(2200, 2700, seed), Pen(FRAKTUR, 78, unsteadiness=0.1)
    for y, width in ((170, 9), (188, 3), (2512, 3), (2530, 9)):
        leaf.rule(190, y, 2010, y, width=width, darkness=235)
    regions = _running_text(leaf, text, pen, pen._replace(size=240), (190, 2010), top=450, leading=104)
    return leaf.image((235, 226, 204), _BLACK_INK), regions


def register(text: str, seed: int) -> Drawn:
    leaf = Leaf(3300, 2200, seed)
    title, *rows = text.splitlines()
    heading = Pen(HAND, 120)
    regions = [Region([leaf.write(title[2:], heading, (3300 - width_of(title[2:], heading)) / 2, 250)])]
    sides, levels = (130, 270, 720, 1340, 2370, 3170), (340, *range(470, 2100, 265))
    for x in sides:
        leaf.rule(x, levels[0], x, levels[-1])
    for y in levels:
        leaf.rule(sides[0], y, sides[-1], y, width=5 if y < 500 else 2)
    for row, (cells, (top, bottom)) in enumerate(zip(rows, pairwise(levels), strict=True)):
        pen = Pen(HAND, 70, spacing=0.28) if row else Pen(ROMAN, 52, unsteadiness=0)
        for column, (cell, (left, right)) in enumerate(zip(cells.split(" ; "), pairwise(sides), strict=True)):
            first = top + (105 if row else 82)
            lines = [leaf.write(line, pen, left + 34, first + 105 * n) for n, line in enumerate(cell.split(" / "))]
            regions.append(Region(lines, (row, column), (left, top, right - left, bottom - top)))
    return leaf.image((232, 219, 188), _BROWN_INK), regions


def _running_text(
    leaf: Leaf,
    text: str,
    pen: Pen,
    heading: Pen,
    margins: tuple[int, int],
    *,
    top: float,
    leading: int,
    slope: float = 0,
) -> list[Region]:
    (left, right), regions, y = margins, [Region([])], top
    for line in text.splitlines():
        words = line.lstrip("#> ")
        if line.startswith("#"):
            regions[-1].lines.append(leaf.write(words, heading, (left + right - width_of(words, heading)) / 2, y))
            y += heading.size * 0.4 + leading
        elif line:
            spare = right - left - width_of(words, pen)
            # A printer fills the line; a scribe only crowds one that would not fit.
            fits = spare < 0 or (pen.face == FRAKTUR and spare < 330 and not line.startswith(">"))
            fitted = pen._replace(spacing=pen.spacing + spare / words.count(" ") / pen.size) if fits else pen
            regions[-1].lines.append(leaf.write(words, fitted, left + spare * line.startswith(">"), y, slope=slope))
            y += leading
        else:
            y += leading * 0.5
        if not line or line.startswith("#"):
            regions.append(Region([]))
    return regions
