"""What stands beside or below a word on the page, whatever the reading order says."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from search.transcript import MASK, Transcript

_MOST_NEIGHBOURS = 60
_MOST_TEXT_ROWS = 3  # More in a row, and the column of numbers has ended.


class Layout:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._cells = transcript.details.cells
        self._corners = transcript.corners()[: transcript.word_count]
        self._boxes: list[list[float]] = self._corners.tolist()
        middles = self._corners[:, 1::2].mean(axis=1)
        self._downwards = np.argsort(middles, kind="stable")
        self._middles: list[float] = middles[self._downwards].tolist()
        self._cell_ends = {
            (cell.table, cell.row, cell.column + cell.columns): transcript.starts[line + 1] - 1
            for line, cell in self._cells.items()
        }

    def left_of(self, word: int) -> int | None:
        if cell := self._cells.get(self._transcript.line_of(word)):
            return self._cell_ends.get((cell.table, cell.row, cell.column))
        left, top, _, bottom = self._boxes[word]
        slack = (bottom - top) * 0.2
        level = [other for other in self._between(top - slack, bottom + slack) if 0 < self._boxes[other][2] <= left]
        return max(level, key=lambda other: self._boxes[other][2], default=None)

    def below(self, word: int) -> int | None:
        left, top, right, bottom = self._boxes[word]
        lower = self._between(bottom, bottom + 2 * (bottom - top))
        return next((other for other in lower if self._boxes[other][0] < right and self._boxes[other][2] > left), None)

    def column_under(self, first: int, last: int, words: list[str]) -> Iterator[int]:
        """The words under the heading from `first` to `last`, for as long as they are mostly numbers."""
        if head := self._cells.get(self._transcript.line_of(first)):
            for line, cell in self._cells.items():
                if cell.table == head.table and cell.row > head.row and 0 <= cell.column - head.column < head.columns:
                    yield from range(*self._transcript.starts[line : line + 2])
            return
        left, top, right, bottom = self._boxes[first]
        right = max(right, self._boxes[last][2])
        lower = self._downwards[bisect_left(self._middles, bottom) :]
        # The column of a skewed page drifts away from its heading.
        slack = (bottom - top) * 0.3 + (self._corners[lower, 1] - top) * 0.015
        lower = lower[(self._corners[lower, 0] < right + slack) & (self._corners[lower, 2] > left - slack)]
        text_rows = 0
        for word in lower.tolist():
            if sum(character.isdigit() or character == MASK for character in words[word]) >= 2:
                text_rows = 0
                yield word
            elif self._boxes[word][1] > bottom and len(words[word]) > 2:
                text_rows, bottom = text_rows + 1, self._boxes[word][3]
                if text_rows >= _MOST_TEXT_ROWS:
                    return

    def _between(self, top: float, bottom: float) -> list[int]:
        start = bisect_left(self._middles, top)
        words: list[int] = self._downwards[start : bisect_left(self._middles, bottom)][:_MOST_NEIGHBOURS].tolist()
        return words
