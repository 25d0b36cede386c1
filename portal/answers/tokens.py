"""Reads a text as words, and gives a number or a part of a date one value however it is written."""

import re
from typing import NamedTuple

from portal.answers import numerals
from search import folding

_TOKEN = re.compile(
    r"(?P<number>\d{1,3}(?:[., \xa0]\d{3})+(?!\d)|\d+(?:[.,]\d\d?(?![\d.]\d|\d))?|[¼-¾⅐-⅞])"
    r"(?:te|de|die|dje|den|ste|st|nd|rd|th|:e|:de)?(?![^\W_])"
    r"|(?P<glued>\d+)|(?P<word>[^\W\d_]+)"
)
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_DATES = (
    re.compile(rf"\b(?P<day>[0-3]?\d)[./-]{_MONTH}[./ -]{{1,2}}(?P<year>[12]\d{{3}})\b"),
    re.compile(rf"\b(?P<year>[12]\d{{3}})-{_MONTH}-(?P<day>[0-3]\d)\b"),
)
_AND = ("og", "och", "and")


class Token(NamedTuple):
    written: str
    form: str
    value: str
    """Of a number, a month or a weekday."""
    gap: str
    """What stands between it and the one before."""

    @property
    def is_month(self) -> bool:
        return self.value.startswith("month")

    @property
    def is_year(self) -> bool:
        return len(self.written) == 4 and self.written.isdecimal()

    @property
    def may_open_a_sentence(self) -> bool:
        return bool(re.search("[.!?:]", self.gap))


def read(text: str, *, is_english: bool = False, is_cited: bool = False) -> list[Token]:
    tokens, end, text = list[Token](), 0, folding.typed(text)
    for date in _DATES:
        text = date.sub(lambda one: f"{one['day']} {numerals.MONTH_NAMES[int(one['month']) - 1]} {one['year']}", text)
    for found in _TOKEN.finditer(text):
        form = folding.exact(found[0])
        if digits := found["number"] or found["glued"]:
            value = re.sub(r"[., \xa0](?=\d{3})", "", digits).replace(",", ".").lstrip("0") or "0"
        elif is_english and (found[0] in numerals.ENGLISH_WORDS or found[0] in ("To", "Fire")):
            value = ""
        else:
            value = _value(form) or numerals.ARTICLES.get(form, "") * is_cited
        _add(tokens, Token(found[0], form, value, text[end : found.start()] if tokens else "."))
        end = found.end()
    return [_as_a_day(token, tokens[max(n - 1, 0) : n + 3]) for n, token in enumerate(tokens)]


def _value(form: str) -> str:
    if known := numerals.NUMBERS.get(form) or numerals.MONTHS.get(form) or numerals.WEEKDAYS.get(form):
        return known
    modern = numerals.ENDING.sub("", form.replace("aa", "å").replace("w", "v"))
    if modern in numerals.NORDIC or not numerals.COMPOUND.fullmatch(modern):
        return numerals.NORDIC.get(modern, "")
    total, *others = [(numerals.NORDIC.get(part, "1"), bool(by)) for by, part in numerals.PART.findall(modern)]
    for value, after_and in others:
        total = _joined(total[0], value, after_and=after_and), False
    return total[0] or modern


def _add(tokens: list[Token], token: Token) -> None:
    """The words of one number become one token, or "tre og tyve" would bear out both 3 and 20."""
    after_and = len(tokens) > 1 and tokens[-1].form in _AND
    own = [*tokens[-1 - after_and :], token]
    if len(own) > 1 and token.written.isalpha() and all(one.gap in (" ", "-") for one in own[1:]):
        may_join = own[0].written[0].isalpha() or (token.value.endswith("00") and not own[0].is_year)
        if may_join and (value := _joined(own[0].value, token.value, after_and=after_and)):
            written = own[0].written + "".join(one.gap + one.written for one in own[1:])
            tokens[-1 - after_and :] = [Token(written, written.lower(), value, own[0].gap)]
            return
    tokens.append(token)


def _joined(first: str, second: str, *, after_and: bool) -> str:
    """Empty, if they are two numbers."""
    if not (first.isdecimal() and second.isdecimal() and len(first) < 12):
        return ""
    whole, part = int(first), int(second)
    if part in (100, 1000, 10**6):
        low = whole % max(part, 1000)
        return str(whole - low + low * part) if 0 < low < part and not after_and else ""
    has_room = whole % 100 == 0 if part >= 10 else whole % 10 == 0 and whole % 100 != 10
    is_turned_round = after_and and 0 < whole % 100 < 10 and part in range(20, 100, 10)
    return str(whole + part) if (whole >= 20 and part < 100 and has_room) or is_turned_round else ""


def _as_a_day(token: Token, around: list[Token]) -> Token:
    is_day = token.form in numerals.DAYS and any(one.is_month for one in around)
    return token._replace(value=numerals.DAYS[token.form]) if is_day else token
