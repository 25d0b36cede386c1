"""Rows that are no one: column headings, sums, and headings that give a year or a month. The lists are model-written."""

import re
from collections.abc import Iterable

from indexer.registers import days, dittos
from search import folding

_NAME = re.compile(r"\b(?:(?:for|etter|efter|til+|slegts|familie|doebe)?na[vm]n(?:e|et|en)?|(?:etu|suku)?nim(?:i|et))\b")
_FOREIGN_NAME = re.compile(r"(?:sur|vor|zu|given)?names?|nomen|nomina")
_SUM = re.compile(
    r"s[ao]|sma|sum(?:m?a|m?arum)?|tr(?:ans)?p(?:ort?|t)?|latus|yht(?:eensa)?|siirto|ialt|tilsammen|total|overfort"
)
_BESIDE_A_YEAR = {"ar", "aar", "aret", "aaret", "anno", "ao", "a", "vuonna", "vuosi", "v", "year", "jahr"}
_YEAR = re.compile(r"(?<![\d/])(?:1\d|20)\d\d(?![\d/])")


def is_sum(text: str) -> bool:
    """A word may be cut by the rule between two cells."""
    return bool(_SUM.fullmatch(_letters(text)))


def heads_names(text: str, labels: Iterable[str]) -> bool:
    letters = _letters(text)
    is_label = bool(letters) and letters in map(_letters, labels)
    return is_label or bool(_FOREIGN_NAME.fullmatch(letters) or _NAME.search(" ".join(_words(text))))


def time_in(text: str) -> tuple[int | None, int | None] | None:
    """The year and the month, if it says nothing else."""
    years, words = _YEAR.findall(text), _words(_YEAR.sub(" ", text))
    months = [days.month_named(word) for word in words if word not in _BESIDE_A_YEAR]
    if len(years) > 1 or len(months) > 1 or None in months or not (years or months):
        return None
    return int(years[0]) if years else None, months[0] if months else None


def year_in_title(text: str) -> int | None:
    """As in "Innflyttede i året 1882". Longer lines are running text."""
    years = _YEAR.findall(text)
    is_title = len(years) == 1 == len(re.findall(r"\d+", text)) and len(text.split()) <= 8
    return int(years[0]) if is_title else None


def is_no_name(text: str) -> bool:
    """A name that is masked or unreadable is still someone's."""
    return dittos.is_nothing(text) or bool(re.fullmatch(r"[\d\s.,/-]+", text))


def _words(text: str) -> list[str]:
    return list(map(folding.unmarked, folding.cut(text)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, "".join(_words(text))))
