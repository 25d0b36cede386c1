"""The piece of the scan that a line is read against."""

import math
from typing import NamedTuple

from iiif.scans import Scan
from portal.views.strips import Strip
from search.models import Page
from search.transcript import Box, Transcript

_PIXELS = 1600
_LEAST_SHAPE = 5  # width to height, so that a table's cell is seen among its neighbours
_PHONE_SHAPE = 4
_MOST_PARTS = 3


class LineStrips(NamedTuple):
    whole: Strip
    parts: list[Strip]
    """The same in pieces, one below the other, so that the writing is large enough on a phone."""


def of_line(page: Page, transcript: Transcript, line: int) -> LineStrips | None:
    scan, box = Scan.of(page), transcript.line_box(line) if line < len(transcript.lines) else None
    if not scan or not box:
        return None
    (x, y, width, height), canvas = box, transcript.canvas
    margin = min(width, height) * 0.35
    tall = min(height + 2 * margin, canvas[1])
    wide = min(max(width + 2 * margin, tall * _LEAST_SHAPE), canvas[0])
    left = min(max(x + (width - wide) / 2, 0), canvas[0] - wide)
    top = min(max(y - margin, 0), canvas[1] - tall)

    def strip(start: float, length: float) -> Strip:
        region: Box = int(start), int(top), max(int(length), 1), max(int(tall), 1)
        return Strip(region, scan.pieces(canvas, region, _PIXELS), box)

    whole = strip(left, wide)
    if (count := min(math.ceil(width / tall / _PHONE_SHAPE), _MOST_PARTS)) == 1:
        near = min(max(width + 2 * margin, tall * _LEAST_SHAPE / 2), wide)
        return LineStrips(whole, [strip(min(max(x + (width - near) / 2, 0), canvas[0] - near), near)])
    length = (wide + (count - 1) * tall / 2) / count  # They overlap, so that no letter is only seen cut.
    return LineStrips(whole, [strip(left + n * (length - tall / 2), length) for n in range(count)])
