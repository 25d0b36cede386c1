"""Dates as clerks wrote them in columns: 27/1 61., 3. Maj, Tammikuu. The month names are model-written."""

import re
from calendar import monthrange
from typing import NamedTuple

from search import folding
from search.registers.entries import Day
from search.transcript import MASK

_MONTHS = [
    re.compile(pattern)
    for pattern in (
        r"[ji]an(?:r|u|uar\w*|v\w*)?|tammi\w*",
        r"feb\w*|helmi\w*",
        r"mar(?:s|ts?|ti\w*|ch|z|ty)?|maalis\w*",
        r"apr\w*|huhti\w*",
        r"ma[ijy]+(?:us)?|touko\w*",
        r"[ji]un(?:e|i\w*|y)?|kesa\w*",
        r"[ji]ul(?:i\w?|ius|y)?|heina(?:k\w*)?",
        r"aug(?:ust(?:i|us)?)?|elo(?:k\w*)?",
        r"sep(?:t\w*|b\w*)?|7b\w*|syys\w*",
        r"o[ck]t\w*|8b\w*|loka\w*",
        r"no[vw]\w*|9b\w*|marras\w*",
        r"de[csz](?:b\w*|em\w*|r)?|(?:x|10)b\w*|joulu\w*",
    )
]
_PIECE = re.compile(rf"(?:[789]|10)b[^\W\d]*|[\d?{MASK}]+|[^\W\d_]+")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_YEARS = range(1000, 2100)


class Written(NamedTuple):
    """What a cell says. A year of two digits is still short, and what is absent or unreadable is None."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    is_year_unreadable: bool = False
    is_stray: bool = False
    """Its month is squeezed into the day's column, as it is not the month of the rows around it."""


def month_named(word: str) -> int | None:
    form = folding.unmarked(folding.exact(word))
    return next((number for number, month in enumerate(_MONTHS, 1) if month.fullmatch(form)), None)


def read(text: str, part: str = "") -> Written:
    """`part` is "day", "month" or "year" for a column of its own. It says what a lone number is."""
    pieces = _PIECE.findall(text)
    month = next(filter(None, map(month_named, pieces)), None)
    numbers = [piece for piece in pieces if not any(map(str.isalpha, piece))]
    if not month and (numbers or part == "month") and len(numbers) < 3:
        romans = (piece.lower() for piece in pieces if piece.isupper() or part == "month")
        month = next((_ROMAN.index(one) + 1 for one in romans if one in _ROMAN), None)
    long = next((one for one in numbers if len(one) == 4), None)
    if long and numbers[0] == long and len(numbers) == 3:  # 1881-03-04
        numbers.reverse()
    short = [one for one in numbers if one != long]
    if month:
        order = ["year"] if len(short) == 1 and (_number(short[0]) or 0) > 31 else ["day", "year"]
    elif len(short) == 1:
        order = [part if part in ("day", "month") else "month" if long else part or "year"]
    else:
        order = ["month", "year"] if len(short) == 2 and (_number(short[1]) or 0) > 31 else ["day", "month", "year"]
    said = dict(zip(order, short, strict=False))
    written_year = long or said.get("year", "")
    year = _number(written_year) if len(written_year) in (2, 4) else None
    year = year if year is not None and (year < 100 or year in _YEARS) else None
    day, month = _number(said.get("day", "")), month or _number(said.get("month", ""))
    if any(len(one) > 2 and one.isdecimal() for one in short):  # Run together, as in 14/185.
        return Written(is_year_unreadable=True) if not long else Written(year=year)
    return Written(_within(day, 31), _within(month, 12), year, bool(written_year) and year is None)


def nearest(short_year: int, first: int, last: int) -> int | None:
    """The year that ends so and lies nearest to a period, unless the period holds several."""
    years = [year for year in range(short_year + 1000, 2100, 100) if first <= year <= last]
    if years:
        return years[0] if len(years) == 1 else None
    return min(range(short_year + 1000, 2100, 100), key=lambda year: max(first - year, year - last))


def latest(short_year: int, last: int) -> int:
    return last - (last - short_year) % 100


def as_day(year: int | None, month: int | None, day: int | None) -> Day:
    """A day that its month does not have is dropped."""
    is_real = month and day and day <= monthrange(year or 2000, month)[1]
    return Day(year or 0, month or 0, day if day and is_real else 0)


def _number(piece: str) -> int | None:
    return int(piece) if piece.isdecimal() and len(piece) <= 4 else None


def _within(number: int | None, most: int) -> int | None:
    return number if number and number <= most else None
