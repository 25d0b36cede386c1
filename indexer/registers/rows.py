"""Reads rows, whose columns are the described ones, into entries."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from indexer.registers import dating, days, dittos, grids, headings
from indexer.registers.dating import Calendar, Period
from indexer.registers.days import Written
from indexer.registers.grids import Row, Slot
from search.registers.columns import NAMING, Column, Role, field_of
from search.registers.entries import Entry, Place, Value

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

    def read(self, row: Row) -> Entry | None:
        """None for a row that is no one."""
        if not row or self._is_heading(row):
            return None
        cells, pages = self._resolved(row)
        by_field: defaultdict[str, dict[int, Value]] = defaultdict(dict)
        for number, value in cells.items():
            by_field[field_of(number, self.columns[number])][number] = value
        has_name = not all(number not in row or headings.is_no_name(row[number].text) for number in self.naming)
        values = {field: _joined(list(own.values())) for field, own in by_field.items()}
        if any(field_of(*one) == "date" for one in enumerate(self.columns)):
            own = frozenset().union(*(self.carry.above[number].pages for number in by_field["date"]))
            date, rests_on = self._entry_date(by_field["date"], own)
            values, pages = values | date, pages | rests_on
        if not has_name:
            return None
        for field, parts in by_field.items():
            if field == "born" or any(self.columns[number].role == Role.OTHER_DATE for number in parts):
                values[field] = self._other_date(field, parts, values.get("date"))
                pages |= year.pages if (year := self.carry.calendar.year) else frozenset()
        values["name"] = _joined([cells[number] for number in self.naming if number in cells])
        return Entry(values, self._places(row), pages)

    def note_time(self, year: int | None, month: int | None, page_id: int) -> None:
        if not (year and self.period and not self.period.has(year)):
            self.carry.calendar.turn_to(year, month, frozenset([page_id]))

    def _is_heading(self, row: Row) -> bool:
        slots = [slot for _, slot in sorted(row.items()) if not slot.is_spanned]
        name = " ".join(row[number].text for number in self.naming if number in row)
        labels = [self.columns[number].label for number in self.naming]
        if not slots or any(headings.heads_names(row[one].text, labels) for one in self.naming if one in row):
            return True
        text = " ".join(slot.text for slot in slots)
        time = headings.time_in(text)
        if time and (time[0] or name != text or slots[0].columns > 1 or not self._may_be_a_name(name)):
            self.note_time(*time, slots[0].page_id)
            return True
        is_banner = len(slots) == 1 and slots[0].columns > max(len(self.naming), 2)
        is_sum = headings.is_sum(name) or (headings.is_no_name(name) and headings.is_sum(text))
        if (is_banner or is_sum or name == text) and (year := headings.year_in_title(slots[0].text)):
            self.note_time(year, None, slots[0].page_id)
            return is_banner or is_sum or not self.period or self.period.has(year)
        is_bare_sum = headings.is_no_name(name) and not any(char.isalpha() or char == "/" for char in text)
        return is_banner or is_sum or is_bare_sum

    @staticmethod
    def _may_be_a_name(word: str) -> bool:
        return word.rstrip(".").lower() in ("august", "jan", "julius", "julia", "maj")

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
            self.carry.above[number] = above if is_whole else Above(
                "" if is_unresolved else value.text, rests_on | {slot.page_id}
            )
            pages |= rests_on
            if not dittos.is_nothing(value.text):
                cells[number] = value
        return cells, pages

    def _written(self, parts: dict[int, Value]) -> Written:
        """A whole date that is squeezed into the day's column outweighs the month's."""
        found = Written()
        for number, value in sorted(parts.items(), key=lambda one: not self.columns[one[0]].role.endswith("day")):
            part = self.columns[number].role.partition("_")[2].removeprefix("date")
            is_bare_day = self.columns[number].role == Role.DATE and value.text.strip('."〃 ') in _DAYS
            one = days.read(value.text, "day" if is_bare_day else part)
            known = (own if own is not None else other for own, other in zip(found[:3], one[:3], strict=True))
            found = Written(next(known), next(known), next(known), found.is_year_unreadable or one.is_year_unreadable)
        return found

    def _entry_date(self, parts: dict[int, Value], pages: frozenset[int]) -> tuple[dict[str, Value], frozenset[int]]:
        written = self._written(parts)
        day, rests_on = self.carry.calendar.date(written, self.period, pages, fills=self.fills_dates and not parts)
        if not (parts or any(day)):
            return {}, rests_on
        value = _joined(list(parts.values()))
        is_carried = not parts or any(part.carried for part in parts.values()) or bool(day.month and not written.month)
        is_supplied = bool(day.year) and written.year is None
        carried = (len(value.text), 0) if is_carried else None
        return {"date": replace(value, day=day, carried=carried, is_year_supplied=is_supplied)}, rests_on

    def _other_date(self, field: str, parts: dict[int, Value], entered: Value | None) -> Value:
        written, calendar = self._written(parts), self.carry.calendar
        year = None
        if written.year is not None and field == "born":
            entered_in = entered.day.year if entered and entered.day else calendar.year.number if calendar.year else 0
            year = dating.birth_year(written.year, entered_in, self.period)
        elif written.year is not None:
            year = calendar.in_full(written.year, self.period)
        return replace(_joined(list(parts.values())), day=days.as_day(year, written.month, written.day))

    def _places(self, row: Row) -> list[Place]:
        by_page: defaultdict[int, list[Slot]] = defaultdict(list)
        for _, slot in sorted(row.items(), key=lambda one: (one[0] not in self.naming, one[0])):
            by_page[slot.page_id].append(slot)
        return [
            Place(page_id, grids.around(one.box for one in own if not one.is_spanned), own[0].line_id, own[0].line_box)
            for page_id, own in by_page.items()
        ]


_DAYS = {str(day) for day in range(1, 32)}


def _is_dating(role: Role) -> bool:
    return role.startswith(("date", "born")) or role == Role.OTHER_DATE


def _joined(values: list[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    carried = [[(len(text), is_carried) for text, is_carried in value.pieces] for value in values]
    text, written = " ".join(one.text for one in values), " ".join(one.written for one in values).strip()
    if values and all(is_carried for pieces in carried for _, is_carried in pieces):
        return Value(text, written, (len(text), 0))
    start, end = (size * is_carried for size, is_carried in (carried[0][0], carried[-1][-1])) if values else (0, 0)
    return Value(text, written, (start, end) if start or end else None)
