"""Lays a table's cells out in HTML. A transcript knows only the cells that have text, so the gaps are filled."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from search.transcript import Cell

_MOST_COLUMNS = 200


def rows(lines: Iterable[tuple[Cell, str]]) -> Iterator[str]:
    """Takes each line's cell and HTML. Rows with no text are left out; empty columns stay, as they have a meaning."""
    texts: defaultdict[int, defaultdict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    cells: dict[tuple[int, int], Cell] = {}
    for cell, html in lines:
        texts[cell.row][cell.column].append(html)
        cells.setdefault((cell.row, cell.column), cell)
    numbers = sorted(texts)
    width = max(column for _, column in cells) + 1
    if width > _MOST_COLUMNS:
        for row in numbers:
            yield f"<tr>{''.join(_cell(own) for _, own in sorted(texts[row].items()))}</tr>"
        return
    free_from = [0] * width  # The first row in which each column is not covered by a span.
    for index, row in enumerate(numbers):
        written = []
        for column in range(width):
            if free_from[column] > index:
                continue
            cell = cells.get((row, column), Cell(0, row, column))
            # A span stops short of any cell with text of its own.
            end = min(column + cell.columns, width)
            end = next((at for at in range(column + 1, end) if (row, at) in cells or free_from[at] > index), end)
            last = bisect_left(numbers, row + cell.rows)
            below = (at for at in range(index + 1, last) if any(column <= one < end for one in texts[numbers[at]]))
            last = next(below, last)
            free_from[column:end] = [last] * (end - column)
            written.append(_cell(texts[row].get(column, []), last - index, end - column))
        yield f"<tr>{''.join(written)}</tr>"


def _cell(lines: list[str], rows: int = 1, columns: int = 1) -> str:
    spans = f' rowspan="{rows}"' * (rows > 1) + f' colspan="{columns}"' * (columns > 1)
    return f"<td{spans}>{''.join(lines)}</td>"
