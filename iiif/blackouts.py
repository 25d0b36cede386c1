"""Paints a page's masks over its pixels. The pyramid is whole; every image passes through here."""

import math

from iiif.tiles import Pixels, Size
from search.formats import Format
from search.transcript import Box

FORMAT = Format("page's blackouts", 1, list[Box])
pack, unpack = FORMAT.pack, FORMAT.unpack

Patch = tuple[slice, slice]
"""Rows and columns of an image."""


def whole(width: int, height: int) -> bytes:
    """For a scan that has not been read yet, and so may show an identity number anywhere."""
    return pack([(0, 0, width, height)])


def patches(packed: bytes | None, region: Box, size: Size) -> list[Patch]:
    """Where masks fall on the region at this size."""
    found = []
    for x, y, width, height in unpack(packed) if packed else ():
        rows, columns = (
            _span(y - region[1], height, size[1], region[3]),
            _span(x - region[0], width, size[0], region[2]),
        )
        if rows.start < rows.stop and columns.start < columns.stop:
            found.append((rows, columns))
    return found


def painted(pixels: Pixels, where: list[Patch]) -> Pixels:
    for patch in where:
        pixels[patch] = 0
    return pixels


def _span(start: int, length: int, pixels: int, whole: int) -> slice:
    """Scaling smears ink into the next pixel, so that is covered too."""
    scale, spill = pixels / whole, pixels != whole
    return slice(max(math.floor(start * scale) - spill, 0), min(math.ceil((start + length) * scale) + spill, pixels))
