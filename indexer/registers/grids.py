"""The tables of a page as rows and columns. A transcript has only the cells that hold a line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from search.hyphens import HYPHENS
from search.transcript import BROKEN, COMPOUND, Box, Transcript

MOST_COLUMNS = 60
_MOST_SPANNED_ROWS = 100
_MOST_ROWS_ASTRAY = 3


class Slot(NamedTuple):
    text: str
    page_id: int
    line: int
    """Its first."""
    line_id: str
    line_box: Box | None
    box: Box | None
    columns: int = 1
    is_spanned: bool = False
    """The cell begins in a row above."""


Row = dict[int, Slot]
Grid = dict[int, Row]
"""By the file's own row numbers, in order."""


def of_page(page_id: int, transcript: Transcript, *, is_spread: bool = False) -> list[Grid]:
    """In reading order. A frame around a title is not a table."""
    lines = defaultdict(list)
    for line, cell in transcript.details.cells.items():
        if cell.column < MOST_COLUMNS and transcript.lines[line]:
            lines[cell].append(line)
    tables: defaultdict[int, Grid] = defaultdict(dict)
    for cell, own in lines.items():
        boxes, name = [transcript.line_box(line) for line in own], transcript.details.line_ids[own[0]]
        slot = Slot(_text(transcript, own), page_id, own[0], name, boxes[0], around(boxes), cell.columns)
        for down in range(min(cell.rows, _MOST_SPANNED_ROWS)):
            tables[cell.table].setdefault(cell.row + down, {})[cell.column] = slot._replace(is_spanned=down > 0)
    grids = [dict(sorted(grid.items())) for grid in tables.values() if width(grid) > 1]
    return _across(grids) if is_spread else grids


def width(grid: Grid) -> int:
    return max((max(row) + 1 for row in grid.values() if row), default=0)


def around(boxes: Iterable[Box | None]) -> Box | None:
    if not (known := [box for box in boxes if box]):
        return None
    left, top = min(box[0] for box in known), min(box[1] for box in known)
    return left, top, max(box[0] + box[2] for box in known) - left, max(box[1] + box[3] for box in known) - top


def moved(grid: Grid, targets: Sequence[int | None]) -> Grid:
    """With each column where `targets` puts it."""
    return {
        number: {target: slot for column, slot in row.items() if (target := targets[column]) is not None}
        for number, row in grid.items()
    }


def joined(left: Grid, right: Grid) -> Grid | None:
    """Two halves as one table, if their rows pair off. One half may count a heading that the other lacks."""
    shifts = sorted(range(-_MOST_ROWS_ASTRAY, _MOST_ROWS_ASTRAY + 1), key=abs)
    shift = min(shifts, key=lambda one: _distance(left, right, one))
    right = {number + shift: row for number, row in right.items()}
    if len(left.keys() & right.keys()) < 0.75 * len(right) or max(right) > max(left) + 1:
        return None
    return {number: right.get(number, {}) | left.get(number, {}) for number in sorted(left.keys() | right.keys())}


def _distance(left: Grid, right: Grid, shift: int) -> float:
    """How far apart in height the rows lie. The file's own numbers get the benefit of half a line."""
    pairs = [(left[number + shift], row) for number, row in right.items() if left.get(number + shift) and row]
    facing = [(one[max(one)].box, other[min(other)].box) for one, other in pairs]
    apart = [abs(a[1] + a[3] - b[1] - b[3]) / max(a[3], b[3]) for a, b in facing if a and b]
    return median(apart) + 0.5 * abs(shift) if apart else float("inf")


def _across(grids: list[Grid]) -> list[Grid]:
    whole: list[tuple[Grid, Box | None]] = []
    boxes = [around(slot.box for row in grid.values() for slot in row.values()) for grid in grids]
    for grid, box in sorted(zip(grids, boxes, strict=True), key=lambda one: one[1][0] if one[1] else 0):
        for place, (left, left_box) in enumerate(whole):
            is_level = not (box and left_box) or max(box[1], left_box[1]) < min(sum(box[1::2]), sum(left_box[1::2]))
            columns = range(width(left), width(left) + width(grid))
            if is_level and columns.stop <= MOST_COLUMNS and (both := joined(left, moved(grid, columns))):
                whole[place] = both, left_box
                break
        else:
            whole.append((grid, box))
    return [grid for grid, _ in whole]


def _text(transcript: Transcript, lines: list[int]) -> str:
    text = ""
    for line in lines:
        own, flags = transcript.lines[line], transcript.flags[line]
        if flags & BROKEN and line != lines[-1]:
            text += own if flags & COMPOUND else own.rstrip(HYPHENS)
        else:
            text += own + " "
    return text.strip()
