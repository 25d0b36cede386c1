"""Every order in which a page's words may spell a number, as one text that knows where its words came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count
from operator import not_
from typing import NamedTuple

import numpy as np

from indexer.masking.layout import Layout
from search.transcript import STARTS_ROW, Span, Transcript

# What stands between two words, if not a space.
NEW_LINE, NEW_CELL, BARRIER = "\n", "\t", "\0"
_WORDS_BEFORE, _WORDS_AFTER = 6, 4
_BEGINS_NUMBER = re.compile(r"\W{0,2}\w{0,2}\d")
_SECRET = re.compile(r"\W?[0-9█]{3,5}\W*$")
_DATE = re.compile(r"\W?(?:\d\d\W?){3}")


class Piece(NamedTuple):
    """Characters to hide, in `transcript.words()[word]`."""

    word: int
    start: int
    end: int


class Token(NamedTuple):
    gap: str
    text: str
    word: int
    replaces: int = 0
    """For another reading, how many words it stands for."""


_Seamed = tuple[list[Token], list[Token]]
"""What comes before and after the place where a passage leaves the reading order."""


class Passages:
    """The reading order comes first, so a word's number is also its token's."""

    def __init__(self, transcript: Transcript, layout: Layout) -> None:
        self.words = transcript.words()
        self._gaps = _gaps(transcript)
        self._unlike_words = list(compress(count(), map(not_, map(str.isalpha, self.words))))
        self._further: list[Token] = []
        self._seams: list[int] = []
        for before, after in (*self._neighbours(transcript, layout), *self._readings(transcript.details.alternatives)):
            first, *rest = before + after
            self._seams += [len(self.words) + len(self._further) + len(before)] * (1 + len(rest))
            self._further += [first._replace(gap=BARRIER), *rest]
        texts = self.words + [token.text for token in self._further]
        parts = texts * 2
        parts[::2], parts[1::2] = self._gaps + [token.gap for token in self._further], texts
        self.text = "".join(parts)
        self.starts = (np.fromiter([0, *map(len, texts)], np.int64) + 1).cumsum().data

    def matching(self, test: Callable[[str], object]) -> Iterator[int]:
        """The words that pass a test which none of letters alone can pass."""
        return compress(self._unlike_words, map(test, map(self.words.__getitem__, self._unlike_words)))

    def token_at(self, offset: int) -> int:
        return max(bisect_right(self.starts, offset) - 1, 0)

    def word_at(self, offset: int) -> int:
        return self._token(self.token_at(offset)).word

    def is_news(self, start: int, end: int) -> bool:
        """Away from its seam, a passage only repeats the reading order, and with less around it to judge by."""
        first = self.token_at(start)
        if first < len(self.words):
            return True
        seam = self._seams[first - len(self.words)]
        return first <= seam + 1 and self.token_at(end - 1) >= seam

    def pieces(self, start: int, end: int) -> tuple[Piece, ...]:
        """Another reading's characters have no place of their own, so its words are taken whole."""
        pieces: list[Piece] = []
        for at in range(self.token_at(start), self.token_at(end - 1) + 1):
            token, offset = self._token(at), self.starts[at]
            if token.replaces:
                words = range(token.word, token.word + token.replaces)
                pieces += [Piece(word, 0, len(self.words[word])) for word in words]
            else:
                pieces.append(Piece(token.word, max(start - offset, 0), min(end - offset, len(token.text))))
        return tuple(pieces)

    def _token(self, at: int) -> Token:
        """Made when asked for, as few of a page's words are near a digit."""
        return (
            Token(self._gaps[at], self.words[at], at) if at < len(self.words) else self._further[at - len(self.words)]
        )

    def _neighbours(self, transcript: Transcript, layout: Layout) -> Iterator[_Seamed]:
        """Tesseract often reads a table column by column, or straight across a cell of two lines."""
        for word in transcript.starts[:-1]:
            if _BEGINS_NUMBER.match(self.words[word]) and (left := layout.left_of(word)) is not None:
                yield self._joined(left, NEW_CELL, word)
        for word in self.matching(_DATE.fullmatch):
            goes_on = self._gaps[word + 1 : word + 2] == [" "] and _SECRET.match(self.words[word + 1])
            if not goes_on and (below := layout.below(word)) and below != word + 1:
                yield self._joined(word, NEW_LINE, below)

    def _joined(self, before: int, gap: str, after: int) -> _Seamed:
        return self._up_to(before + 1), [Token(gap, self.words[after], after), *self._from(after + 1)]

    def _readings(self, spans: Sequence[Span]) -> Iterator[_Seamed]:
        spans = [
            span
            for span in spans
            if re.search(r"\d", span.value) and "█" not in "".join(self.words[span.word : span.word + span.count])
        ]
        by_word = {span.word: span for span in reversed(spans)}
        for span in spans:
            before, end = self._up_to(span.word), span.word + span.count
            yield before, self._read_as(span) + self._from(end)
            if following := by_word.get(end):
                yield before, self._read_as(span) + self._read_as(following) + self._from(end + following.count)

    def _read_as(self, span: Span) -> list[Token]:
        return [Token(self._gaps[span.word], " ".join(span.value.split()), span.word, span.count)]

    def _up_to(self, end: int) -> list[Token]:
        return list(map(self._token, range(len(self.words))[max(end - _WORDS_BEFORE, 0) : end]))

    def _from(self, start: int) -> list[Token]:
        return list(map(self._token, range(len(self.words))[start : start + _WORDS_AFTER]))


def _gaps(transcript: Transcript) -> list[str]:
    gaps, cells = [" "] * transcript.word_count, transcript.details.cells
    for line, start in enumerate(transcript.starts[:-1]):
        is_new_cell = cells and cells.get(line) != cells.get(line - 1)
        gaps[start] = BARRIER if transcript.flags[line] & STARTS_ROW else NEW_CELL if is_new_cell else NEW_LINE
    return gaps
