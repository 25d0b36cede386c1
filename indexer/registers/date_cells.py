"""Makes one date of the cells that hold its parts."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from indexer.registers import dating, days
from indexer.registers.dating import Calendar, Period
from indexer.registers.days import Written
from search.registers.columns import Column, Role
from search.registers.entries import Value, joined

Parts = dict[int, Value]
"""By column."""

_DAYS = {str(day) for day in range(1, 32)}


@dataclass
class DateReader:
    columns: Sequence[Column]
    period: Period | None
    calendar: Calendar

    def of_entry(self, parts: Parts, pages: frozenset[int], *, fills: bool) -> tuple[Value | None, frozenset[int]]:
        """With the pages that it rests on. It moves the calendar on."""
        written, value = self._written(parts), joined(list(parts.values()))
        is_blank = not written.day and all(part.carried for part in parts.values())
        month = self.calendar.month
        if fills and is_blank and (not parts or (month and written.month == month.number)):
            day, rests_on = self.calendar.date(Written(), self.period, pages, fills=True)
        else:
            day, rests_on = self.calendar.date(written, self.period, pages, fills=False)
        if not (parts or day.month):
            return None, frozenset()
        is_carried = is_blank or any(part.carried for part in parts.values()) or bool(day.month and not written.month)
        carried = (len(value.text), 0) if is_carried else None
        is_supplied = bool(day.year) and written.year is None
        return replace(value, day=day, carried=carried, is_year_supplied=is_supplied), rests_on

    def other(self, parts: Parts, *, is_birth: bool) -> Value:
        written, year = self._written(parts), None
        if written.year is not None and is_birth:
            year = dating.birth_year(written.year, self.calendar.year.number if self.calendar.year else 0, self.period)
        elif written.year is not None:
            year = self.calendar.in_full(written.year, self.period)
        return replace(joined(list(parts.values())), day=days.as_day(year, written.month, written.day))

    def _written(self, parts: Parts) -> Written:
        """A month in the day's column outweighs the month's own."""
        found = Written()
        for number, value in sorted(parts.items(), key=lambda one: not self.columns[one[0]].role.endswith("day")):
            role = self.columns[number].role
            is_bare_day = role == Role.DATE and value.text.strip('."〃 ') in _DAYS
            one = days.read(value.text, "day" if is_bare_day else role.partition("_")[2].removeprefix("date"))
            has_months = role == Role.DAY and any(column.role == Role.MONTH for column in self.columns)
            found = Written(
                found.day or one.day,
                found.month or one.month,
                one.year if found.year is None else found.year,
                found.is_year_unreadable or one.is_year_unreadable,
                found.is_stray or bool(has_months and one.month),
            )
        return found
