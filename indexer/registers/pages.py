"""Reads one page of a source, from what the page before has left it. It writes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec

from indexer.registers import fitting, grids, headings
from indexer.registers.dating import Calendar, Known, Period, period_of
from indexer.registers.fitting import Match
from indexer.registers.grids import Grid
from indexer.registers.rows import Carry, RowReader
from search.models import Page, TableLayout, TablePage
from search.registers import columns
from search.registers.entries import Entry

Fit = TablePage.Fit


class Handover(msgspec.Struct, array_like=True):
    carry: Carry = msgspec.field(default_factory=Carry)
    closed_by: int | None = None
    """The rule of the page that it comes from, unless that is public."""
    is_begun: bool = False
    """Some table has gone before, so the period's first year may be over."""
    right_half: int | None = None
    """The next page, where that has been read with this one."""


class Reading(NamedTuple):
    fit: Fit
    entries: list[Entry]
    handover: Handover


@dataclass
class Sheet:
    """A page with its tables, and what staff have said of it."""

    page: Page
    said: TablePage
    layout: TableLayout

    @cached_property
    def columns(self) -> list[columns.Column]:
        return columns.parse(self.layout.columns)

    @cached_property
    def grids(self) -> list[Grid]:
        found = grids.of_page(self.page.id, self.page.text.transcript, is_spread=self.layout.is_spread)
        bodies = ({n: row for n, row in grid.items() if n >= self.layout.heading_rows} for grid in found)
        return [body for body in bodies if not headings.has_only_sums(body)]

    @cached_property
    def is_overridden(self) -> bool:
        """What was said of other tables than a reload has brought does not hold."""
        tables = self.said.tables or []
        is_known = all(target is None or target < len(self.columns) for targets in tables for target in targets)
        return bool(tables) and is_known and list(map(len, tables)) == list(map(grids.width, self.grids))

    @cached_property
    def matches(self) -> list[Match]:
        if self.is_overridden:
            return [Match(targets, True) for targets in self.said.tables or []]
        return [fitting.match(grid, self.page.width, self.columns) for grid in self.grids]

    @property
    def closed_by(self) -> int | None:
        return None if self.page.rule.is_public else self.page.rule_id

    @property
    def period(self) -> Period | None:
        return period_of(self.page)


def read(sheet: Sheet, before: Handover, following: Callable[[], Sheet | None]) -> Reading:
    """Nothing passes from a closed page to one that others may see. `before` is used up."""
    carry = before.carry if before.closed_by in (None, sheet.closed_by) else Carry()
    if before.right_half == sheet.page.id:
        return Reading(Fit.RIGHT_HALF, [], Handover(carry, sheet.closed_by, True))
    if sheet.said.is_left_out:
        return Reading(Fit.LEFT_OUT, [], Handover(Carry(), sheet.closed_by, before.is_begun))
    _set_the_year(sheet, carry, is_first=not before.is_begun)
    reader = RowReader(sheet.columns, sheet.period, carry, fills_dates=sheet.layout.fills_dates)
    titles, right_half = _titles(sheet), None
    entries: list[Entry] = []
    fit = Fit.OVERRIDDEN if sheet.is_overridden else Fit.FITS if sheet.grids else Fit.NO_TABLE
    tables = _tables(sheet)
    for table in tables:
        while table and titles and titles[0][0] < min(slot.line for row in table.values() for slot in row.values()):
            reader.note_time(titles.pop(0)[1], None, sheet.page.id)
        if table and len(tables) == 1 and (whole := _with_next_page(sheet, table, following)):
            fit, (table, right_half) = Fit.LEFT_HALF, whole
        if table:
            entries += reader.read(table.values())
        else:
            fit, reader.carry = Fit.MISFIT, Carry()  # What a mark below it stands for is not known.
    fit = Fit.MATCHED if fit == Fit.FITS and not all(match.is_plain for match in sheet.matches) else fit
    for _, year in titles if not sheet.grids else ():
        reader.note_time(year, None, sheet.page.id)
    is_begun = before.is_begun or bool(sheet.grids)
    return Reading(fit, entries, Handover(reader.carry, sheet.closed_by, is_begun, right_half))


def _set_the_year(sheet: Sheet, carry: Carry, *, is_first: bool) -> None:
    period, year = sheet.period, carry.calendar.year
    if sheet.said.year:
        carry.calendar.turn_to(sheet.said.year, None, frozenset())
    elif period and year and sheet.page.year_from and not period.first <= year.number <= period.last:
        carry.calendar = Calendar(Known(period.first))
    elif period and not year and (is_first or sheet.page.year_from or period.first == period.last):
        carry.calendar.year = Known(period.first)


def _titles(sheet: Sheet) -> list[tuple[int, int]]:
    """The years that stand outside the tables or in their heading rows, each after the number of its line."""
    if sheet.said.year:
        return []
    transcript = sheet.page.text.transcript
    cells = transcript.details.cells
    inside = {
        cells[slot.line] for grid in sheet.grids for row in grid.values() for slot in row.values() if slot.line in cells
    }
    lines = [(line, text) for line, text in enumerate(transcript.lines) if cells.get(line) not in inside]
    titles = [(line, year) for line, text in lines if (year := headings.year_in_title(text))]
    # Files often list a page's heading after its table.
    is_on_top = len(titles) == 1 and (box := transcript.line_box(titles[0][0])) and box[1] < 0.15 * sheet.page.height
    return [(-1, titles[0][1])] if is_on_top else titles


def _tables(sheet: Sheet) -> list[Grid | None]:
    """With the described columns, and halves put together. None stands for one that does not fit."""
    tables: list[Grid | None] = []
    halves = []
    for grid, match in zip(sheet.grids, sheet.matches, strict=True):
        if not match.is_trusted:
            tables.append(None)
        elif fitting.has_names(match.targets, sheet.columns) and grids.width(table := grids.moved(grid, match.targets)):
            tables.append(table)
        elif not sheet.is_overridden or any(target is not None for target in match.targets):
            halves.append(grids.moved(grid, match.targets))
    for half in halves:
        wholes = ((at, whole) for at, left in enumerate(tables) if left and (whole := _continued(left, half)))
        if found := next(wholes, None):
            tables[found[0]] = found[1]
        else:
            tables.append(None)
    return tables


def _with_next_page(sheet: Sheet, table: Grid, following: Callable[[], Sheet | None]) -> tuple[Grid, int] | None:
    if not any(column.role for column in sheet.columns[grids.width(table) :]) or not (right := following()):
        return None
    if right.said.is_left_out or right.closed_by not in (None, sheet.closed_by) or len(right.grids) != 1:
        return None
    [match] = right.matches
    if not match.is_trusted or fitting.has_names(match.targets, sheet.columns):
        return None
    whole = _continued(table, grids.moved(right.grids[0], match.targets))
    return (whole, right.page.id) if whole else None


def _continued(table: Grid, half: Grid) -> Grid | None:
    """A half goes on with a table's rows if it has only columns that lie to their right."""
    first = min((min(row) for row in half.values() if row), default=-1)
    return grids.joined(table, half) if first >= grids.width(table) else None
