"""Turns a transcript into tokens: text for OpenSearch, and postings that lead each form to its words.

Both come from one pass over the same forms, which is why the index and the row agree. A position
holds several forms; in the text they are stacked as "a|b". On the way, each form is an entry of 64 bits:
its key, the steps below, and a posting's fields. Steps are not places, so a word's entries are the same
wherever it stands and can be cached.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from search import folding, naming, postings
from search.postings import MOST_FURTHER_WORDS, PART_SHIFT, POSITION_BITS, WHOLE_WORD, WORD_SHIFT, key
from search.spellings import patronymics
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, STARTS_BLOCK, STARTS_ROW, Named, Span, Transcript

VERSION = 1
"""Raise it when the same transcript would give other tokens; stored pages are then tokenized again."""

ROW_GAP = 50
"""Empty positions between table rows, which no phrase or nearness can cross."""

NEXT_WORD = 1 << WORD_SHIFT
NEXT_POSITION = NEXT_WORD << 1
_MOST_CACHED = 300_000
_ENTRY = struct.Struct("<Q").pack


class Tokens(NamedTuple):
    rows: list[str]
    postings: bytes


_Form = tuple[str, int]
"""A form, and its fields."""
_Position = list[_Form]
_Encoded = tuple[str, bytes]


class _PlainWords(dict[str, _Encoded]):
    """A cache. Nine words in ten have been seen before, and a dict finds them twice as fast as lru_cache."""

    def __init__(self) -> None:
        self.endings: set[str] = set()
        """The words that may be the second half of a patronymic."""

    def __missing__(self, word: str) -> _Encoded:
        if len(self) > _MOST_CACHED:
            self.clear()
        positions = _positions(word)
        if positions and patronymics.is_ending(positions[0][0][0]):
            self.endings.add(word)
        encoded = self[word] = _encode(positions)
        return encoded


_plain_words = _PlainWords()


def tokenize(transcript: Transcript) -> Tokens:
    words = transcript.words()
    encoded = list(map(_plain_words.__getitem__, words))
    for number, word in _encode_special_words(transcript, words):
        encoded[number] = word
    texts, entries = list(map(itemgetter(0), encoded)), np.frombuffer(b"".join(map(itemgetter(1), encoded)), "<u8")
    row_starts = [transcript.starts[n] for n, flags in enumerate(transcript.flags) if flags & STARTS_ROW]
    rows = ["".join(texts[start:end]) for start, end in pairwise([0, *row_starts, len(words)])]
    places = (entries & NEXT_WORD).cumsum() - NEXT_WORD | entries & NEXT_WORD - 1
    positions = (entries & NEXT_POSITION).cumsum() // NEXT_POSITION
    if row_starts:
        positions += np.searchsorted(row_starts, places >> WORD_SHIFT, "right").astype(np.uint64) * ROW_GAP
    keys = entries >> POSITION_BITS << POSITION_BITS
    return Tokens(rows, postings.pack((keys | positions)[keys > 0], places[keys > 0]))


def _positions(word: str) -> list[_Position]:
    return [[(form, min(part, WHOLE_WORD) << PART_SHIFT)] for part, form in enumerate(folding.cut(word))]


def _encode(positions: list[_Position], *, shares_first: bool = False) -> _Encoded:
    """`shares_first`: the word's first position is the last of the word before it."""
    text, entries = "", b""
    steps = NEXT_WORD if shares_first or not positions else NEXT_WORD | NEXT_POSITION
    for position in positions:
        for form, fields in position:
            text += (" " if steps & NEXT_POSITION else "|") + form
            entries += _ENTRY(key(form) | fields | steps)
            steps = 0
        steps |= NEXT_POSITION
    return text, entries or _ENTRY(NEXT_WORD)  # A word with no forms is still counted.


