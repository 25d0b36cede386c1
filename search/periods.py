"""Reads dates and periods as people write them."""

import re
from datetime import date
from typing import NamedTuple

_ABOUT_YEARS = 5
_YEAR = r"(?<!\d)(1\d{3}|20\d{2}|[5-9]\d{2}(?=\s*(?:$|[-–—/]\s*\d{3})))(?!\d)"
_DASH = r"\s*(?:[-‐‑–—−/]+|til|till|to)\s*"
_ABOUT = re.compile(r"\b(?:ca?|cirka|circa|omk|omkr|omkring|rundt|um|about|around)\b|\bca(?=\d)|[~?]", re.I)
_ISO_DAY = re.compile(r"(?<!\d)(\d{4})(?:([-./])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?:[T ]\d\d:[\d:.+Z-]*)?(?![\d.]\d)")
_WRITTEN_DAY = re.compile(r"(?<!\d)(\d\d?)\s*[./-]\s*(\d\d?)\s*[./ -]\s*(\d{4})(?!\d)")
_SHORT_RANGE = re.compile(rf"(?<!\d)(\d{{4}})(?:{_DASH}|-? og |-? och )(\d\d?)(?!\d|\.\s*\w)")
_ERA = re.compile(r"(?<!\d)(\d{3}0)\s*[-'’]?\s*(?:tal\w*|år[ae]\w*|erne|erna|lu[kv]u\w*|s)\b", re.I)
_OPEN_END = re.compile(r"\b(?:før|före|inden|innan|before|etter|efter|after|ff)\b|^\s*[-–—]|[-–—]\s*\??$", re.I)
_ONE_END = re.compile(r"^(?:fra|från|from|siden|sedan|til|till|to|inntil|indtil|until)\b", re.I)


class PeriodError(ValueError):
    pass


class Period(NamedTuple):
    text: str
    year_from: int
    year_to: int


def parse(text: str) -> Period:
    """ "1883-1891", "1883–91", "ca. 1800", "12.03.1795", "1795-03-12", "3. mai 1814", "1880-årene"."""
    text = " ".join(text.split())
    if _OPEN_END.search(text) or (_ONE_END.search(text) and len(re.findall(r"\d+", text)) < 2):
        raise PeriodError(f"the period “{text}” has an open end; give both years, as in 1883-1891")
    plain = _ISO_DAY.sub(lambda day: _year_of(text, day[1], day[3] or day[5], day[4] or day[6]), text)
    plain = _WRITTEN_DAY.sub(lambda day: _year_of(text, day[3], day[2], day[1]), plain)
    plain = _SHORT_RANGE.sub(_lengthened, plain)
    plain = _ERA.sub(lambda era: f"{era[1]} {int(era[1]) + (9 if int(era[1]) % 100 else 99)}", plain)
    years = [int(year) for year in re.findall(_YEAR, plain)]
    if not years:
        raise PeriodError(f"“{text}” has no year in it; write a period as 1883-1891, ca. 1800 or 12.03.1795")
    if re.search(r"\d{3}", re.sub(_YEAR, "", plain)):
        raise PeriodError(f"“{text}” has a number that is neither a year nor a day")
    if years[0] > years[-1] and "," not in text:
        raise PeriodError(f"the period “{text}” ends before it begins")
    margin = _ABOUT_YEARS if _ABOUT.search(text) else 0
    return Period(re.sub(r"^(\d{4}) ?- ?(\d{4})$", r"\1–\2", text), min(years) - margin, max(years) + margin)


def _year_of(text: str, year: str, month: str, day: str) -> str:
    for month_number, day_number in ((month, day), (day, month)):  # Either order gives the same year.
        try:
            return f" {date(int(year), int(month_number) or 1, int(day_number) or 1).year} "
        except ValueError:
            continue
    raise PeriodError(f"“{text}” is not a day in the calendar")


def _lengthened(short: re.Match[str]) -> str:
    start, end = int(short[1]), int(short[1][: -len(short[2])] + short[2])
    is_month = "-" in short[0] and 1 <= int(short[2]) <= 12
    if end > start:  # "1805-07" may be July, but the wider reading hides the source from no one.
        return f"{start} {end}"
    if is_month:
        return str(start)
    return f"{start} {end + 10 ** len(short[2])}" if start % 100 >= 90 else f"{start} {end}"
