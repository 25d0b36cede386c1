"""Reads rows, whose columns are the described ones, into entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import msgspec

from indexer.registers import days, dittos, grids, headings, run_ons
from indexer.registers.date_cells import DateReader
from indexer.registers.dating import Calendar, Period
from indexer.registers.grids import Row, Slot
from search.registers.columns import NAMING, Column, Role, field_of
from search.registers.entries import Entry, Place, Value, joined

_LONGEST_VALUE = 500


class Above(msgspec.Struct, array_like=True, frozen=True):
    text: str
    pages: frozenset[int]


class Carry(msgspec.Struct, array_like=True):
    """What a row leaves to the next, on the same page or the following."""

    above: dict[int, Above] = {}
    calendar: Calendar = msgspec.field(default_factory=Calendar)


class RowReader:
    def __init__(self, columns: Sequence[Column], period: Period | None, carry: Carry, *, fills_dates: bool) -> None:
        self.columns, self.period, self.carry, self.fills_dates = columns, period, carry, fills_dates
        self.naming = [number for role in NAMING for number, column in enumerate(columns) if column.role == role]

    def read(self, rows: Iterable[Row]) -> list[Entry]:
        used = {number for number, column in enumerate(self.columns) if column.role}
        entries: list[Entry] = []
        for heading, own in groupby(rows, self._heading):
            if heading:
                self.note_time(*heading)
            else:
                whole = run_ons.joined(map(self._without_overrun, own), self.naming[0], used)
                entries += filter(None, map(self.entry, filter(None, whole)))
        return entries

    def entry(self, row: Row) -> Entry | None:
        """None for a row that is no one."""
        cells, pages = self._resolved(row)
        by_field: defaultdict[str, dict[int, Value]] = defaultdict(dict)
        for number, value in cells.items():
            by_field[field_of(number, self.columns[number])][number] = value
        values = {field: joined(list(own.values())) for field, own in by_field.items()}
        dates = DateReader(self.columns, self.period, self.carry.calendar)
        if any(field_of(*one) == "date" for one in enumerate(self.columns)):
            own = frozenset().union(*(self.carry.above[number].pages for number in by_field["date"]))
            date, rests_on = dates.of_entry(by_field["date"], own, fills=self.fills_dates)
            values, pages = values | ({"date": date} if date else {}), pages | rests_on
        if all(number not in row or headings.is_no_name(row[number].text) for number in self.naming):
            return None
        for field, parts in by_field.items():
            if field != "date" and any(_is_dating(self.columns[number].role) for number in parts):
                values[field] = dates.other(parts, is_birth=field == "born")
                pages |= year.pages if (year := self.carry.calendar.year) else frozenset()
        values["name"] = joined([cells[number] for number in self.naming if number in cells])
        return Entry(values, self._places(row), pages)

    def note_time(self, year: int | None, month: int | None, page_id: int) -> None:
        if not (year and self.period and not self.period.has(year)):
            self.carry.calendar.turn_to(year, month, frozenset([page_id]))

    def _heading(self, row: Row) -> tuple[int | None, int | None, int] | None:
        """Its year, month and page, if the row is one."""
        slots = [slot for _, slot in sorted(row.items()) if not slot.is_spanned]
        names = [row[number].text for number in self.naming if number in row]
        heading = headings.of_row(slots, names, [self.columns[number].label for number in self.naming])
        return (*heading, slots[0].page_id if slots else 0) if heading else None

    def _without_overrun(self, row: Row) -> Row:
        """A note that runs on through a date's column is cut into pieces, none of which is what its column holds."""
        kept, is_overrun = {}, False
        for number, slot in sorted(row.items()):
            is_piece = slot.text[0].islower() and not dittos.is_ditto(slot.text)
            is_dateless = _is_dating(self.columns[number].role) and not any(map(str.isdigit, slot.text))
            is_cut = number - 1 in row and is_dateless and not days.read(slot.text, "month").month
            is_overrun = is_piece and number not in self.naming and (is_overrun or is_cut)
            if not is_overrun:
                kept[number] = slot
        return kept

    def _resolved(self, row: Row) -> tuple[dict[int, Value], frozenset[int]]:
        cells, pages = {}, frozenset(slot.page_id for slot in row.values())
        for number, slot in sorted(row.items()):
            if not (role := self.columns[number].role):
                continue
            text, above = slot.text[:_LONGEST_VALUE], self.carry.above.get(number, Above("", frozenset()))
            if slot.is_spanned and above.text:
                value = Value(above.text, "", (len(above.text), 0))
            elif _is_dating(role) and not dittos.is_ditto(text):
                value = Value(text, text)
            else:
                value = dittos.resolve(text, above.text, is_name=role in NAMING)
                value = value if len(value.text) <= 2 * _LONGEST_VALUE else Value(text, text)
            is_unresolved = dittos.is_ditto(value.text)
            rests_on = above.pages if value.carried else frozenset()
            # A mark passes on what it stands for, so a long run of them rests on one page, not on all.
            is_whole = value.carried and value.text == above.text
            self.carry.above[number] = (
                above if is_whole else Above("" if is_unresolved else value.text, rests_on | {slot.page_id})
            )
            pages |= rests_on
            if not dittos.is_nothing(value.text):
                cells[number] = value
        return cells, pages

    def _places(self, row: Row) -> list[Place]:
        by_page: defaultdict[int, list[Slot]] = defaultdict(list)
        for _, slot in sorted(row.items(), key=lambda one: (one[0] not in self.naming, one[0])):
            by_page[slot.page_id].append(slot)
        return [
            Place(page_id, grids.around(one.box for one in own if not one.is_spanned), own[0].line_id, own[0].line_box)
            for page_id, own in by_page.items()
        ]


def _is_dating(role: Role) -> bool:
    return role.startswith(("date", "born")) or role == Role.OTHER_DATE
