"""Finds where on a page a query matches, by position in the page's stored tokens."""

from typing import NamedTuple

from search.postings import PARTS, Postings
from search.query import Phrase, Query


class Match(NamedTuple):
    """From one part of a word to a part of the same or a later word."""

    first_word: int
    first_part: int
    last_word: int
    last_part: int


class Matches(NamedTuple):
    total: int
    first: list[Match]


def find(query: Query, tokens: bytes, limit: int | None = None) -> Matches:
    """A page's matches in reading order."""
    page = Postings(tokens)
    spans = _outermost([span for phrase in query.phrases for span in _find_phrase(phrase, page)])
    return Matches(len(spans), [Match(*divmod(start, PARTS), *divmod(end, PARTS)) for start, end in spans[:limit]])


def _find_phrase(phrase: Phrase, page: Postings) -> list[tuple[int, int]]:
    found = page.of(phrase[0])
    for forms in phrase[1:]:
        ends = {position: end for position, _, end in page.of(forms)}
        found = [(position + 1, start, ends[position + 1]) for position, start, _ in found if position + 1 in ends]
    return [(start, end) for _, start, end in found]


def _outermost(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sorts matches, and drops each that lies inside another."""
    kept, reach = [], -1
    for start, end in dict(sorted(spans)).items():
        if end > reach:
            kept.append((start, reach := end))
    return kept
