"""Parses what a reader typed into a small tree that knows no search engine."""

import re
from dataclasses import dataclass
from itertools import chain

from django.utils.functional import cached_property

from search import folding

LONGEST_QUERY = 1000
MOST_WORDS = 32

_QUOTES = '"“”„‟«»″'
_PIECE = re.compile(f"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|([^\\s{_QUOTES}]+)")
_OPERATOR = re.compile(r"\w\*|\*[^\W\d]|\s-[^\W\d]")


class QueryError(Exception):
    """A search that cannot be run, explained for the reader."""


Phrase = tuple[tuple[str, ...], ...]
"""Positions that follow each other, each with the forms that may stand there, the typed one first."""


@dataclass(frozen=True)
class Query:
    terms: tuple[tuple[Phrase, ...], ...]
    """A page must have every term, and any one of a term's phrases will do."""

    @cached_property
    def phrases(self) -> list[Phrase]:
        return list(dict.fromkeys(chain.from_iterable(self.terms)))

    @property
    def forms(self) -> set[str]:
        return {form for phrase in self.phrases for forms in phrase for form in forms}


def parse(text: str, *, exact: bool = False) -> Query:
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"That search is too long. Use at most {LONGEST_QUERY:,} characters.")
    if sum(map(text.count, _QUOTES)) % 2:
        raise QueryError('A quotation mark is missing. Put one at each end of a phrase: "Ole Olsen".')
    if _OPERATOR.search(_PIECE.sub(lambda piece: piece[2] or "", text)):
        raise QueryError("* and a minus before a word have no meaning here. Type whole words that must all be there.")
    pieces = [[folding.cut(word) for word in (phrase or word).split()] for phrase, word in _PIECE.findall(text)]
    count = sum(len(parts) for words in pieces for parts in words)
    if not count:
        raise QueryError("Type a word or a number to search for. Punctuation alone cannot be found.")
    if count > MOST_WORDS:
        raise QueryError(f"That search has {count} words. Use at most {MOST_WORDS}.")
    return Query(tuple(dict.fromkeys(_term(words, exact) for words in pieces if any(words))))


def _term(words: list[list[str]], exact: bool) -> tuple[Phrase, ...]:
    readings = [words]
    for number, parts in enumerate(words):
        # "well-known" broken at its own hyphen is indexed as one word.
        if len(parts) > 1 and all(map(str.isalpha, parts)):
            readings.append([*words[:number], [folding.exact("".join(parts))], *words[number + 1 :]])
    return tuple(tuple(_forms(part, exact) for parts in reading for part in parts) for reading in readings)


def _forms(part: str, exact: bool) -> tuple[str, ...]:
    """Accents that are typed must be there; those left out are forgiven."""
    if exact or part.isdigit() or folding.unmarked(part) != part:
        return (part,)
    return part, folding.UNMARKED + part
