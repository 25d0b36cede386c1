"""Finds where on a page a query matches, by position in the page's stored tokens."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from search import tokens
from search.query import Phrase, Query

Numbers = NDArray[np.int64]
_PARTS = tokens.WHOLE_WORD + 1


def _offsets() -> Numbers:
    """For every value of an entry's fields, how far from its word's beginning its form starts, and ends."""
    fields = np.arange(1 << tokens.KEY_SHIFT)
    parts, further = (
        fields >> tokens.PART_SHIFT & tokens.WHOLE_WORD,
        fields >> tokens.FURTHER_SHIFT & tokens.MOST_FURTHER_WORDS,
    )
    is_whole = parts == tokens.WHOLE_WORD
    # A broken word ends with the first part of its last piece.
    return np.array([parts * ~is_whole, further * _PARTS + parts * (is_whole | (further == 0))])


_OFFSETS, _START_AND_END = _offsets(), np.array([[0], [1]])


class Match(NamedTuple):
    """From one part of a word to a part of the same or a later word."""

    first_word: int
    first_part: int
    last_word: int
    last_part: int


class Matches(NamedTuple):
    total: int
    first: list[Match]


def find(query: Query, pages: Sequence[bytes], limit: int | None = None) -> list[Matches]:
    """Each page's matches in reading order. The pages are searched as one array, for speed."""
    entries = np.frombuffer(tokens.GAP.join([b"", *pages]), np.uint64)
    if not len(entries):
        return []
    keys, steps = entries >> np.uint64(tokens.KEY_SHIFT), entries.astype(np.uint8)
    word_entries = (steps & tokens.NEXT_WORD).astype(bool).nonzero()[0]
    found = np.concatenate([_find_phrase(phrase, keys, steps) for phrase in query.phrases], axis=1)
    # Word and part as one number that sorts in reading order; words count from 1 here.
    places = (
        word_entries.searchsorted(found, "right") * _PARTS + _OFFSETS[_START_AND_END, entries.view("<u2")[found * 4]]
    )
    starts, ends = _outermost(*places)

    page_entries = [0, *accumulate([len(page) // entries.itemsize + 1 for page in pages])]
    page_starts = (word_entries.searchsorted(page_entries) + 1) * _PARTS
    bounds, firsts, lasts = starts.searchsorted(page_starts).tolist(), starts.data, ends.data
    return [
        Matches(
            high - low,
            [
                Match(*divmod(firsts[n] - origin, _PARTS), *divmod(lasts[n] - origin, _PARTS))
                for n in range(low, high)[:limit]
            ],
        )
        for origin, (low, high) in zip(page_starts.tolist(), pairwise(bounds), strict=False)
    ]


def _find_phrase(phrase: Phrase, keys: NDArray[np.uint64], steps: NDArray[np.uint8]) -> tuple[Numbers, Numbers]:
    """The entries at which each occurrence begins and ends."""
    held = [reduce(np.logical_or, (keys == tokens.key(f) for f in forms)).nonzero()[0] for forms in phrase]
    firsts = lasts = held[0]
    if len(held) > 1:
        position_entries = (steps & tokens.NEXT_POSITION).view(bool).nonzero()[0]
        for candidates in held[1:]:
            if not len(candidates):
                return candidates, candidates
            positions = position_entries.searchsorted(candidates, "right")
            wanted = position_entries.searchsorted(lasts, "right") + 1
            nearest = positions.searchsorted(wanted).clip(max=len(positions) - 1)
            follows = positions[nearest] == wanted
            firsts, lasts = firsts[follows], candidates[nearest[follows]]
    return firsts, lasts


def _outermost(starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """Sorts matches, and drops each that lies inside another."""
    if not (ends[:-1] >= starts[1:]).any():
        return starts, ends
    order = np.lexsort((-ends, starts))
    starts, ends = starts[order], ends[order]
    reaches_further = np.ones(len(ends), bool)
    reaches_further[1:] = ends[1:] > np.maximum.accumulate(ends)[:-1]
    return starts[reaches_further], ends[reaches_further]
