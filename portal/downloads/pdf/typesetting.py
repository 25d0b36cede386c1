"""Sets a page's plain text in lines. Where it has tabs, it is a table, and gets columns on a sheet turned sideways."""

from itertools import accumulate, zip_longest
from typing import NamedTuple

from portal.downloads.pdf import font
from portal.downloads.pdf.paper import wrapped

_PROSE, _TABLE = 12, 9
_GAP = 7
_MOST_COLUMNS = 30


class Line(NamedTuple):
    pieces: list[tuple[float, str]]
    """Each with its distance from the margin."""
    is_ruled: bool = False


def is_table(text: str) -> bool:
    return 0 < max((line.count("\t") for line in text.splitlines()), default=0) < _MOST_COLUMNS


def size_of(text: str) -> int:
    return _TABLE if is_table(text) else _PROSE


def lines(text: str, width: float) -> list[Line]:
    size, rows = size_of(text), [line.split("\t") for line in text.splitlines()]
    widths = _widths([row for row in rows if len(row) > 1], width) if is_table(text) else []
    lefts = list(accumulate((one + _GAP for one in widths), initial=0.0))
    found = []
    for row in rows:
        if len(row) == 1 or not widths:
            found += [Line([(0, part)]) for part in wrapped(" | ".join(row), size, width)]
            continue
        cells = [wrapped(cell, size, room) for cell, room in zip(row, widths, strict=False)]
        for number, parts in enumerate(zip_longest(*cells)):
            found.append(Line([(left, part) for left, part in zip(lefts, parts, strict=False) if part], not number))
    return found


def _widths(rows: list[list[str]], width: float) -> list[float]:
    """Narrow columns get what they need, and the wide ones share the rest."""
    widths = [max(map(font.width, column)) * _TABLE + 1 for column in zip_longest(*rows, fillvalue="")]
    room = width - _GAP * (len(widths) - 1)
    for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[column] = min(widths[column], room / (len(widths) - done))
        room -= widths[column]
    return widths
