"""A page's pixels, with no masks, for analysis."""

from PIL import Image

from iiif import borrowing, pyramid, tiles
from iiif.image import as_image
from search.models import Page, serves_its_scan


def whole(page: Page, width: int, mode: str = "L") -> Image.Image | None:
    """The whole scan, this many pixels wide, and by default grey."""
    size = width, max(round(page.height * width / page.width), 1)
    if serves_its_scan(page):
        return as_image(tiles.render(pyramid.ensure(page), (0, 0, page.width, page.height), size)).convert(mode)
    return borrowing.scan(page, size, mode) if page.remote_scan else None


def at_most(page: Page, pixels: int, mode: str = "L") -> Image.Image | None:
    return whole(page, max(round(page.width * min((pixels / page.width / page.height) ** 0.5, 1)), 1), mode)
