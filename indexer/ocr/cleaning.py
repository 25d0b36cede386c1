"""Makes a scan into black ink on white, level and of one size, and remembers the way back to its pixels."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]
Matrix = NDArray[np.float64]

LETTER = 18
"""How many pixels a letter is high when cleaned, in the median."""
_PAPER_SIDE, _PAPER_SPOT = 400, 11  # At this size, whatever is narrower than the spot is ink.
_FAINTEST_INK = 0.07  # of the paper's brightness
_MOST_GRAIN = 0.05  # of the ink's strength
_AROUND = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)
_MOST_SKEW = 15  # degrees
_MOST_PIXELS = 60_000_000
_FEWEST_LETTERS = 5

cv2.setNumThreads(1)


class Cleaned(NamedTuple):
    ink: Grey
    """0 is paper, and 255 full ink."""
    to_scan: Matrix
    """From its pixels to those of the scan."""
    turn: int = 0
    """How many degrees clockwise the scan has been turned, in quarters."""
    is_blank: bool = False

    def turned(self, degrees: int) -> Cleaned:
        ink, to_scan = self.ink, self.to_scan
        for _ in range(degrees // 90):
            to_scan = to_scan @ np.array([[0, 1, 0], [-1, 0, ink.shape[0]], [0, 0, 1]])
            ink = cv2.rotate(ink, cv2.ROTATE_90_CLOCKWISE)
        return Cleaned(ink, to_scan, (self.turn + degrees) % 360, self.is_blank)


def clean(scan: Grey) -> Cleaned:
    """Its lines run across, but it may be upside down."""
    if min(scan.shape) < LETTER:
        return Cleaned(np.zeros_like(scan), np.eye(3), is_blank=True)
    ink = _without_noise(_darkness(scan))
    threshold, marks = _marks(ink)
    letters = _letters(marks)
    if len(letters) < _FEWEST_LETTERS:
        return Cleaned(marks, np.eye(3), is_blank=bool(marks.mean() < 0.5))
    inked = inner[inner > threshold] if (inner := _inner(ink)).max() > threshold else ink[marks > 0]
    full = max(float(np.percentile(inked, 80)), threshold)
    floor = threshold * 0.25
    page = Cleaned(np.clip((ink - floor) * (255 / (full - floor)), 0, 255).astype(np.uint8), np.eye(3))
    if _is_sideways(marks, float(np.median(letters[:, 2:4].max(axis=1)))):
        page, letters = page.turned(90), _letters(cv2.rotate(marks, cv2.ROTATE_90_CLOCKWISE))
    height = _usual_height(letters)
    scale = min(LETTER / height, 4, (_MOST_PIXELS / ink.size) ** 0.5)
    return _levelled(page, _skew(letters, height), scale)


def _darkness(scan: Grey) -> Grey:
    """How much darker each pixel is than the paper around it. Stains, shadows and borders count as paper."""
    height, width = scan.shape
    shrink = min(_PAPER_SIDE / max(height, width), 1)
    small = cv2.resize(scan, (round(width * shrink) or 1, round(height * shrink) or 1), interpolation=cv2.INTER_AREA)
    if _is_negative(small):
        scan, small = 255 - scan, 255 - small
    spot = np.ones((_PAPER_SPOT, _PAPER_SPOT), np.uint8)
    paper: Grey = cv2.morphologyEx(small, cv2.MORPH_CLOSE, spot).astype(np.float32)
    least = max(float(np.percentile(paper, 75)) * 0.6, 1)
    paper = cv2.resize(paper, (width, height))
    darkness = (paper - scan) / np.maximum(paper, least)
    return np.asarray(darkness - np.median(darkness[::4, ::4]))


def _is_negative(small: Grey) -> bool:
    """As microfilm is: what stands out from its surroundings is light, and the ground is dark."""
    detail = small.astype(np.float32) - cv2.medianBlur(small, 2 * _PAPER_SPOT + 1)
    return bool(np.median(small) < 128 and (detail > 15).sum() > 2 * (detail < -15).sum())


def _without_noise(ink: Grey) -> Grey:
    """Smooths no more than it takes for the grain to stay well below the ink."""
    ink = np.clip(ink, cv2.erode(ink, _AROUND), cv2.dilate(ink, _AROUND))  # A lone pixel is never writing.
    strength = max(float(np.percentile(_inner(cv2.blur(ink, (3, 3))), 99.5)), _FAINTEST_INK)
    if (excess := _grain(ink) / (strength * _MOST_GRAIN)) < 1:
        return ink
    ink = np.where(np.abs(ink - (median := cv2.medianBlur(ink, 3))) > 1.5 * strength, median, ink)
    return cv2.GaussianBlur(ink, (0, 0), min(0.3 + 0.35 * excess, 0.35 + max(ink.shape) / 3500))


def _inner(ink: Grey) -> Grey:
    """A sample that leaves out the sheet's edges, which are often darker than its ink."""
    down, across = (side // 12 for side in ink.shape)
    return ink[down : ink.shape[0] - down : 3, across : ink.shape[1] - across : 3]


def _grain(ink: Grey) -> float:
    """The paper's own spread, as told by what is lighter than it."""
    lightest, middle = np.percentile(_inner(ink), [16, 50])
    return float(middle - lightest)


def _marks(ink: Grey) -> tuple[float, Grey]:
    levels = np.clip(_inner(ink) * 255, 0, 255).astype(np.uint8)
    parting = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)[0] / 255
    threshold = max(parting, _FAINTEST_INK, 5 * _grain(ink))
    return threshold, (ink > threshold).astype(np.uint8) * np.uint8(255)


