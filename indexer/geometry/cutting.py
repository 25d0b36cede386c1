"""Cuts a line's ink into its words, by dynamic programming: wide gaps and likely word lengths both count."""

from typing import NamedTuple

import numpy as np

from indexer.geometry.ink import Ink, Integers
from indexer.geometry.track import Floats, letters_wide

_SPREAD = 0.33  # How far one letter's width strays from what is expected, as a share.
_WORD_SPREAD = 0.11  # The same for a whole word, which may be crowded or drawn out.
_GAP_WORTH = 5.0
_CUT_COST = 2.5
_SKIP_COST = 9.0
_MOST_PLACES = 500


class _Places(NamedTuple):
    """Where a word may end and the next begin."""

    ends: Integers
    starts: Integers
    costs: Floats


def cut(ink: Ink, words: list[str]) -> Integers | None:
    """The column at which each word begins, and last the one at which the writing ends."""
    # Loops and flourishes reach over spaces, so the small letters count most.
    weights = np.where(np.abs(ink.heights) <= 0.6, 1, np.where(ink.heights < 0, 0.2, 0.05))
    profile = np.bincount(ink.columns, weights) / ink.letter_height
    widths = np.array([letters_wide(word) for word in words])
    letter = len(profile) / (widths.sum() + len(words) - 1)
    places = _places(profile, letter)
    if len(places.ends) <= len(words):
        return None
    skipped = np.concatenate([[0], profile.cumsum()])[places.ends]
    skipped *= _SKIP_COST * widths.sum() / skipped[-1]
    spaces = np.sort((places.starts - places.ends)[1:-1])[::-1][: len(words) - 1].sum()
    written = places.ends[-1] - places.starts[0] - spaces
    for _ in range(2):  # The first cutting tells how wide this hand's letters are.
        path = _cheapest(places, widths, max(written, 1) / widths.sum(), skipped)
        written = (places.ends[path[1:]] - places.starts[path[:-1]]).sum()
    middles: Integers = (places.ends[path] + places.starts[path]) // 2
    return middles


def _places(profile: Floats, letter: float) -> _Places:
    is_blank = np.concatenate([[True], profile < 0.04, [True]])
    edges = np.flatnonzero(is_blank[1:] != is_blank[:-1])
    ends, starts = np.concatenate([[0], edges[1::2]]), np.concatenate([edges[::2], [len(profile)]])
    costs = -_GAP_WORTH * np.log1p(np.minimum((starts - ends) / letter, 2.5) * 4)
    # Words may also be joined, or crossed by another line's loop: try the thinnest spot of each short stretch.
    stretch = max(int(letter / 2), 2, len(profile) // _MOST_PLACES)
    smooth = np.convolve(profile, np.ones(stretch) / stretch)[stretch // 2 :][: len(profile)]
    whole = len(profile) // stretch * stretch
    thin = (smooth + profile)[:whole].reshape(-1, stretch).argmin(axis=1) + np.arange(0, whole, stretch)
    thin = thin[~is_blank[thin + 1] & (thin > starts[0])]
    thin_costs = _CUT_COST * (smooth[thin] / profile.mean() - 0.3)
    order = np.argsort(np.concatenate([ends, thin]), kind="stable")
    return _Places(*(np.concatenate(pair)[order] for pair in ((ends, thin), (starts, thin), (costs, thin_costs))))


def _cheapest(places: _Places, widths: Floats, letter: float, skipped: Floats) -> Integers:
    """The places around each word. Ink at either end may be left out, at a cost: it may be a rule or a blot."""
    lengths = places.ends[None, :] - places.starts[:, None]
    logs = np.log(np.maximum(lengths, 0) / letter + 0.5)
    barred = np.where(lengths > 0, 0, np.inf)
    total, choices = skipped.copy(), []
    for number, width in enumerate(widths):
        misfit = (logs - np.log(width + 0.5)) ** 2 / (_SPREAD**2 / width + _WORD_SPREAD**2)
        # Heavy tails: a word that is misread or abbreviated must not pull its neighbours along.
        step = total[:, None] + 4 * np.log1p(misfit / 7) + barred
        choices.append(step.argmin(axis=0))
        total = step.min(axis=0) + (places.costs if number < len(widths) - 1 else skipped[-1] - skipped)
    path = [int(total.argmin())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return np.array(path[::-1])
