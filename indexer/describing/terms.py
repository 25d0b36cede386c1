"""Access as people write it: "staff", "group Forskere until 2050-01-01", and for pages "3-7, 12: members"."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import NamedTuple

from indexer.describing.words import by_synonym, plain
from indexer.limits import Refusal

_AUDIENCES = {
    "public": "open all everyone offentlig apen aben oppen fri alle alla julkinen",
    "members": "member medlemmer medlem medlemmar innlogget innloggede inloggad inloggade jasenet",
    "group": "gruppe grupp ryhma",
    "staff": "ansatte tilsette personale personal medarbejdere henkilokunta",
}
_TERMS = re.compile(
    r"(?P<audience>\w+)[\s:]*(?P<group>.*?)(?:[\s,]*\b(?:until|opens|til|till|inntil|indtil)\s+(?P<opens>\d.*))?", re.I
)
_RANGES = re.compile(r"(?P<pages>\d[\d\s,–—-]*):?\s*(?P<terms>\D.*)?")
_RANGE = re.compile(r"(\d{1,9})(?:\s*[–—-]\s*(\d{1,9}))?")
_DAYS = (r"(?P<y>\d{4})-(?P<m>\d\d?)-(?P<d>\d\d?)", r"(?P<d>\d\d?)\.\s?(?P<m>\d\d?)\.\s?(?P<y>\d{4})")
_LONGEST_GROUP = 150
_LAST_DAY = date(9999, 12, 30)  # The one after it marks pages that are being loaded.
NO_RANGES = "none"


class Terms(NamedTuple):
    audience: str
    group: str = ""
    opens: date | None = None

    def __str__(self) -> str:
        return f"{self.audience} {self.group}".strip() + (f" until {self.opens}" if self.opens else "")


class Range(NamedTuple):
    first: int
    last: int
    terms: Terms


def parse(text: str) -> Terms:
    found = _TERMS.fullmatch(text)
    audience = found and by_synonym(_AUDIENCES).get(plain(found["audience"]))
    if not found or not audience or bool(found["group"]) != (audience == "group"):
        raise Refusal(f"the access “{text}” is not one of public, members, staff, or group and a group's name")
    if len(found["group"]) > _LONGEST_GROUP or ";" in found["group"]:
        raise Refusal(f"a group's name may have no semicolon, and at most {_LONGEST_GROUP} characters")
    if found["opens"] and audience == "public":
        raise Refusal("what is public cannot open later; say who may see it until then")
    return Terms(audience, found["group"], day(found["opens"]) if found["opens"] else None)


def day(text: str) -> date:
    """A year alone could mean its start or its end, and 01/02 either month."""
    for found in filter(None, (re.fullmatch(pattern, text) for pattern in _DAYS)):
        try:
            return min(date(int(found["y"]), int(found["m"]), int(found["d"])), _LAST_DAY)
        except ValueError as error:
            raise Refusal(f"“{text}” is not a day in the calendar") from error
    raise Refusal(f"“{text}” is not the day on which it opens; write it as 2050-01-31 or 31.01.2050")


def strictest(texts: Iterable[str]) -> str:
    """Terms that let in no one whom any of these would keep out."""
    closed = [terms for terms in map(parse, texts) if terms.audience != "public"]
    if not closed:
        return "public"
    days = [terms.opens for terms in closed if terms.opens]
    audience, group = closed[0][:2] if len({terms[:2] for terms in closed}) == 1 else ("staff", "")
    return str(Terms(audience, group, max(days) if len(days) == len(closed) else None))


def parse_ranges(text: str) -> list[Range]:
    """Pages for which no one is named are for staff."""
    ranges = []
    for part in () if text.lower() == NO_RANGES else filter(None, map(str.strip, text.split(";"))):
        found = _RANGES.fullmatch(part)
        spans = [_RANGE.fullmatch(one.strip()) for one in found["pages"].split(",")] if found else []
        if not found or not all(spans):
            raise Refusal(f"“{part}” does not name pages; write them as 3-7, 12: staff; 20: members")
        terms = parse(found["terms"] or "staff")
        if terms.audience == "public":
            raise Refusal(f"“{part}”: pages cannot be more open than their source; name those that are closed")
        ranges += [Range(int(one[1]), int(one[2] or one[1]), terms) for one in spans if one]
    ranges.sort(key=lambda one: one.first)
    for before, one in zip([None, *ranges], ranges, strict=False):
        if not 0 < one.first <= one.last:
            raise Refusal(f"pages count from 1, and a range runs upwards; {one.first}-{one.last} does not")
        if before and one.first <= before.last:
            raise Refusal(f"page {one.first} is named twice")
    return ranges


def written_ranges(ranges: Iterable[Range]) -> str:
    return "; ".join(
        ", ".join(f"{one.first}-{one.last}" if one.last > one.first else str(one.first) for one in own) + f": {terms}"
        for terms, own in groupby(ranges, lambda one: one.terms)
    )
