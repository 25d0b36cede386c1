"""Lifts one line's ink off the page, straightened and set upright, so that word spaces become blank columns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from indexer.geometry.track import Floats, Track

Mask = NDArray[np.bool_]
Integers = NDArray[np.intp]
_HEIGHT = 64  # A line is looked at about this many pixels high,
_LONGEST = 6000  # and at most this many long.
_LEAST_CONTRAST = 0.06
_SLANTS = np.arange(-0.4, 1.35, 0.1)


class Ink(NamedTuple):
    """The line's dark pixels, one to an element."""

    columns: Integers
    """Along the line, with the slant of the hand taken out."""
    heights: Floats
    """From the middle of the small letters, in units of their height; negative above."""
    blots: Integers
    """Which connected stroke it is a part of."""
    points: Floats
    """On the page, in the file's coordinates."""
    letter_height: float
    """Of the small letters, in columns."""
    step: float
    """The width of a column in the file's coordinates."""


def lift(track: Track, page: NDArray[np.uint8], to_pixels: Floats) -> Ink | None:
    """`to_pixels` takes a row of x, y and 1 in the file's coordinates to the page's x and y."""
    pixel = 1 / float(np.hypot(*to_pixels[0]))
    step = max(pixel, track.thickness / _HEIGHT, (track.end - track.start) / _LONGEST)
    along = np.arange(track.start, track.end + step, step)
    middle = track.middle(along)
    reach = track.outline[:, 1] - track.middle(track.outline[:, 0])
    across = np.arange(reach.min(), reach.max() + step, step)
    if min(len(along), len(across)) < 4 or len(across) > 8 * _HEIGHT:
        return None
    frame = np.stack(np.broadcast_arrays(along, across[:, None] + middle), axis=-1)
    points = frame @ track.to_frame.T
    pixels = points @ to_pixels[:2] + to_pixels[2] - 0.5
    strip = ndimage.map_coordinates(page, [pixels[..., 1], pixels[..., 0]], np.float32, order=1, mode="nearest")

    inside = Image.new("1", (len(along), len(across)))
    outline = np.stack([track.outline[:, 0] - along[0], reach - across[0]], axis=1) / step
    ImageDraw.Draw(inside).polygon(outline.ravel().tolist(), fill=1, outline=1)
    dark = _dark(strip, np.asarray(inside), track.thickness / step)
    if dark.sum() < 8:
        return None
    top, bottom = _small_letters(dark, None if track.baseline is None else -across[0] / step)
    blots, _ = ndimage.label(dark, np.ones((3, 3)))
    rows, columns = np.nonzero(_own(blots, top, bottom)[blots])
    if len(rows) < 8:
        return None
    rise: Floats = (top + bottom) / 2 - rows.astype(np.float64)
    upright = _upright(columns, rise)
    return Ink(upright, -rise / (bottom - top), blots[rows, columns], points[rows, columns], bottom - top, step)


def _dark(strip: NDArray[np.float32], inside: Mask, thickness: float) -> Mask:
    """What is darker than the paper around it, without ruled lines."""
    window = max(int(thickness * 0.6), 5)
    # Very bold letters are thicker than the window, and must not pass for dark paper.
    paper = np.maximum(ndimage.grey_closing(strip, (window, window)), 0.55 * np.percentile(strip[::2, ::2], 97))
    darkness = (1 - (strip + 1) / (paper + 1)) * inside
    counts, edges = np.histogram(darkness[inside], 64, (0, 1))
    below, mass = counts.cumsum(), (counts * edges[1:]).cumsum()
    separation = (mass[-1] * below - mass * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    # A little under Otsu's threshold, which breaks hairlines.
    dark: Mask = darkness > max(edges[1 + separation.argmax()] * 0.85, _LEAST_CONTRAST)
    thick = ndimage.maximum_filter1d(dark, 3, axis=0)
    ruled = ndimage.grey_opening(thick, (1, int(thickness * 4) + 20), mode="constant")
    is_thin = ndimage.uniform_filter1d(ruled.astype(np.float32), max(int(thickness / 2), 3), axis=0) < 0.4
    unruled: Mask = dark & ~(ruled & is_thin)
    return unruled


def _small_letters(dark: Mask, baseline: float | None) -> tuple[int, int]:
    """The rows between which letters such as a, e and n lie: where a level line crosses the most strokes."""
    crossings = ndimage.gaussian_filter1d((dark[:, 1:] & ~dark[:, :-1]).sum(axis=1).astype(float), len(dark) / 50)
    rows = np.arange(len(dark))
    expected = len(dark) / 2 if baseline is None else baseline - len(dark) / 8
    peak = int((crossings * np.exp(-(((rows - expected) / len(dark) * 2) ** 2))).argmax())
    sparse = np.flatnonzero(crossings < crossings[peak] * 0.5)
    top, bottom = sparse[sparse < peak].max(initial=-1) + 1, sparse[sparse > peak].min(initial=len(dark))
    return int(top), int(max(bottom, top + 3))


def _own(blots: Integers, top: int, bottom: int) -> Mask:
    """For each blot, whether it is this line's: not a speck, nor a loop that hangs in from a neighbour."""
    sizes = np.bincount(blots.ravel())
    height = bottom - top
    within = np.bincount(blots[top:bottom].ravel(), minlength=len(sizes))
    near = np.bincount(blots[max(top - height, 0) : bottom + height // 2].ravel(), minlength=len(sizes))
    is_cut_off = np.bincount(blots[[0, -1]].ravel(), minlength=len(sizes)) > height / 3
    is_own: Mask = ((within > 0) | ((near == sizes) & ~is_cut_off)) & (sizes > height**2 / 100)
    is_own[0] = False
    return is_own


def _upright(columns: Integers, rise: Floats) -> Integers:
    """Shears by the slant at which strokes pile up in the fewest columns."""
    sheared = columns - np.rint(_SLANTS[:, None] * rise).astype(np.intp)
    sheared -= sheared.min(axis=1, keepdims=True)
    best: Integers = max(sheared, key=lambda one: int((np.bincount(one) ** 2).sum()))
    return best
