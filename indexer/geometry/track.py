"""The path of a line across the page, however it slants or turns."""

import unicodedata
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike, NDArray

from search.transcript import Shape

Floats = NDArray[np.float64]
_OUTLINE_POINTS = 240
_SPACE = 0.9
_WIDTHS = {
    **dict.fromkeys(".,:;'’‘`´!|¬", 0.4),
    **dict.fromkeys('ijlſ()[]/-⸗"”“', 0.6),
    **dict.fromkeys("ftrIJ1", 0.8),
    **dict.fromkeys("ces", 0.85),
    **dict.fromkeys("nudhkp", 1.1),
    **dict.fromkeys("mwæœ&%", 1.55),
    **dict.fromkeys("MWÆ—…", 2.1),
    "^": 0,
}


@lru_cache(maxsize=2**14)
def letters_wide(word: str) -> float:
    """About how wide a word is written, with "o" as 1."""
    letters = (char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))
    return max(sum(_WIDTHS.get(char, 1.6 if char.isupper() else 1) for char in letters), 0.4)


class Track:
    """A frame that follows a line: `u` runs along the writing, and `v` down across it."""

    def __init__(self, corners: Floats, shape: Shape | None) -> None:
        left, top, right, bottom = corners.tolist()
        has_outline = shape is not None and len(shape.polygon) >= 6
        outline = shape.polygon if shape and has_outline else [left, top, right, top, right, bottom, left, bottom]
        polygon = np.array(outline, np.float64).reshape(-1, 2)
        baseline = np.array(shape.baseline if shape else [], np.float64).reshape(-1, 2)
        has_baseline = len(baseline) > 1 and np.hypot(*(baseline[-1] - baseline[0])) > 0.3 * max(
            right - left, bottom - top
        )
        dense = _densified(polygon)
        x, y = baseline[-1] - baseline[0] if has_baseline else _long_axis(dense) if has_outline else (1, 0)
        if not has_outline and abs(y) < abs(x) * 0.03:  # A box's own sides are truer than so slight a slant.
            y = 0
        self.to_frame: Floats = np.array([[x, -y], [y, x]]) / np.hypot(x, y)
        self.polygon = polygon @ self.to_frame
        self.baseline = baseline @ self.to_frame if has_baseline else None
        self.outline = dense @ self.to_frame
        self.start, self.end = float(self.polygon[:, 0].min()), float(self.polygon[:, 0].max())

    @cached_property
    def thickness(self) -> float:
        """The line's mean height."""
        u, v = self.polygon.T
        area = abs(float(u @ np.roll(v, 1) - v @ np.roll(u, 1))) / 2
        return max(area / max(self.end - self.start, 1), float(np.ptp(v)) / 6, 1)

    def middle(self, along: Floats) -> Floats:
        """The `v` that the writing follows at each `u`: its baseline, bends and all, or else 0."""
        if self.baseline is None:
            return np.zeros_like(along)
        u, v = self.baseline[self.baseline[:, 0].argsort()].T
        return np.asarray(np.interp(along, u, v))

    def shared_out(self, words: list[str], between: tuple[float, float] | None = None) -> Floats:
        """Word boxes by the usual widths of their letters: the best guess until the ink is seen."""
        widths = [letters_wide(word) for word in words]
        ends = np.array(list(accumulate(width + _SPACE for width in widths))) - _SPACE
        starts = ends - widths
        start, end = between or (self.start, self.end)
        spans = start + np.stack([starts, ends], axis=1) * (end - start) / ends[-1]
        slack = (self.end - self.start) / _OUTLINE_POINTS * 2
        u, v = self.outline.T
        near = (u >= spans[:, :1] - slack) & (u <= spans[:, 1:] + slack)
        near[~near.any(axis=1)] = True
        tops, bottoms = np.where(near, v, np.inf).min(axis=1), np.where(near, v, -np.inf).max(axis=1)
        return self.on_page(np.stack([spans[:, 0], tops, spans[:, 1], bottoms], axis=1))

    def on_page(self, rectangles: ArrayLike) -> Floats:
        """The upright box around each rectangle of the frame."""
        points = np.asarray(rectangles)[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ self.to_frame.T
        return np.hstack([points.min(axis=1), points.max(axis=1)])


def _densified(polygon: Floats) -> Floats:
    closed = np.vstack([polygon, polygon[:1]])
    distance = np.concatenate([[0], np.hypot(*np.diff(closed, axis=0).T).cumsum()])
    steps = np.linspace(0, distance[-1], _OUTLINE_POINTS)
    return np.stack([np.interp(steps, distance, closed[:, 0]), np.interp(steps, distance, closed[:, 1])], axis=1)


def _long_axis(outline: Floats) -> tuple[float, float]:
    """The direction of a line with no baseline; level, unless it is clearly long in another."""
    centred = outline - outline.mean(axis=0)
    (across, along), axes = np.linalg.eigh(centred.T @ centred)
    if along <= 9 * across:
        return 1, 0
    x, y = axes[:, 1].tolist()
    # Left to right; or, standing on end, upwards, as margins are mostly written.
    is_backwards = x < 0 if abs(x) > 0.2 else y > 0
    return (-x, -y) if is_backwards else (x, y)
