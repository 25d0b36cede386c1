"""What stands beside or below a word on the page, whatever the reading order says."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from search.transcript import MASK, Transcript

_MOST_NEIGHBOURS = 60
_MOST_TEXT_ROWS = 3  # More in a row, and the column of numbers has ended.
_Words = NDArray[np.intp]
_Edge = float | NDArray[np.float64]


class Layout:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._cells = transcript.details.cells
        self._corners = transcript.corners()[: transcript.word_count]
        middles = (self._corners[:, 1] + self._corners[:, 3]) / 2
        self._downwards = np.argsort(middles, kind="stable")
        self._middles = middles[self._downwards].data
        self._cell_ends = {
            (cell.table, cell.row, cell.column + cell.columns): transcript.starts[line + 1] - 1
            for line, cell in self._cells.items()
        }

    def left_of(self, word: int) -> int | None:
        if cell := self._cells.get(self._transcript.line_of(word)):
            return self._cell_ends.get((cell.table, cell.row, cell.column))
        left, top, _, bottom = self._box(word)
        slack = (bottom - top) * 0.2
        level = self._between(top - slack, bottom + slack)
        rights = self._corners[level, 2]
        rights[rights > left] = 0
        return int(level[rights.argmax()]) if rights.any() else None

    def below(self, word: int) -> int | None:
        left, top, right, bottom = self._box(word)
        lower = self._between(bottom, bottom + 2 * (bottom - top))
        return next(iter(self._reaching(lower, left, right)), None)

    def column_under(self, first: int, last: int, words: list[str]) -> Iterator[int]:
        """The words under the heading from `first` to `last`, for as long as they are mostly numbers."""
        if head := self._cells.get(self._transcript.line_of(first)):
            for line, cell in self._cells.items():
                if cell.table == head.table and cell.row > head.row and 0 <= cell.column - head.column < head.columns:
                    yield from range(*self._transcript.starts[line : line + 2])
            return
        left, top, right, bottom = self._box(first)
        right = max(right, self._box(last)[2])
        lower = self._downwards[bisect_left(self._middles, bottom) :]
        # The column of a skewed page drifts away from its heading.
        slack = (bottom - top) * 0.3 + (self._corners[lower, 1] - top) * 0.015
        text_rows = 0
        for word in self._reaching(lower, left - slack, right + slack):
            if sum(character.isdigit() or character == MASK for character in words[word]) >= 2:
                text_rows = 0
                yield word
            elif len(words[word]) > 2 and self._box(word)[1] > bottom:
                text_rows, bottom = text_rows + 1, self._box(word)[3]
                if text_rows >= _MOST_TEXT_ROWS:
                    return

    def _box(self, word: int) -> list[float]:
        box: list[float] = self._corners[word].tolist()
        return box

    def _between(self, top: float, bottom: float) -> _Words:
        return self._downwards[bisect_left(self._middles, top) : bisect_left(self._middles, bottom)][:_MOST_NEIGHBOURS]

    def _reaching(self, words: _Words, left: _Edge, right: _Edge) -> list[int]:
        """Those that are at least partly between the edges."""
        found: list[int] = words[(self._corners[words, 0] < right) & (self._corners[words, 2] > left)].tolist()
        return found
