"""Reads CSV and Excel tables as people save them: with any separator, and with titles above the headings."""

import csv
import datetime
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from indexer.finding import names
from indexer.limits import MOST_FILE_BYTES, Refusal
from indexer.readers.markup import as_text

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", *WORKBOOKS)
_HEADING_ROWS = 20
_END = "\ufffc"

Cells = Sequence[object]
Opener = Callable[[], IO[bytes]]
_Way = Callable[[], Iterable[Cells]]


class Table(NamedTuple):
    headings: Cells
    rows: Iterator[tuple[int, Cells]]  # Each with its number, as a spreadsheet shows it.


def read(name: str, opener: Opener, sense: Callable[[Cells], int]) -> list[Table]:
    """A table for each sheet, the most sensible first. `sense` counts the headings that a row would give."""
    try:
        found = [_headed(ways, sense) for ways in _sheets(name, opener)]
    except (CalamineError, csv.Error) as error:
        raise _unreadable(error) from error
    return sorted(found, key=lambda table: -sense(table.headings)) or [Table([], iter(()))]


def text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()[:10]
    return names.readable(str(cell)).strip()


def _headed(ways: Sequence[_Way], sense: Callable[[Cells], int]) -> Table:
    """Of the ways of reading a file, the one whose headings make most sense is right."""
    candidates = [(way, *row) for way in ways for row in enumerate(islice(way(), _HEADING_ROWS), 1)]
    way, number, headings = max(candidates, key=lambda one: sense(one[2]), default=(ways[0], 0, ()))
    return Table(headings, _rows_after(number, way))


def _rows_after(start: int, way: _Way) -> Iterator[tuple[int, Cells]]:
    number = start
    try:
        for number, cells in islice(enumerate(way(), 1), start, None):
            if cells and str(cells[-1]).endswith(_END):
                if list(cells) != [_END]:
                    raise Refusal(f"row {number} has a quotation mark that is never closed")
                return
            yield number, cells
    except csv.Error as error:
        raise _unreadable(f"{error}, after row {number}") from error


def _sheets(name: str, opener: Opener) -> list[list[_Way]]:
    with opener() as stream:
        content = stream.read(MOST_FILE_BYTES + 1)
    is_whole = len(content) <= MOST_FILE_BYTES
    if name.lower().endswith(WORKBOOKS):
        if not is_whole:
            raise Refusal(f"a workbook can be {MOST_FILE_BYTES:,} bytes at most; save it as CSV")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tells_merges = not name.lower().endswith(".ods")
        return [[_cells(book, sheet, tells_merges=tells_merges).copy] for sheet in book.sheet_names]
    lines = partial(io.StringIO, as_text(content), newline=None) if is_whole else partial(_streamed, opener)
    return [[partial(_separated, lines, separator) for separator in ",;\t|"]]


def _streamed(opener: Opener) -> Iterator[str]:
    with io.TextIOWrapper(opener(), "utf-8-sig") as lines:
        try:
            yield from lines
        except UnicodeDecodeError as error:
            raise Refusal("a file of this size must be saved as UTF-8") from error


def _separated(lines: Callable[[], Iterable[str]], separator: str) -> Iterator[Cells]:
    # The added row comes out by itself unless a quote is still open.
    return csv.reader(chain(lines(), [_END]), delimiter=separator, skipinitialspace=True)


def _cells(book: CalamineWorkbook, name: str, *, tells_merges: bool) -> list[Cells]:
    """A cell that is merged down over several rows holds for them all, though only the first has its value."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    table = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if tells_merges else ():
        for row in table[top + 1 : bottom + 1]:
            row[column : column + 1] = table[top][column : column + 1]
    return list(table)


def _unreadable(cause: object) -> Refusal:
    return Refusal(f"it cannot be read as a sheet ({cause})")
