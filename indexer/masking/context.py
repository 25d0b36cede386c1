"""What the labels and column headings of a page say of each place in its text."""

import re
from functools import cached_property

from indexer.masking import labels
from indexer.masking.labels import Cue, Label
from indexer.masking.layout import Layout
from indexer.masking.passages import BARRIER, NEW_CELL, NEW_LINE, Passages
from search.transcript import MASK

_MOST_HEADINGS = 60
_MANY_FIGURES = 60
_DIGIT = re.compile(r"[0-9█]")
_PROSE = re.compile(r"[0-9█]{2}|[a-zæøå], |\b(?:for|av|stor) $")
_VALUE = re.compile(r"\w?[0-9]|█")
_DATE_AND_AMOUNT = re.compile(
    r"(\d(?:(?<!\w.)\d{5}|[./-](?:19|20)?\d\d))"
    r"[ \t|]{1,4}(?:\d{3}(?! \d\d\b)|\d{6}|\d{1,6}[.,](?: ?-|00|\d{3}))(?!\d)"
)


class Context:
    def __init__(self, passages: Passages, layout: Layout) -> None:
        self._passages = passages
        found = labels.find(passages.text)
        headings = [label for label in found if self._is_heading(label)]
        self.inline = {label.value: label for label in found if self._leads_to_value(label)}
        """By where its value begins."""
        self.columns = self._columns(layout, headings)
        """By word."""
        self.has_masks = MASK in passages.text
        self.names_numbers = any(label.cue is Cue.IDENTITY for label in found)
        self._heads_amounts = any(label.cue is Cue.AMOUNT for label in headings)

    @property
    def amounts_after_six_digits(self) -> int:
        return sum(map(str.isdigit, self._dates_before_amounts.values()))

    @property
    def lists_amounts(self) -> bool:
        return self._heads_amounts or len(self._dates_before_amounts) > 2

    @cached_property
    def figures(self) -> int:
        """How many words have a digit."""
        return sum(1 for _ in self._passages.matching(_DIGIT.search))

    @property
    def is_mostly_figures(self) -> bool:
        return self.figures >= max(_MANY_FIGURES, len(self._passages.words) * 0.3)

    @cached_property
    def _dates_before_amounts(self) -> dict[int, str]:
        matches = _DATE_AND_AMOUNT.finditer(self._passages.text)
        return {self._passages.word_at(match.end() - 1): match[1] for match in matches}

    def before(self, offset: int) -> Cue | None:
        return label.cue if (label := self.inline.get(offset)) else None

    def above(self, offset: int) -> Cue | None:
        return self.columns.get(self._passages.word_at(offset))

    def _ends_line(self, label: Label) -> bool:
        return not {NEW_LINE, NEW_CELL, BARRIER}.isdisjoint(self._passages.text[label.end : label.value])

    def _is_heading(self, label: Label) -> bool:
        token = self._passages.token_at(label.start)
        if token >= len(self._passages.words) or label.end - label.start < 2 or label.cue is Cue.EVENT:
            return False
        has_value = _VALUE.match(self._passages.text, label.value) is not None
        if has_value and not self._ends_line(label):
            return False
        # In prose, a label may happen to end a line.
        before = re.split("[\n\t\0]", self._passages.text[max(label.start - 60, 0) : label.start])[-1]
        return not _PROSE.search(before) or (label.cue is Cue.IDENTITY and not has_value)

    def _leads_to_value(self, label: Label) -> bool:
        """A heading such as "Beløp" at the end of its line says nothing of the first number in the next."""
        return label.cue in (Cue.IDENTITY, Cue.BIRTH) or not self._ends_line(label)

    def _columns(self, layout: Layout, headings: list[Label]) -> dict[int, Cue]:
        """Of two headings over a word, the nearer counts; of two side by side, that of an identity number."""
        passages, nearest = self._passages, dict[int, tuple[int, Cue]]()
        for label in sorted(headings, key=lambda label: label.cue.value)[:_MOST_HEADINGS]:
            first, last = passages.word_at(label.start), passages.word_at(label.end - 1)
            for rows, word in enumerate(layout.column_under(first, last, passages.words)):
                if word not in nearest or rows + 2 < nearest[word][0]:
                    nearest[word] = rows, label.cue
        return {word: cue for word, (_, cue) in nearest.items()}
