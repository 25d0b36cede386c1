"""Cuts a text into tokens and sentences. Spaces around punctuation make no difference to the tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from search.transcript import MASK

_LETTER = "[\\w\u0300-\u036f\ue000-\uf8ff\u00ad]"
_TOKEN = re.compile(
    rf"{MASK}+|[^\W\d_]{{1,3}}:[a-zåäö]{{1,3}}\b"  # S:t, n:o
    # A lost space is common where lines have been joined: "frökenHallström".
    r"|(?:[^\W\d_][a-zæøåäö]{2,40}|a[fv]|på|hr|[iå](?!P))(?=[A-ZÆØÅÄÖ][a-zæøåäö]{2})"
    rf"|{_LETTER}{{1,60}}(?:[-=⸗¬]{_LETTER}{{1,60}}){{0,4}}|\S"
)
_LINE = re.compile(r"[^\n\r\t\f|]+")
_FULL_SENTENCE = 6
_LONGEST_SENTENCE = 120
_SHORT_LAST_WORDS = re.compile(r"\w{1,4}|[A-ZÆØÅÄÖ]\w{1,6}|\w*[^aeiouyæøåäö\W]{2}(?<!ng|nd|dt|tt|st|rt|kt|rd)|theol")


class Sentence(NamedTuple):
    words: list[str]
    spans: list[tuple[int, int]]


def tokens(text: str) -> Sentence:
    found = list(_TOKEN.finditer(text))
    return Sentence([one[0] for one in found], [one.span() for one in found])


def sentences(text: str) -> Iterator[Sentence]:
    """Where a full stop may be an abbreviation's, two sentences stay one: that costs less than a name cut in two."""
    for line in _LINE.finditer(text):
        words: list[str] = []
        spans: list[tuple[int, int]] = []
        for token in _TOKEN.finditer(text, *line.span()):
            if len(words) >= _FULL_SENTENCE and _has_ended(words, token[0]):
                yield Sentence(words, spans)
                words, spans = [], []
            words.append(token[0])
            spans.append(token.span())
        if words:
            yield Sentence(words, spans)


def _has_ended(words: list[str], following: str) -> bool:
    if words[-1] in ".!?" and not following[0].islower() and following not in '.»"”)':
        if len(words) > _LONGEST_SENTENCE // 3:
            return len(words[-2]) > 2
        return not _SHORT_LAST_WORDS.fullmatch(words[-2])
    is_between_names = words[-1] in ",;" or (words[-1].islower() and following.islower())
    return len(words) >= _LONGEST_SENTENCE or (len(words) > _LONGEST_SENTENCE - 30 and is_between_names)
