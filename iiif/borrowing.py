"""Fetches the pixels of a page that another archive serves."""

import io

import msgspec
from PIL import Image

from iiif import fetching
from iiif.scans import Scan
from iiif.tiles import Size
from search.models import Page
from search.transcript import Box

_MOST_BYTES = 200_000_000
_MOST_PIXELS = 150_000_000


class ScanUnavailable(Exception):
    """The pyramid is not made, and the original cannot be read."""


def scan(page: Page, size: Size, mode: str, region: Box | None = None) -> Image.Image:
    """The whole page, or a region of its canvas. Raises OSError where it may be worth trying again."""
    remote, canvas = msgspec.convert(page.remote_scan, Scan), (page.width, page.height)
    if size[0] * size[1] > _MOST_PIXELS:
        raise ScanUnavailable(f"{remote.url}: its canvas has more than {_MOST_PIXELS:,} pixels")
    region = region or (0, 0, *canvas)
    sheet, scale = Image.new(mode, size, "white"), size[0] / region[2]
    for url, box in remote.pieces(canvas, region, size[0]):
        try:
            content = fetching.fetch(url, remote.named_hosts, _MOST_BYTES)[0]
        except fetching.FetchError as error:
            raise (ScanUnavailable if isinstance(error, fetching.Forbidden) else OSError)(f"{url}: {error}") from error
        image = Image.open(io.BytesIO(content), formats=["JPEG", "PNG"])
        if image.width * image.height > _MOST_PIXELS:
            raise ScanUnavailable(f"{url}: it has more than {_MOST_PIXELS:,} pixels")
        x, y, across, down = (round(side * scale) for side in (box[0] - region[0], box[1] - region[1], *box[2:]))
        sheet.paste(image.convert(mode).resize((max(across, 1), max(down, 1))), (x, y))
    return sheet
