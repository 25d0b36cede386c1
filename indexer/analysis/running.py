"""A page as running text, in which names are looked for, and the way back from its characters to its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from indexer.analysis import holdings
from indexer.analysis.entities import HOLDING, PERSON, PLACE, TYPES, Entity, without_overlaps
from search.hyphens import HYPHENS
from search.transcript import BROKEN, COMPOUND, MASK, STARTS_BLOCK, STARTS_ROW, Transcript

_TRIMMED = re.compile(r"\w(?:.*[\w\u0300-\u036f])?", re.DOTALL)
_UNMASKED = re.compile(f"[^{MASK}]+")
_BEFORE_A_PLACE = re.compile(r"\b(?:i|paa|på|fra|från|ved|vid|in|zu|bei|[Gg](?:aa|å)rden) $")


class Running:
    """Broken words are whole and lines run on. A new line parts blocks and table cells, and no name crosses one."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._starts: list[int] = []
        self._ends: list[int] = []
        pieces, position = [], 0
        for line, gap in _lines_and_gaps(transcript):
            word_start = position
            for word in line:
                self._starts.append(word_start)
                self._ends.append(word_start + len(word))
                word_start += len(word) + 1
            pieces.append(" ".join(line) + gap)
            position += len(pieces[-1])
        self.text = "".join(pieces).rstrip()

    def words(self, start: int, end: int) -> tuple[int, int]:
        """The numbers of the first and last word that these characters touch."""
        last = max(bisect_right(self._starts, end - 1) - 1, 0)
        return min(bisect_right(self._ends, start), last), last

    def start_of(self, word: int) -> int:
        return self._starts[word]

    def end_of(self, word: int) -> int:
        return self._ends[word]

    @cached_property
    def tags(self) -> list[Entity]:
        """The names that the file itself marks."""
        found: list[Entity] = []
        for span in sorted(self._transcript.details.mentions, key=lambda span: (span.word, -span.count)):
            if span.count < 1 or span.word >= len(self._starts):
                continue
            start, end = self._starts[span.word], self._ends[min(span.word + span.count, len(self._ends)) - 1]
            kind = span.value if span.value in TYPES else self._type_of_a_name(start)
            if found and found[-1].type == kind and found[-1].end >= start:  # Each half of a broken word is tagged.
                end, start = max(end, found[-1].end), found.pop().start
            start, end = self._whole_words(start, end)
            for part in _UNMASKED.finditer(self.text, start, end):
                if name := _TRIMMED.search(self.text, *part.span()):
                    value = holdings.value_of(name[0]) if kind == HOLDING else ""
                    found.append(Entity(kind, *name.span(), span.value in TYPES, value))
                    break
        return without_overlaps(found)

    def _whole_words(self, start: int, end: int) -> tuple[int, int]:
        while start and self.text[start - 1].isalpha():
            start -= 1
        while self.text[end : end + 1].isalpha():
            end += 1
        return start, end

    def _type_of_a_name(self, start: int) -> str:
        return PLACE if _BEFORE_A_PLACE.search(self.text, max(start - 10, 0), start) else PERSON


def with_tags(tags: list[Entity], predicted: list[Entity]) -> list[Entity]:
    """Tags win where the two overlap. One that only says "name" takes its type from a prediction of the same words."""
    types = {(entity.start, entity.end): entity.type for entity in predicted}
    typed = [tag if tag.is_clear else tag._replace(type=types.get((tag.start, tag.end), tag.type)) for tag in tags]
    return without_overlaps(typed, predicted)


def _lines_and_gaps(transcript: Transcript) -> Iterator[tuple[list[str], str]]:
    lines, flags, cells = transcript.lines, transcript.flags, transcript.details.cells
    for number, line in enumerate(lines):
        words, following = line.split(), number + 1
        if following == len(lines):
            yield words, ""
        elif words and flags[number] & BROKEN:
            if not flags[number] & COMPOUND:
                words[-1] = words[-1].rstrip(HYPHENS) or words[-1]
            elif words[-1][-1] in HYPHENS:
                words[-1] = words[-1].rstrip(HYPHENS) + "-"
            yield words, ""
        elif flags[following] & (STARTS_BLOCK | STARTS_ROW) or cells.get(number) != cells.get(following):
            yield words, "\n"
        else:
            yield words, " " * bool(words)
