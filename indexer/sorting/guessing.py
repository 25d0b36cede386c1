"""Tells a page's kind from the pages that staff have labelled, and knows when it is like none of them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from indexer.sorting.clustering import ALIKE, SAME, distances
from indexer.sorting.layouts import Vectors

_NEIGHBOURS = 2
_MARGIN = 1.2  # The next kind must lie this much further off.
_DOUBT = 1.4  # So far past its reach, a kind is still suggested.


class Guess(NamedTuple):
    kind: int | None
    is_sure: bool = True


class Guesser:
    def __init__(self, examples: Mapping[int | None, Vectors]) -> None:
        """By kind. None has the pages that staff have said are of no kind."""
        self.examples = examples
        self._reach = np.array([_reach(own) for own in examples.values()])

    def guess(self, layouts: Vectors) -> list[Guess]:
        if not (kinds := list(self.examples)):
            return [Guess(None)] * len(layouts)
        far = np.column_stack([_nearest(distances(layouts, own)) for own in self.examples.values()])
        best, ranked = far.argmin(axis=1), np.sort(np.column_stack([far, np.full(len(far), np.inf)]), axis=1)
        is_sure = (ranked[:, 0] <= self._reach[best]) & (ranked[:, 1] > _MARGIN * ranked[:, 0])
        is_near = ranked[:, 0] <= _DOUBT * self._reach[best]
        return [
            Guess(kinds[own], sure) if near else Guess(None)
            for own, sure, near in zip(best.tolist(), is_sure.tolist(), is_near.tolist(), strict=True)
        ]


def _nearest(far: Vectors) -> Vectors:
    return np.asarray(np.sort(far, axis=1)[:, :_NEIGHBOURS].mean(axis=1))


def _reach(examples: Vectors) -> float:
    """As far as its own examples lie from each other, and some more: short for a form, and long for letters."""
    spread = np.percentile(_nearest(np.sort(distances(examples, examples))[:, 1:]), 90) if len(examples) > 1 else 0
    return float(np.clip(1.3 * spread, 0.9 * SAME, 0.85 * ALIKE))
