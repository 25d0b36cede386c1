"""Groups layouts that are alike, holding only some thousands in memory however many there are."""

from collections.abc import Callable, Iterator
from math import comb

import numpy as np
from numpy.typing import NDArray

from indexer.sorting.layouts import Vectors

ALIKE, SAME = 0.75, 0.4
"""Layouts that lie further apart than the first are of two kinds, and nearer than the second of one."""
_GAP = 1.6  # In between, two groups are two kinds if they lie this much further from each other than within.
_STRAY = 0.55  # A page with a stamp or a blot may lie so far from the rest of its kind.
SMALLEST = 3
CHUNK = 2000
_SAMPLE, _ROUNDS = 2500, 6

Numbers = NDArray[np.int64]
Fetch = Callable[[Numbers], Vectors]
"""Gives the layouts at these places."""


def clusters(count: int, fetch: Fetch) -> Numbers:
    """A number for each layout; 0 for one that is like too few others.

    A sample is clustered, and the rest join its clusters. What joins none is sampled again, so rare kinds are found.
    """
    numbers, chance = np.zeros(count, np.int64), np.random.default_rng(0)
    for _ in range(_ROUNDS):
        if len(left := chance.permutation(np.flatnonzero(numbers == 0))) < SMALLEST:
            break
        layouts = fetch(sample := left[:_SAMPLE])
        own = _grouped(layouts)
        if not (is_kept := np.bincount(own)[own] >= SMALLEST).any():
            break
        numbers[sample[is_kept]] = own[is_kept] + numbers.max() + 1
        members = numbers[sample[is_kept]]
        names, places = np.unique(members, return_inverse=True)
        shares = np.eye(len(names), dtype=np.float32)[places] / np.bincount(places).astype(np.float32)
        kept = layouts[is_kept]
        reach = np.clip(_GAP * np.diag(shares.T @ distances(kept, kept) @ shares), _STRAY, ALIKE)
        for chunk in chunks(left[_SAMPLE:]):
            means = distances(fetch(chunk), kept) @ shares
            best = means.argmin(axis=1)
            numbers[chunk] = np.where(means.min(axis=1) <= reach[best], names[best], 0)
        if len(left) <= _SAMPLE:
            break
    return numbers


def _grouped(layouts: Vectors) -> Numbers:
    """Joins the nearest two groups again and again, except across a gap."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    groups: list[list[int] | None] = [[one] for one in range(len(layouts))]
    within, numbers = [0.0] * len(layouts), np.arange(len(layouts))
    for *pair, apart, size in linkage(squareform(distances(layouts, layouts), checks=False), "average").tolist():
        (one, its), (other, theirs) = ((groups[int(n)], within[int(n)]) for n in pair)
        if one and other and apart <= ALIKE and not _is_a_gap(apart, (len(one), its), (len(other), theirs)):
            numbers[other] = numbers[one[0]]
            sums = its * comb(len(one), 2) + theirs * comb(len(other), 2) + apart * len(one) * len(other)
            groups.append(one + other)
            within.append(sums / comb(int(size), 2))
        else:
            groups.append(None)
            within.append(0)
    return numbers


def _is_a_gap(apart: float, *groups: tuple[int, float]) -> bool:
    """Each group has its size, and the mean distance within it."""
    spreads = [within for size, within in groups if size >= SMALLEST]
    return bool(spreads) and apart > max(SAME if len(spreads) > 1 else _STRAY, _GAP * max(spreads))


def chunks(places: Numbers) -> Iterator[Numbers]:
    return (places[start : start + CHUNK] for start in range(0, len(places), CHUNK))


def distances(some: Vectors, others: Vectors) -> Vectors:
    from sklearn.metrics import euclidean_distances

    return np.asarray(euclidean_distances(some, others), np.float32)
