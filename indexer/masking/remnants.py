"""Finds the secret digits where a label says that a number stands, but no date with a secret part can be made out."""

import re

from indexer.masking import candidates, checks
from indexer.masking.candidates import DASHES, DIGIT
from indexer.masking.weighing import UNIT

_WORDS = re.compile(r"[^\s\0█]{1,20}(?: [^\s\0█]{0,2}[0-9][^\s\0█]{0,12}){0,4}")
_SHORT = re.compile(
    rf"(?:{DIGIT}{{3}}[ {DASHES}.]?{DIGIT}{{2}}|{DIGIT}{{2}} {DIGIT}{{3}}|[0-9](?: [0-9]){{4}}|{DIGIT}{{3}}[0-9A-Z]"
    rf"|[0-9][^\s\0█.,/]{{3}}[0-9]|{DIGIT}{{6}})(?![0-9]|[.,/-][0-9])"
)
_ALREADY_HIDDEN = re.compile(r"[^█\0a-z]{0,15}█")
_ORGANISATION = re.compile(r"[89]\d\d ?\d{3} ?\d{3}(?!\d)")
_SIGN = re.compile(rf"[^\W_]|{DIGIT}")


def secret_at(text: str, start: int) -> tuple[int, int] | None:
    words = _WORDS.match(text, start)
    if not words or _ALREADY_HIDDEN.match(text, start) or _ORGANISATION.match(text, start):
        return None
    if sum(map(str.isdigit, words[0])) < 3 or candidates.end_of_date(text, start):
        return None
    signs = [start + sign.start() for sign in _SIGN.finditer(words[0])]
    if 9 <= len(signs) <= 14 and sum(map(str.isdigit, words[0])) >= 7 and not UNIT.match(text, signs[-1] + 1):
        return signs[min(6, len(signs) - 5)], signs[-1] + 1
    short = _SHORT.match(text, start)
    if not short or UNIT.match(text, short.end()):
        return None
    digits = candidates.digits_of(short[0])
    if len(digits) == 6 and (checks.norwegian_kind(digits) or checks.swedish_kind(digits)):
        return None
    return short.span()
