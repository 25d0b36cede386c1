"""Finds the transform from a file's coordinates to the pixels of its scan."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from indexer.readers.draft import Reading
from search.transcript import Transcript, Transform

_SHAPE_TOLERANCE = 0.012
_BLANK_CANVAS = (1000, 1414)
_IDENTITY: Transform = (1, 0, 0, 0, 1, 0)
# From stored to shown, for each EXIF orientation that swaps the sides, on a page measured from 0 to 1.
_TURNS: dict[int, Transform] = {
    5: (0, 1, 0, 1, 0, 0),
    6: (0, -1, 1, 1, 0, 0),
    7: (0, -1, 1, -1, 0, 1),
    8: (0, 1, 0, -1, 0, 1),
}


class Canvas(NamedTuple):
    width: int
    height: int
    orientation: int = 1
    dpi: float | None = None


def place(reading: Reading, canvas: Canvas | None) -> tuple[Transcript, str]:
    """The transcript on its canvas; and where it does not fit, the reason, and a transcript without boxes."""
    transcript = reading.transcript
    if canvas is None:
        canvas = Canvas(*(max(math.ceil(side), 1) for side in transcript.size or _extent(transcript)))
        size = transcript.size or canvas[:2]
    elif transcript.size:
        size = transcript.size
    elif transcript.units_per_inch is None:
        size = canvas[:2]
    elif canvas.dpi:
        size = (
            canvas.width * transcript.units_per_inch / canvas.dpi,
            canvas.height * transcript.units_per_inch / canvas.dpi,
        )
    else:
        return _unplaced(transcript, canvas, "it gives no page size, and its image no resolution")

    if not transcript.size and any(far > side * 1.05 for far, side in zip(_extent(transcript), size, strict=True)):
        return _unplaced(transcript, canvas, "it gives no page size, and its text lies outside the image")
    if _has_shape(size, canvas.width, canvas.height):
        turn = (1, 0, 0, 0, -1, 1) if reading.counts_from_bottom else _IDENTITY
    elif not _has_shape(size, canvas.height, canvas.width):
        shapes = f"{size[0]:g} × {size[1]:g}, and its image {canvas.width} × {canvas.height}"
        return _unplaced(transcript, canvas, f"the shapes differ: the page is {shapes}")
    elif canvas.orientation in _TURNS:
        turn = _TURNS[canvas.orientation]
    else:
        return _unplaced(transcript, canvas, "its image is turned a quarter, and does not say which way")
    (a, b, c, d, e, f), (width, height) = turn, canvas[:2]
    transform = (
        a * width / size[0],
        b * width / size[1],
        c * width,
        d * height / size[0],
        e * height / size[1],
        f * height,
    )
    return replace(transcript, canvas=(width, height), transform=transform), ""


def _unplaced(transcript: Transcript, canvas: Canvas, reason: str) -> tuple[Transcript, str]:
    return replace(transcript, canvas=canvas[:2], transform=None), reason if transcript.lines else ""


def _has_shape(size: tuple[float, float], width: int, height: int) -> bool:
    return abs(math.log(size[0] / size[1] * height / width)) <= _SHAPE_TOLERANCE + 2 / min(width, height)


def _extent(transcript: Transcript) -> tuple[float, float]:
    right, bottom = transcript.corners()[:, 2:].max(axis=0, initial=0).tolist()
    return (min(right, 2**31 - 1), min(bottom, 2**31 - 1)) if right and bottom else _BLANK_CANVAS