def _encode_special_words(transcript: Transcript, words: list[str]) -> Iterable[tuple[int, _Encoded]]:
    """Encodes the words that are broken over lines, are half a patronymic, have other readings or are names."""
    special: dict[int, list[_Position]] = {}
    continued: set[int] = set()

    def positions(word: int) -> list[_Position]:
        return special[word] if word in special else special.setdefault(word, _positions(words[word]))

    breaks = {transcript.starts[n + 1] - 1: flags for n, flags in enumerate(transcript.flags) if flags & BROKEN}
    for first, flags in breaks.items():
        if first in continued and len(positions(first)) == 1:
            continue  # It is the middle of a word that runs over three lines, or has ended one.
        pieces = [positions(first)[-1], positions(first + 1)[0]]
        while (
            _runs_on(breaks, last := first + len(pieces) - 1, len(special[last])) and len(pieces) <= MOST_FURTHER_WORDS
        ):
            pieces.append(positions(last + 1)[0])
        whole = folding.exact("".join([piece[0][0] for piece in pieces]))
        fields = pieces[0][0][1] | last - first
        if not flags & HALVES_ARE_WORDS:
            for piece in pieces:
                del piece[0]
        pieces[0].append((whole, fields))
        if not flags & COMPOUND:
            continued.update(range(first + 1, last + 1))
    for second in _second_halves(transcript, words):
        halves = positions(second - 1)[-1:] + positions(second)[:1]
        if all(len(half) == 1 for half in halves) and (joined := patronymics.joined(halves[0][0][0], halves[1][0][0])):
            halves[0].append((joined, halves[0][0][1] | 1))
            continued.add(second)
    for alternative in transcript.details.alternatives:
        _stack(alternative, [positions(alternative.word + n) for n in range(alternative.count)])
    for mention in transcript.details.named:
        _name(mention, [positions(mention.word + n) for n in range(mention.count)])
    return [(word, _encode(held, shares_first=word in continued)) for word, held in special.items()]


def _second_halves(transcript: Transcript, words: list[str]) -> Iterator[int]:
    """Where "Mons Datter" may stand. Not "hans Datter", nor a name with "Datter" in the next cell."""
    for second in compress(count(), map(_plain_words.endings.__contains__, words)):
        first, line = words[second - 1], transcript.line_of(second)
        is_apart = transcript.starts[line] == second and (
            not line
            or transcript.flags[line] & (STARTS_BLOCK | STARTS_ROW)
            or transcript.details.cells.get(line) != transcript.details.cells.get(line - 1)
        )
        if not is_apart and first.istitle() and first[-1].isalpha():
            yield second


def _runs_on(breaks: dict[int, int], word: int, part_count: int) -> bool:
    """Whether a word is the middle of three lines' worth, as in a narrow table cell."""
    return part_count == 1 and word in breaks and not (breaks[word] | breaks[word - 1]) & COMPOUND


def _stack(alternative: Span, words: list[list[_Position]]) -> None:
    """Puts the parts of another reading on the positions of the words that it stands for."""
    forms = folding.cut(alternative.value)
    if forms and not words[0]:
        words[0].append([])  # "&", read as "og", had no position.
    places = [(number, position) for number, word in enumerate(words) for position in word]
    stacked: defaultdict[int, list[str]] = defaultdict(list)
    for index, form in enumerate(forms):
        stacked[min(index, len(places) - 1)].append(form)
    for index, held in stacked.items():
        number, position = places[index]
        further = min(len(words) - 1 - number, MOST_FURTHER_WORDS) if index == len(stacked) - 1 else 0
        known = {form for form, _ in position}
        position.extend((form, WHOLE_WORD << PART_SHIFT | further) for form in held if form not in known)


def _name(mention: Named, words: list[list[_Position]]) -> None:
    """Each form stands again with the type before it, as person:berg; and the name's own tokens stand on the first."""
    places = [(number, position) for number, word in enumerate(words) for position in word]
    for _, position in places if mention.type in naming.SEARCHED else ():
        position += [(naming.token(mention.type, form), fields) for form, fields in position if ":" not in form]
    for number, position in places[:1]:
        fields = WHOLE_WORD << PART_SHIFT | min(len(words) - 1 - number, MOST_FURTHER_WORDS)
        position += [(form, fields) for form in naming.tokens_of(mention)]