def _letters(marks: Grey) -> Grey:
    """The blots that are neither specks nor rules."""
    found = blots(marks)
    longest, shortest = found[:, 2:4].max(axis=1), found[:, 2:4].min(axis=1)
    least = max(max(marks.shape) / 500, 4) if max(marks.shape) < 4000 else 8
    is_letter = (longest >= least) & (shortest >= 3) & (longest < 8 * shortest) & (longest < max(marks.shape) / 6)
    return np.asarray(found[is_letter])


def _usual_height(letters: Grey) -> float:
    """The median by width, so that dots and crumbs count for little."""
    return float(np.median(np.repeat(letters[:, 3], np.minimum(letters[:, 2], letters[:, 3]))))


def _is_sideways(marks: Grey, letter: float) -> bool:
    """Letters run together along their line sooner than across it."""
    reach = max(round(letter * 0.5), 2)
    along, across = len(blots(grown(marks, 1, reach))), len(blots(grown(marks, reach, 1)))
    return across * 1.1 < along


def _skew(letters: Grey, height: float) -> float:
    """The slope, in degrees, at which the letters' feet line up best."""
    x, y = letters[:, 0] + letters[:, 2] / 2, letters[:, 1] + letters[:, 3]

    def sharpness(degrees: float) -> float:
        level = (y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees))) / (height / 8)
        counts = np.convolve(np.bincount((level - level.min()).astype(int)), [1, 2, 3, 2, 1])
        return float(counts @ counts)

    rough = max(sorted(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.25), key=abs), key=sharpness)
    return float(max(rough + np.array([0, -0.08, 0.08, -0.16, 0.16]), key=sharpness))


def _levelled(page: Cleaned, skew: float, scale: float) -> Cleaned:
    height, width = page.ink.shape
    forward = np.vstack([cv2.getRotationMatrix2D((0, 0), skew, scale), [0, 0, 1]])
    corners = forward[:2] @ np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    forward[:2, 2] = LETTER - corners.min(axis=1)  # Tesseract wants a margin.
    across, down = np.ceil(np.ptp(corners, axis=1)).astype(int) + 2 * LETTER
    ink = cv2.GaussianBlur(page.ink, (0, 0), 0.4 / scale) if scale < 0.7 else page.ink
    ink = cv2.warpAffine(ink, forward[:2], (across, down), flags=cv2.INTER_CUBIC)
    return page._replace(ink=ink, to_scan=page.to_scan @ np.linalg.inv(forward))


def without_rules(ink: Grey) -> Grey:
    """Of a cleaned page. Rules, the frames of stamps and the sheet's edges would be read as letters."""
    marks = (ink > 90).astype(np.uint8)
    rules = runs(marks, 1, 4 * LETTER) | runs(marks, 5 * LETTER, 1)
    return np.where(grown(rules, 3, 3), 0, ink)


def blots(marks: Grey) -> Grey:
    """The left, top, width, height and area of each."""
    return cv2.connectedComponentsWithStats(marks)[2][1:]


def grown(marks: Grey, height: int, width: int) -> Grey:
    return cv2.dilate(marks, np.ones((height, width), np.uint8))


def runs(marks: Grey, height: int, width: int) -> Grey:
    """What has room for a rectangle of this size."""
    return cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((height, width), np.uint8))
