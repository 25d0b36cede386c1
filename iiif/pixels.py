"""A page's pixels, with no masks, for analysis."""

from PIL import Image

from iiif import borrowing, pyramid, tiles
from iiif.image import as_image
from search.models import Page, serves_its_scan


def grey(page: Page, width: int) -> Image.Image | None:
    """The whole scan, this many pixels wide."""
    size = width, max(round(page.height * width / page.width), 1)
    if serves_its_scan(page):
        return as_image(tiles.render(pyramid.ensure(page), (0, 0, page.width, page.height), size)).convert("L")
    return borrowing.scan(page, size, "L") if page.remote_scan else None
