"""Rows that are no one: column headings, sums, and headings with a year or a month. The lists are model-written."""

import re
from collections.abc import Iterable

from indexer.registers import days, dittos
from indexer.registers.grids import Grid, Slot
from search import folding

_NAME = re.compile(
    r"\b(?:(?:for|etter|efter|til+|slegts|familie|doebe)?na[vm]n(?:e|et|en)?|(?:etu|suku)?nim(?:i|et))\b"
)
_FOREIGN_NAME = re.compile(r"(?:sur|vor|zu|given)?names?|nomen|nomina")
_SUM = re.compile(
    r"s[ao]|sma|sum(?:m?a|m?arum)?|tr(?:ans)?p(?:ort?|t)?|latus|yht(?:eensa)?|siirto|ialt|tilsammen|total|overfort"
)
_BESIDE_A_YEAR = {"ar", "aar", "aret", "aaret", "anno", "ao", "a", "vuonna", "vuosi", "v", "year", "jahr"}
_MONTHS_THAT_ARE_NAMES = {"august", "jan", "julius", "julia", "maj"}
_YEAR = re.compile(r"(?<![\d/])(?:1\d|20)\d\d(?![\d/])")


def of_row(slots: list[Slot], names: list[str], labels: list[str]) -> tuple[int | None, int | None] | None:
    """None unless the row is a heading; else the year and the month that it gives, if any.

    `names` is what stands in the columns for names, and `labels` what staff call those.
    """
    if not slots or any(heads_names(name, labels) for name in names):
        return None, None
    name, text = " ".join(names), " ".join(slot.text for slot in slots)
    is_banner = len(slots) == 1 and slots[0].columns > 2
    may_be_someone = name == text and not is_banner and _letters(name) in _MONTHS_THAT_ARE_NAMES
    if (time := time_in(text)) and (time[0] or not may_be_someone):
        return time
    year = year_in_title(slots[0].text)
    if is_banner or is_sum(name) or is_sum(text) or (name == text and year and _ends_in(name, year)):
        return year, None
    is_bare_sum = is_no_name(name) and not any(char.isalpha() or char == "/" for char in text)
    return (None, None) if is_bare_sum else None


def _ends_in(title: str, year: int) -> bool:
    """ "Utflyttede 1882" is a heading, but "Ole Hansen f. 1882" is someone."""
    return (
        title.rstrip(".:").endswith(str(year))
        and sum(word[0].isupper() for word in title.split()) < 2
        and "." not in title[:-1]
    )


def is_sum(text: str) -> bool:
    """A word may be cut by the rule between two cells."""
    return bool(_SUM.fullmatch(_letters(text)))


def has_only_sums(grid: Grid) -> bool:
    """The facing page of a short list often has just those."""
    return all(is_sum("".join(slot.text for _, slot in sorted(row.items()))) for row in grid.values())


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
