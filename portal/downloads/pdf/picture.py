"""A page's scan as a PDF holds it: masked, and no larger than its writing needs."""

import io
from statistics import median

from iiif import blackouts, borrowing, image, pyramid, tiles
from portal.downloads.pdf.paper import Picture
from search.models import Page, serves_its_scan
from search.transcript import Transcript

_LEAST_SIDE, _MOST_SIDE = 2200, 5000  # The longer side. The first is 190 dots an inch on A4.
_LINE_PIXELS = 24
_QUALITY = 60


def of(page: Page, transcript: Transcript) -> Picture:
    """Raises ScanUnavailable or OSError."""
    size, whole = _size(page, transcript), (0, 0, page.width, page.height)
    if serves_its_scan(page):
        # Making a pyramid reads the row again, and the masks must stay those that passed the gate with the text.
        pixels = pyramid.reading(page.id, page.pyramid, lambda name: tiles.render(name, whole, size))
        patches = blackouts.patches(bytes(page.blackouts or b""), whole, size)
        scan = image.as_image(blackouts.painted(pixels, patches))
    else:
        scan = borrowing.scan(page, size, "RGB")
    encoded = io.BytesIO()
    scan.save(encoded, "JPEG", quality=_QUALITY, optimize=True)
    return Picture(encoded.getvalue(), *size, scan.mode == "L")


def _size(page: Page, transcript: Transcript) -> tiles.Size:
    """A newspaper needs more pixels than a letter does."""
    heights = [min(box[2:]) for line in range(len(transcript.lines)) if (box := transcript.line_box(line))]
    side = max(page.width, page.height)
    legible = _LINE_PIXELS / median(heights) if heights else 0
    scale = min(max(legible, _LEAST_SIDE / side), _MOST_SIDE / side, 1)
    return max(round(page.width * scale), 1), max(round(page.height * scale), 1)
