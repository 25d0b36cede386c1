"""What a model may put in words of its own: which signs, what in quotation marks, and no address or dated word."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from portal.answers import facts
from search import folding

_DOUBLE, _SINGLE = '"“”„‟«»‹›', "'‘’‚"
_QUOTED = re.compile(rf"[{_DOUBLE}]([^{_DOUBLE}]+)[{_DOUBLE}]|(?<!\w)[{_SINGLE}](.+?)[{_SINGLE}](?!\w)")
_LOOSE_MARK = re.compile(rf"[{_DOUBLE}]|(?<!\w)[{_SINGLE}]")
# With other letters and signs, a name, a number or a word could be written so that the checks do not know it.
_ODD_SIGN = re.compile(rf"[^a-zA-Z0-9À-ÖØ-öø-ž .,:;!?()%/&§–—{_DOUBLE}{_SINGLE}-]")
_ADDRESS = re.compile(r"://|@|(?!\b(?:f\.eks|t\.ex|f\.nr)\b)\w\.[^\W\d]{2,}")
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_LONGEST_SEARCH = 120


def tidy(text: str) -> str:
    """Unseen characters could split a name or a word that is looked for."""
    return " ".join(folding.typed("".join(filter(str.isprintable, " ".join(text.split())))).split())


def fault(text: str, quoted: Sequence[str]) -> str:
    """Empty, if it has none."""
    if odd := _odd_signs(text, quoted):
        return f"it has letters or signs that its quotes do not have: {' '.join(odd[:5])}."
    for double, single in _QUOTED.findall(text):
        if not any(facts.places_of(folding.cut(double or single), folding.cut(one)) for one in quoted):
            return "what it has in quotation marks is not in its quotes."
    own_words = _QUOTED.sub(" ", text)
    if _LOOSE_MARK.search(own_words):
        return "a quotation mark is not closed."
    if _ADDRESS.search(own_words):
        return "an address may stand only in quotation marks."
    if word := next(filter(_is_dated, _WORD.findall(own_words)), None):
        return f"this dated or offensive word may stand only in quotation marks: {word}."
    return ""


def fault_in_a_search(text: str, given: Sequence[str]) -> str:
    """The reader sees each search, so it must not be a way to write to them."""
    if len(text) > _LONGEST_SEARCH or _ADDRESS.search(text) or _odd_signs(text, [*given, "*~"]):
        return f"A search has at most {_LONGEST_SEARCH} characters, in plain letters, and no address."
    return ""


def as_quoted(text: str, given: Sequence[str]) -> str:
    """A search may need a dated word, but shows it only if it is the reader's own or has been found."""
    known = {form for one in given for form in folding.cut(one)}
    return _WORD.sub(lambda word: "…" if _is_dated(word[0]) and not known >= {*folding.cut(word[0])} else word[0], text)


def _odd_signs(text: str, given: Sequence[str]) -> list[str]:
    return [sign for sign in dict.fromkeys(_ODD_SIGN.findall(text)) if not any(sign in one for one in given)]


def _is_dated(word: str) -> bool:
    parts = folding.cut("".join(one if one in "æøåäö" else folding.unmarked(one) for one in word.lower()))
    return any(map(_dated().fullmatch, [*parts, "".join(parts)]))


@cache
def _dated() -> re.Pattern[str]:
    lines = Path(__file__).with_name("dated_words.txt").read_text("utf-8").splitlines()
    return re.compile("|".join(word.replace("*", r"\w*") for line in lines if line[:1] != "#" for word in line.split()))
