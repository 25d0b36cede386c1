"""Finds stretches of text shaped like a birth date and its secret part, and works out their check digits."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from indexer.masking import checks

_LOOK_ALIKES = {"0": "OoØøQDÖöU", "1": "lIi|!Lı][", "2": "Zz", "4": "A", "5": "Ss$§", "6": "Gb", "7": "T?", "8": "B&"}
_LOOK_ALIKES["9"] = "gq"
_AS_DIGITS = str.maketrans({letter: digit for digit, letters in _LOOK_ALIKES.items() for letter in letters})
DIGIT = f"[0-9{re.escape(''.join(_LOOK_ALIKES.values()))}]"
DASHES = re.escape("-‐‑‒–—−\xad¬⸗=~")
_MARK = rf"[{DASHES}\s.,:;/'’‘`´·_]"
_MONTHS = "jan tam,feb hel,mar maa,apr huh,mai maj may tou,jun kes,jul hei,aug elo,sep syy,okt oct lok,nov,des dec jou"
_MONTHS_BY_START = {start: month for month, names in enumerate(_MONTHS.split(","), 1) for start in names.split()}

# Not letters alone, or "april" and "oktober" would hold a year.
_YEAR = rf"(?=.?[0-9])((?:[1lI][89]|2[0O]){DIGIT}{{2}}|{DIGIT}{{2}})(?![0-9])"
_NUMERIC_DATE = re.compile(rf"({DIGIT}{{1,2}}){_MARK}{{1,3}}({DIGIT}{{1,2}}){_MARK}{{1,3}}{_YEAR}")
_WRITTEN_DATE = re.compile(
    rf"({DIGIT}{{1,2}})(?:de|te|:e)?{_MARK}{{0,3}}([^\W\d_][\w|!]{{2,11}}?){_MARK}{{0,3}}{_YEAR}"
)
_ISO_DATE = re.compile(rf"(?:19|20)([0-9]{{2}})[{DASHES}./]([0-9]{{2}})[{DASHES}./]([0-9]{{2}})(?![0-9])")
_SIX, _FIVE, _FOUR = (re.compile(rf"{DIGIT}(?:{_MARK}{{0,2}}{DIGIT}){{{count - 1}}}") for count in (6, 5, 4))
_UNBROKEN = {count: re.compile(rf"{DIGIT}{{{count}}}") for count in (5, 6, 7, 8)}
_GAP = re.compile(rf"(?:{_MARK}|[+*(«»\"“”]|[|!\]\[lI](?=\s)|(?<=\s)[|\[](?={DIGIT}{{5}})){{0,5}}")
_FINNISH_END = re.compile(rf"\s?[{DASHES}+A-FU-Y]?[{DASHES}]?\s?({DIGIT}{{3}} ?[0-9A-Za-z])(?![^\W_])")
_ANY_DATE = "|".join(one.pattern for one in (_NUMERIC_DATE, _ISO_DATE, _WRITTEN_DATE, _SIX, *_UNBROKEN.values()))
# The second line only spares work: most dates have nothing like a secret part after them.
_START = re.compile(
    rf"(?<![0-9])(?={DIGIT}{{0,3}}{_MARK}?[0-9])"
    rf"(?:{_ANY_DATE})(?:{_GAP.pattern}{_FOUR.pattern}|{_FINNISH_END.pattern})"
)
_MOST_BEFORE_A_DIGIT = 4
_PLAIN_DIGITS = re.compile("[0-9][0-9]*")  # `re` skips to the first character of this, but not of "[0-9]+".
_BROKEN_UP = re.compile(r"[.,:;/]\s|\s[.,:;/]")
_GOES_ON = re.compile(r"[0-9]|[^\W\d_]{2}")
_GROUP = re.compile(f"{DIGIT}+")


class Form(Enum):
    """How the date is written."""

    COMPACT = auto()  # 120550
    DATED = auto()  # 12.05.50, 12/5-1950 or 12. mai 1950
    SCATTERED = auto()  # 1 2055 0
    GARBLED = auto()  # Five or seven digits, or a month that cannot be read.


class Candidate(NamedTuple):
    start: int
    secret: tuple[int, int]
    date: str
    """Six digits in the order written, unless garbled."""
    form: Form
    gap: str
    groups: tuple[str, ...]
    """The secret digits, as they are spaced."""
    kind: str | None
    """None where the date is impossible."""
    passes: bool


class _Date(NamedTuple):
    end: int
    digits: str
    form: Form
    is_year_first: bool = False


def find(text: str) -> Iterator[Candidate]:
    for start in _starts(text):
        for date in _dates(text, start):
            yield from _with_secret(text, start, date)


def digits_of(text: str) -> str:
    return text if text.isascii() and text.isdigit() else "".join(_GROUP.findall(text)).translate(_AS_DIGITS)


def end_of_date(text: str, start: int) -> int | None:
    """Where a possible date that is written in parts ends."""
    ends = (date.end for date in _dates(text, start) if date.form is Form.DATED and _is_possible(date))
    return next(ends, None)


def _starts(text: str) -> Iterator[int]:
    end = 0
    for digits in _PLAIN_DIGITS.finditer(text):
        for start in range(max(digits.start() - _MOST_BEFORE_A_DIGIT, end), digits.start() + 1):
            if _START.match(text, start):
                yield start
        end = digits.end()


def _is_possible(date: _Date) -> bool:
    return bool(checks.swedish_kind(date.digits) if date.is_year_first else checks.norwegian_kind(date.digits))


def _dates(text: str, start: int) -> Iterator[_Date]:
    if dated := _NUMERIC_DATE.match(text, start):
        day, month, year = map(digits_of, dated.groups())
        yield _Date(dated.end(), day.zfill(2) + month.zfill(2) + year[-2:], Form.DATED)
    elif iso := _ISO_DATE.match(text, start):
        yield _Date(iso.end(), "".join(iso.groups()), Form.DATED, is_year_first=True)
        yield _Date(iso.end(), "".join(iso.groups()[::-1]), Form.DATED)
    elif written := _WRITTEN_DATE.match(text, start):
        name = written[2].lower()
        number = 11 if name.startswith("marras") else _MONTHS_BY_START.get(name[:3], 0)
        digits = f"{digits_of(written[1]):0>2}{number:02}{digits_of(written[3])[-2:]}"
        yield _Date(written.end(), digits, Form.DATED if number else Form.GARBLED)
    if (six := _SIX.match(text, start)) and not (dated and dated.end() == six.end()) and _is_mostly_digits(six[0]):
        yield _Date(six.end(), digits_of(six[0]), Form.COMPACT if len(six[0]) == 6 else Form.SCATTERED)
    for count in (5, 7, 8):
        if not (run := _UNBROKEN[count].match(text, start)) or not _is_mostly_digits(run[0]):
            break
        digits = digits_of(run[0])
        if count < 8:
            if not text[run.end() : run.end() + 1].isalnum():
                yield _Date(run.end(), digits, Form.GARBLED)
            continue
        if digits[:2] in ("18", "19", "20"):
            yield _Date(run.end(), digits[2:], Form.COMPACT, is_year_first=True)
        if digits[4:6] in ("18", "19", "20") and not text[run.end() : run.end() + 1].isalnum():
            yield _Date(run.end(), digits[:4] + digits[6:], Form.DATED)


def _with_secret(text: str, start: int, date: _Date) -> Iterator[Candidate]:
    after_gap = gap.end() if (gap := _GAP.match(text, date.end)) else date.end
    for pattern in (_FIVE, _FOUR, _UNBROKEN[6]):
        if (secret := pattern.match(text, after_gap)) and _is_whole(secret):
            groups = tuple(map(digits_of, _GROUP.findall(secret[0])))
            between = text[date.end : after_gap]
            kind, passes = _identify(date, between, "".join(groups))
            yield Candidate(start, secret.span(), date.digits, date.form, between, groups, kind, passes)
    if date.form is not Form.GARBLED and (end := _FINNISH_END.match(text, date.end)) and _is_mostly_digits(end[1]):
        between, serial, check = text[date.end : end.start(1)], digits_of(end[1][:3]), end[1][-1]
        passes = checks.finnish_check(date.digits + serial) in (check.upper(), digits_of(check))
        is_marked = (
            check.isupper()
            or (check.isalpha() and between == "-" and not digits_of(check))
            or between.strip().isalpha()
        )
        if (between.strip() and checks.is_day_first(date.digits) and (passes or is_marked)) or (passes and is_marked):
            yield Candidate(
                start, end.span(1), date.digits, date.form, between, (serial + check,), checks.FINNISH, passes
            )


def _is_whole(secret: re.Match[str]) -> bool:
    """Not the start of something longer, unless that is a word stuck to its last digit."""
    after = _GOES_ON.match(secret.string, secret.end())
    is_cut = after is not None and (after[0].isdigit() or not secret[0][-1].isdigit())
    if is_cut or _BROKEN_UP.search(secret[0]) or not _is_mostly_digits(secret[0]):
        return False
    return any(map(str.isdigit, _GROUP.findall(secret[0])[-1]))  # Else it ends in a word.


def _is_mostly_digits(text: str) -> bool:
    plain = sum(map(str.isdigit, text))
    return plain >= 2 and (2 * plain >= len(text) - 1 or 2 * plain >= len(digits_of(text)) - 1)


def _identify(date: _Date, gap: str, secret: str) -> tuple[str | None, bool]:
    number = date.digits + secret
    if date.form is Form.GARBLED:
        return None, False
    if len(secret) > 4:
        kind = None if date.is_year_first else checks.norwegian_kind(date.digits)
        return kind, kind is not None and len(secret) == 5 and checks.passes_norwegian(number)
    swedish = checks.swedish_kind(date.digits)
    if swedish and checks.passes_swedish(number):
        return swedish, True
    if not date.is_year_first and "+" not in gap and checks.is_day_first(date.digits):
        return checks.DANISH, checks.passes_danish(number)
    return swedish, False
