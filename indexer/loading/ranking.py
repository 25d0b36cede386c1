"""Gives pages the ranks that the index sorts a source by. Unlike numbers, most stay when a page is put in between."""

from bisect import bisect_left
from itertools import pairwise


def repaired(ranks: list[float]) -> dict[int, float]:
    """New ranks, by place in the list, for the fewest pages that must change for all to rise."""
    ends: list[int] = []  # Where the best rising run of each length ends.
    before: dict[int, int] = {}
    for place, rank in enumerate(ranks):
        length = bisect_left(ends, rank, key=ranks.__getitem__)
        before[place] = ends[length - 1] if length else -1
        ends[length : length + 1] = [place]
    kept = [len(ranks), ends[-1] if ends else -1]
    while kept[-1] >= 0:
        kept.append(before[kept[-1]])
    changed: dict[int, float] = {}
    for end, start in pairwise(kept):
        if end - start > 1:
            low = ranks[start] if start >= 0 else ranks[end] - end - 1
            high = ranks[end] if end < len(ranks) else low + end - start
            changed |= {place: low + (high - low) * (place - start) / (end - start) for place in range(start + 1, end)}
    return changed
