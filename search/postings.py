"""A page's stored tokens: where each form stands, sorted by a hash of the form.

A posting is three 32-bit numbers: the hash; 8 more bits of it above the position; and the word above the fields that
say which part of it. Sorting lets a search read only the buckets of a long page that can hold its forms.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

MOST_FURTHER_WORDS = 31  # How many words after its own a form may cover; the lowest field.
PART_SHIFT, WHOLE_WORD = 5, 127  # Which part of its word the form begins at.
PARTS = WHOLE_WORD + 1
WORD_SHIFT = 12
POSITION_BITS = 24
BUCKETS = 32

_MOST_BISECTED = 16
_POSITION = (1 << POSITION_BITS) - 1
_FIELDS = (1 << WORD_SHIFT) - 1
_BUCKET_STARTS = np.arange(BUCKETS, dtype=np.uint64) * np.uint64(2**64 // BUCKETS)

Occurrence = tuple[int, int, int]
"""A position, and where the form there starts and ends: word and part as one number that sorts in reading order."""


def _reach(fields: int) -> tuple[int, int]:
    part, further = fields >> PART_SHIFT, fields & MOST_FURTHER_WORDS
    if part == WHOLE_WORD:
        return 0, further * PARTS + part
    return part, further * PARTS or part  # A broken word ends with the first part of its last piece.


_STARTS, _ENDS = zip(*map(_reach, range(_FIELDS + 1)), strict=True)


def key(form: str) -> int:
    """64 bits, of which the position's are empty."""
    return xxh3_64_intdigest(form.encode()) & ~_POSITION


def buckets(forms: Iterable[str]) -> list[int]:
    return sorted({key(form) * BUCKETS >> 64 for form in forms})


def pack(keyed_positions: NDArray[np.uint64], places: NDArray[np.uint64]) -> tuple[bytes, list[int]]:
    """The postings; and where each bucket begins, and last where they end."""
    order = keyed_positions.argsort()
    keyed_positions = keyed_positions[order]
    postings = np.empty((len(order), 3), "<u4")
    postings[:, 0], postings[:, 1], postings[:, 2] = keyed_positions >> 32, keyed_positions, places[order]
    return postings.tobytes(), [*(keyed_positions.searchsorted(_BUCKET_STARTS) * 12).tolist(), postings.nbytes]


@lru_cache(maxsize=256)
def _halved_keys(forms: tuple[str, ...]) -> tuple[list[tuple[int, int]], NDArray[np.uint32]]:
    halves = [divmod(key(form), 2**32) for form in forms]
    return halves, np.array([high for high, _ in halves], np.uint32)


class Postings:
    def __init__(self, packed: bytes) -> None:
        self._numbers = memoryview(packed).cast("I")
        self._hashes = self._numbers[::3]
        self._found: dict[tuple[str, ...], list[tuple[memoryview, int]]] = {}

    def of(self, forms: tuple[str, ...], at: Container[int] | None = None) -> list[Occurrence]:
        found = []
        for run, low in self._runs(forms):
            for keyed, place in zip(run[1::3], run[2::3], strict=True):
                if 0 <= (position := keyed - low) <= _POSITION and (at is None or position in at):
                    word = (place >> WORD_SHIFT) * PARTS
                    found.append((position, word + _STARTS[place & _FIELDS], word + _ENDS[place & _FIELDS]))
        return found

    def positions(self, forms: tuple[str, ...], *, less: int) -> set[int]:
        """Those of another form with the same 32 bits come out of range, where they meet nothing."""
        return {keyed - low - less for run, low in self._runs(forms) for keyed in run[1::3]}

    def _runs(self, forms: tuple[str, ...]) -> list[tuple[memoryview, int]]:
        if forms not in self._found:
            hashes, runs = self._hashes, self._found.setdefault(forms, [])
            halves, highs = _halved_keys(forms)
            if len(forms) > _MOST_BISECTED and hashes:  # Few of them are on any one page.
                own = np.asarray(hashes)
                halves = [halves[n] for n in (own.take(own.searchsorted(highs), mode="clip") == highs).nonzero()[0]]
            for high, low in halves:
                if (first := bisect_left(hashes, high)) < len(hashes) and hashes[first] == high:
                    runs.append((self._numbers[3 * first : 3 * bisect_right(hashes, high, first)], low))
        return self._found[forms]
