"""Cuts a spot out of its scan."""

import io

from PIL import Image

from iiif import borrowing, image
from iiif.image_request import ImageRequest
from portal.citing.spots import Spot
from search.gate import Reader
from search.models import serves_its_scan
from search.transcript import Box

_AROUND_A_LINE = 0.3  # of its height, for the strokes that reach out of its box


def frame(spot: Spot) -> Box:
    """The part of the canvas that its clipping shows."""
    if not spot.region:
        return 0, 0, spot.page.width, spot.page.height
    x, y, width, height = spot.region
    margin = round(min(width, height) * _AROUND_A_LINE) if spot.line is not None else 0
    left, top = max(x - margin, 0), max(y - margin, 0)
    return left, top, min(x + width + margin, spot.page.width) - left, min(y + height + margin, spot.page.height) - top


def picture(spot: Spot, reader: Reader, longest: int = 2400) -> Image.Image | None:
    """In RGB, turned, with its masks, and at most `longest` pixels a side. None if this reader gets no scan.

    Raises ScanUnavailable or OSError if the scan cannot be read just now.
    """
    scan = cut(spot.page.id, reader, frame(spot), (longest, longest))
    return scan and turned(scan, spot)


def turned(scan: Image.Image, spot: Spot) -> Image.Image:
    return scan.rotate(-spot.turn, expand=True)


def as_seen(size: tuple[int, int], spot: Spot) -> tuple[int, int]:
    """Width and height change places in a quarter turn."""
    return (size[1], size[0]) if spot.turn % 180 else size


def cut(page_id: int, reader: Reader, region: Box, most: tuple[int, int]) -> Image.Image | None:
    scale = min(1, most[0] / region[2], most[1] / region[3])
    size = max(round(region[2] * scale), 1), max(round(region[3] * scale), 1)
    if scan := image.scan_of(page_id, reader):
        _, body = image.answer(scan, ImageRequest(region, size, False, 0, "default", "JPEG"), "")
        return Image.open(io.BytesIO(body or b"")).convert("RGB")
    page = reader.pages().filter(id=page_id).first()
    if not page or not page.remote_scan or serves_its_scan(page):
        return None
    return borrowing.scan(page, size, "RGB", region)
