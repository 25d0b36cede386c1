"""Finds secret digits by their label alone, where they have no date or too much is misread to make one out."""

import re
from collections.abc import Iterator

from indexer.masking import candidates, checks
from indexer.masking.candidates import DASHES, DIGIT
from indexer.masking.context import Context
from indexer.masking.labels import Cue
from indexer.masking.passages import Passages
from indexer.masking.weighing import UNIT

_SIGN = r"[^\s\0█]"
_FIRST, _LAST = rf"(?:{DIGIT}|\w)", r"[^\W_]"
_GARBLED = re.compile(
    rf"(?![0-9]{{6}}\n)(?:{_SIGN}{{5,10}}[ \n]|(?:{_SIGN}{{2,3}} ){{3}}|{_SIGN}{{6,9}}?)"
    rf"({_FIRST}[^\s\0█.,]{{3}}{_LAST})(?!{_LAST})"
)
_SHORT = re.compile(
    rf"(?:{DIGIT}{{3}}[ \n{DASHES}.]{{0,2}}{DIGIT}{{2}}|{DIGIT}{{2}}[ \n]{DIGIT}{{3}}|[0-9](?: [0-9]){{4}}"
    rf"|[0-9]{{4}} [0-9]\b|[0-9] [0-9]{{4}}|{_LAST}[^\s\0█.,/]{{3}}{_LAST}\b|{DIGIT}{{3}}[0-9A-Z]|{DIGIT}{{6}})"
    r"(?![0-9]|[.,/-][0-9])"
)
_ALREADY_HIDDEN = re.compile(r"\S{0,10}█|(?=(?:\d\W{0,3}){6}|\w{6}).{5,12}\W{0,5}█")
_ORGANISATION = re.compile(r"[89]\d\d ?\d{3} ?\d{3}(?!\d)")
_HOLDING = re.compile(r"(?:\bbr?\W{0,2}nr|bruksnr|bruksnummer)\W{0,3}\d{1,4}\W{0,3}$", re.IGNORECASE)
_AFTER_MISREAD_LABEL = re.compile(
    rf"\W{{1,3}}(?:[^\s\0█]{{1,12}}[.:,]\s|(?!f[oö]r |fr[aå]|på|pant|pris)[fp]\w{{1,12}}\s){{1,2}}({DIGIT}{{5}})(?!\w)"
)
_SIX_DIGITS = re.compile(r"[0-9](?<![\w.,/-].)[0-9]{5}(?![0-9])")  # With a digit first, `re` skips to it.
_BLOTTED = re.compile(rf"[ {DASHES}]{{0,3}}([^\s\0█.,/()|{DASHES}]{{3,6}})(?![^\s\0.,;)])(?![.,/][0-9])")


def find(passages: Passages, context: Context) -> Iterator[tuple[int, int, Cue | None]]:
    """Where each begins and ends, and what it stands beside."""
    yield from ((*secret, Cue.IDENTITY) for secret in _labelled(passages, context))
    yield from ((*secret, cue) for secret, cue in _blotted(passages.text, context))
    yield from ((*secret, Cue.BIRTH) for secret in _after_birth_dates(passages.text, context))


def _labelled(passages: Passages, context: Context) -> Iterator[tuple[int, int]]:
    text = passages.text
    for start, label in context.inline.items():
        if label.cue is Cue.IDENTITY and (secret := _secret_at(text, start)):
            # After "bnr. 3", "fnr. 1234" is the number of a leased plot.
            is_plot = secret[1] - start < 5 and _HOLDING.search(text[max(label.start - 24, 0) : label.start])
            if not is_plot:
                yield secret
    for word, cue in context.columns.items():
        start = passages.starts[word + 1] - 1 - len(passages.words[word].lstrip("|[(‘'\"_-—."))
        if cue is Cue.IDENTITY and not context.before(start) and (secret := _secret_at(text, start)):
            yield secret


def _after_birth_dates(text: str, context: Context) -> Iterator[tuple[int, int]]:
    """In "f. 24/8-72, Fint. 12345", what stands between is a label misread."""
    for start, label in context.inline.items():
        end = candidates.end_of_date(text, start) if label.cue is Cue.BIRTH else None
        match = _AFTER_MISREAD_LABEL.match(text, end) if end else None
        if match and not context.before(match.start(1)) and _digits(match[1]) > 2 and not UNIT.match(text, match.end()):
            yield match.span(1)


def _blotted(text: str, context: Context) -> Iterator[tuple[tuple[int, int], Cue | None]]:
    """A clear date, and after it digits of which one, or after a label more, came out as something else."""
    dates = {match.start(): match.end() for match in _SIX_DIGITS.finditer(text) if checks.is_day_first(match[0])}
    for start, label in context.inline.items():
        if label.cue in (Cue.IDENTITY, Cue.BIRTH) and (end := candidates.end_of_date(text, start)):
            dates[start] = end
    for start, end in dates.items():
        match, cue = _BLOTTED.match(text, end), context.before(start) or context.above(start)
        if not match or cue in (Cue.AMOUNT, Cue.OTHER) or UNIT.match(text, match.end()):
            continue
        if re.fullmatch(r"[0-9]+(?:[a-zæøå]{2,}[0-9]?)?", match[1]):
            continue  # Plain digits are judged elsewhere, and "125kr" or "12te" are not misread.
        if _digits(match[1]) >= 2 if cue in (Cue.IDENTITY, Cue.BIRTH) else (len(match[1]), _digits(match[1])) == (5, 4):
            yield match.span(1), cue


def _secret_at(text: str, start: int) -> tuple[int, int] | None:
    if _ALREADY_HIDDEN.match(text, start) or _ORGANISATION.match(text, start) or candidates.end_of_date(text, start):
        return None
    short = _SHORT.match(text, start)
    whole = (
        None
        if short and len(short[0]) == 5 and short[0].isalnum() and _digits(short[0]) > 2
        else _GARBLED.match(text, start)
    )
    if whole and _digits(whole[0]) > 6 and _digits(whole[1]) > 1 and not UNIT.match(text, whole.end()):
        return whole.span(1)
    if not short or _digits(short[0]) < 3 or UNIT.match(text, short.end()):
        return None
    digits = candidates.digits_of(short[0])
    if len(digits) == 6 and (checks.norwegian_kind(digits) or checks.swedish_kind(digits)):
        return None
    return short.span()


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))
