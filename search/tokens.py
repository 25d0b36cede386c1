"""Turns a transcript into tokens: text for OpenSearch, and entries that lead each form to its words.

Both come from one pass over the same forms, which is why the index and the row agree. A position
holds several forms; in the text they are stacked as "a|b". An entry is 64 bits: a hash of the
form above the fields below. The fields count steps, not places, so a word's entries are the same
wherever it stands and can be cached.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from search import folding
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, STARTS_ROW, Span, Transcript

VERSION = 1
"""Raise it when the same transcript would give other tokens; stored pages are then tokenized again."""

NEXT_POSITION = 1
NEXT_WORD = 2
FURTHER_SHIFT, MOST_FURTHER_WORDS = 2, 31  # How many words after its own the form covers.
PART_SHIFT, WHOLE_WORD = 7, 127  # Which part of its word the form begins at.
KEY_SHIFT = 16

_MOST_CACHED = 300_000
_ENTRY = struct.Struct("<Q").pack
GAP = _ENTRY(NEXT_POSITION)
"""An empty position, which no phrase can cross."""


class Tokens(NamedTuple):
    rows: list[str]
    entries: bytes


_Form = tuple[str, int]
"""A form, and its fields."""
_Position = list[_Form]
_Encoded = tuple[str, bytes]


class _PlainWords(dict[str, _Encoded]):
    """A cache. Nine words in ten have been seen before, and a dict finds them twice as fast as lru_cache."""

    def __missing__(self, word: str) -> _Encoded:
        if len(self) > _MOST_CACHED:
            self.clear()
        encoded = self[word] = _encode(_positions(word))
        return encoded


_plain_words = _PlainWords()


def key(form: str) -> int:
    return xxh3_64_intdigest(form.encode()) >> KEY_SHIFT


def tokenize(transcript: Transcript) -> Tokens:
    words = transcript.words()
    encoded = list(map(_plain_words.__getitem__, words))
    for number, word in _encode_special_words(transcript, words):
        encoded[number] = word
    texts, entries = zip(*encoded, strict=True) if encoded else ((), ())
    row_starts = [transcript.starts[n] for n, flags in enumerate(transcript.flags) if flags & STARTS_ROW]
    rows = [slice(start, end) for start, end in pairwise([0, *row_starts, len(words)])]
    return Tokens(["".join(texts[row]) for row in rows], GAP.join([b"".join(entries[row]) for row in rows]))


def _positions(word: str) -> list[_Position]:
    return [[(form, min(part, WHOLE_WORD) << PART_SHIFT)] for part, form in enumerate(folding.cut(word))]


def _encode(positions: list[_Position], *, shares_first: bool = False) -> _Encoded:
    """`shares_first`: the word's first position is the last of the word before it."""
    text, entries = "", b""
    steps = NEXT_WORD if shares_first or not positions else NEXT_WORD | NEXT_POSITION
    for position in positions:
        for form, fields in position:
            text += (" " if steps & NEXT_POSITION else "|") + form
            entries += _ENTRY(key(form) << KEY_SHIFT | fields | steps)
            steps = 0
            if not form.isascii() and (plain := folding.unmarked(form)) != form:
                text += f"|{folding.UNMARKED}{plain}"
                entries += _ENTRY(key(folding.UNMARKED + plain) << KEY_SHIFT | fields)
        steps |= NEXT_POSITION
    return text, entries or _ENTRY(NEXT_WORD)  # A word with no forms is still counted.


def _encode_special_words(transcript: Transcript, words: list[str]) -> Iterable[tuple[int, _Encoded]]:
    """Encodes the words that are broken over lines or have other readings."""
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
        fields = pieces[0][0][1] | (last - first) << FURTHER_SHIFT
        if not flags & HALVES_ARE_WORDS:
            for piece in pieces:
                del piece[0]
        pieces[0].append((whole, fields))
        if not flags & COMPOUND:
            continued.update(range(first + 1, last + 1))
    for alternative in transcript.details.alternatives:
        _stack(alternative, [positions(alternative.word + n) for n in range(alternative.count)])
    return [(word, _encode(held, shares_first=word in continued)) for word, held in special.items()]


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
        position.extend(
            (form, WHOLE_WORD << PART_SHIFT | further << FURTHER_SHIFT) for form in held if form not in known
        )
