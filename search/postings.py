"""A page's stored tokens: where each form stands, sorted by a hash of the form.

A posting is three 32-bit numbers: the hash; 8 more bits of it above the position; and the word above the fields that
say which part of it. Sorting lets a search read only the buckets of a long page that can hold its forms.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

MOST_FURTHER_WORDS = 31  # How many words after its own a form may cover; the lowest field.
PART_SHIFT, WHOLE_WORD = 5, 127  # Which part of its word the form begins at.
PARTS = WHOLE_WORD + 1
WORD_SHIFT = 12
POSITION_BITS = 24
BUCKETS = 256

_MOST_BISECTED = 12
_POSITION = (1 << POSITION_BITS) - 1
_FIELDS = (1 << WORD_SHIFT) - 1
_BUCKET_STARTS = np.arange(0, 2**32, 2**32 // BUCKETS, dtype=np.uint32)

Occurrence = tuple[int, int, int]
"""A position, and where the form there starts and ends: word and part as one number that sorts in reading order."""
Postings = dict[str, tuple[memoryview, int]]
"""Of each form that is sought and may be on a page: the postings with its hash, and its 8 more bits."""


def _reach(fields: int) -> tuple[int, int]:
    part, further = fields >> PART_SHIFT, fields & MOST_FURTHER_WORDS
    if part == WHOLE_WORD:
        return 0, further * PARTS + part
    return part, further * PARTS or part  # A broken word ends with the first part of its last piece.


_STARTS, _ENDS = zip(*map(_reach, range(_FIELDS + 1)), strict=True)


def key(form: str) -> int:
    """64 bits, of which the position's are empty."""
    return xxh3_64_intdigest(form.encode()) & ~_POSITION


def pack(keyed_positions: NDArray[np.uint64], places: NDArray[np.uint64]) -> bytes:
    order = keyed_positions.argsort()
    keyed_positions = keyed_positions[order]
    postings = np.empty((len(order), 3), "<u4")
    postings[:, 0], postings[:, 1], postings[:, 2] = keyed_positions >> 32, keyed_positions, places[order]
    return postings.tobytes()


def buckets(packed: bytes) -> list[int]:
    """Where each bucket begins, and last where they end."""
    return [*(np.frombuffer(packed, "<u4")[::3].searchsorted(_BUCKET_STARTS) * 12).tolist(), len(packed)]


class Sought:
    """Some forms, hashed once for all the pages that they are looked for on."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._keys = [(*divmod(key(form), 2**32), form) for form in forms]
        is_many = len(self._keys) > _MOST_BISECTED
        self._hashes = np.array([high for high, _, _ in self._keys], "<u4") if is_many else None

    def buckets(self) -> list[int]:
        return sorted({high * BUCKETS >> 32 for high, _, _ in self._keys})

    def on(self, packed: bytes) -> Postings:
        numbers, keys, found = memoryview(packed).cast("I"), self._keys, {}
        hashes = numbers[::3]
        if (sought := self._hashes) is not None and packed:  # Few of them are on any one page.
            own = np.frombuffer(packed, sought.dtype)[::3].copy()
            keys = [keys[n] for n in (own.take(own.searchsorted(sought), mode="clip") == sought).nonzero()[0].tolist()]
        for high, low, form in keys:
            if (first := bisect_left(hashes, high)) < len(hashes) and hashes[first] == high:
                found[form] = numbers[3 * first : 3 * bisect_right(hashes, high, first)], low
        return found


def occurrences(page: Postings, forms: Container[str], at: Container[int] | None = None) -> list[Occurrence]:
    found = []
    for form, (run, low) in page.items():
        if form in forms:
            for n in range(1, len(run), 3):
                if 0 <= (position := run[n] - low) <= _POSITION and (at is None or position in at):
                    word, fields = (run[n + 1] >> WORD_SHIFT) * PARTS, run[n + 1] & _FIELDS
                    found.append((position, word + _STARTS[fields], word + _ENDS[fields]))
    return found


def positions(page: Postings, forms: Container[str], less: int) -> set[int]:
    """Those of another form with the same 32 bits come out of range, where they meet nothing."""
    return {keyed - low - less for form, (run, low) in page.items() if form in forms for keyed in run[1::3]}
