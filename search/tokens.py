"""Turns a transcript into tokens: text for OpenSearch, and entries that lead each form to its words.

Both come from one pass over the same forms, which is why the index and the row agree. A position
holds several forms; in the text they are stacked as "a|b". An entry is 64 bits: a hash of the
form above the fields below. The fields count steps, not places, so a word's entries are the same
wherever it stands and can be cached.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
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

GAP = array("Q", [NEXT_POSITION]).tobytes()
"""An empty position, which no phrase can cross."""


class Tokens(NamedTuple):
    rows: list[str]
    entries: bytes


class _Form(NamedTuple):
    text: str
    part: int
    further_words: int = 0


_Position = list[_Form]


def key(form: str) -> int:
    return xxh3_64_intdigest(form.encode()) >> KEY_SHIFT


def tokenize(transcript: Transcript) -> Tokens:
    words = transcript.words()
    encoded = list(map(_encode_plain_word, words))
    for number, word in _encode_special_words(transcript, words):
        encoded[number] = word
    row_starts = [transcript.starts[n] for n, flags in enumerate(transcript.flags) if flags & STARTS_ROW]
    rows = [encoded[start:end] for start, end in pairwise([0, *row_starts, len(words)])]
    return Tokens(
        ["".join([text for text, _ in row]) for row in rows],
        GAP.join([b"".join([entries for _, entries in row]) for row in rows]),
    )


@lru_cache(maxsize=2**17)
def _encode_plain_word(word: str) -> tuple[str, bytes]:
    return _encode(_positions(word))


def _positions(word: str) -> list[_Position]:
    return [[_Form(form, min(part, WHOLE_WORD))] for part, form in enumerate(folding.cut(word))]


def _encode(positions: list[_Position], *, shares_first: bool = False) -> tuple[str, bytes]:
    """`shares_first`: the word's first position is the last of the word before it."""
    text, entries, steps = "", array("Q"), NEXT_WORD
    for number, position in enumerate(positions):
        if number or not shares_first:
            steps |= NEXT_POSITION
        for form, part, further in position:
            place = part << PART_SHIFT | further << FURTHER_SHIFT
            plain = folding.unmarked(form)
            for spelling in (form,) if plain == form else (form, folding.UNMARKED + plain):
                text += (" " if steps & NEXT_POSITION else "|") + spelling
                entries.append(key(spelling) << KEY_SHIFT | place | steps)
                steps = 0
    if steps:
        entries.append(steps)  # A word with no forms is still counted.
    return text, entries.tobytes()


def _encode_special_words(
    transcript: Transcript, words: list[str]
) -> Iterable[tuple[int, tuple[str, bytes]]]:
    """Encodes the words that are broken over lines or have other readings."""
    special: dict[int, list[_Position]] = {}
    continued: set[int] = set()

    def positions(word: int) -> list[_Position]:
        return special[word] if word in special else special.setdefault(word, _positions(words[word]))

    breaks = {
        transcript.starts[n + 1] - 1: flags for n, flags in enumerate(transcript.flags) if flags & BROKEN
    }
    for first in breaks:
        if first in continued and len(positions(first)) == 1:
            continue  # The middle of a word that runs over three lines.
        last = first + 1
        while _runs_on(breaks, last, len(positions(last))) and last - first < MOST_FURTHER_WORDS:
            last += 1
        pieces = [positions(first)[-1], *(positions(word)[0] for word in range(first + 1, last + 1))]
        whole = _Form(
            folding.exact("".join(piece[0].text for piece in pieces)), pieces[0][0].part, last - first
        )
        if not breaks[first] & HALVES_ARE_WORDS:
            for piece in pieces:
                del piece[0]
        pieces[0].append(whole)
        if not breaks[first] & COMPOUND:
            continued.update(range(first + 1, last + 1))
    for alternative in transcript.details.alternatives:
        _stack(alternative, [positions(alternative.word + n) for n in range(alternative.count)])
    return ((word, _encode(held, shares_first=word in continued)) for word, held in special.items())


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
        known = {form.text for form in position}
        position.extend(_Form(form, WHOLE_WORD, further) for form in held if form not in known)
