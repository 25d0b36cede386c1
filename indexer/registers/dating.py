"""Completes a row's dates, from the rows above and the period."""

import re
from typing import NamedTuple

import msgspec

from indexer.registers import days
from indexer.registers.days import Written
from search.models import Page
from search.registers.entries import Day

_NEW_YEAR = 6  # When the month falls by this much, a new year has begun. Less is an entry out of order.
_MARGIN = 1
_YEARS = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)[ _]?[-–_ ][ _]?(1[4-9]\d\d|20\d\d)(?!\d)")


class Period(NamedTuple):
    first: int
    last: int

    def has(self, year: int) -> bool:
        return self.first - _MARGIN <= year <= self.last + _MARGIN


def period_of(page: Page) -> Period | None:
    dated = page if page.year_from else page.source
    if dated.year_from and dated.year_to:
        return Period(dated.year_from, dated.year_to)
    titled = _YEARS.search(page.source.title)
    return Period(*sorted(map(int, titled.groups()))) if titled else None


class Known(msgspec.Struct, array_like=True, frozen=True):
    number: int
    pages: frozenset[int] = frozenset()
    """Those that it was read from."""


class Calendar(msgspec.Struct, array_like=True):
    """How far the entries have come."""

    year: Known | None = None
    month: Known | None = None
    day: Known | None = None
    stray_month: Known | None = None
    """That of an entry out of order, which the next month or day puts an end to."""

    def turn_to(self, year: int | None, month: int | None, pages: frozenset[int]) -> None:
        """At a heading."""
        if year and not (self.year and self.year.number == year):
            self.month = self.day = self.stray_month = None
        if year:
            self.year = Known(year, pages)
        if month:
            self._reach(month, pages, None)
            self.day = self.stray_month = None

    def date(
        self, written: Written, period: Period | None, pages: frozenset[int], *, fills: bool
    ) -> tuple[Day, frozenset[int]]:
        """The date of the next entry, and the pages that it rests on. `fills`: a blank is the date above."""
        if written.is_year_unreadable or (written == Written() and not fills):
            return days.as_day(None, written.month, written.day), pages
        if written.year is not None:
            year = self.in_full(written.year, period)
            self.year = Known(year, pages) if year else None
            if not written.is_stray:
                self.month = Known(written.month, pages) if written.month else self.month if written.day else None
        elif written.month and not written.is_stray:
            self._reach(written.month, pages, period)
        if written != Written():
            self.day = Known(written.day, pages) if written.day else None
            self.stray_month = Known(written.month, pages) if written.month and written.is_stray else None
        parts = [self.year, self.stray_month or self.month, self.day]
        day = days.as_day(*(part.number if part else None for part in parts))
        return day, pages.union(*(part.pages for part in parts if part))

    def in_full(self, year: int, period: Period | None) -> int | None:
        if year >= 100:
            return year
        near = Period(self.year.number, self.year.number) if self.year else None
        return (period and days.nearest(year, *period)) or (near and days.nearest(year, *near)) or None

    def _reach(self, month: int, pages: frozenset[int], period: Period | None) -> None:
        if self.year and self.month and self.month.number - month >= _NEW_YEAR:
            year = self.year.number + 1
            if not period or year <= period.last:
                self.year = Known(year, self.year.pages)
            elif period.first != period.last:
                self.year = None
        self.month = Known(month, pages)


def birth_year(year: int, entered: int, period: Period | None) -> int | None:
    """No one is entered before birth. The entry's year may be our own count, so it gets a margin."""
    if year >= 100:
        return year
    limits = [*([entered + _MARGIN] if entered else []), *([max(period.last, entered)] if period else [])]
    return days.latest(year, min(limits)) if limits else None
