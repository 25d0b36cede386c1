"""A page's pixels, for analysis. Another archive's are fetched for the moment and not kept."""

import io

from PIL import Image

from iiif import fetching, pyramid, tiles
from iiif.image import as_image
from iiif.scans import Scan
from search.models import Page

_MOST_BYTES = 200_000_000
_MOST_PIXELS = 150_000_000


def grey(page: Page, width: int) -> Image.Image | None:
    """The whole scan, this many pixels wide."""
    canvas, scan = (page.width, page.height), Scan.of(page)
    size = width, max(round(page.height * width / page.width), 1)
    if scan is None:
        return None
    if page.scan_origin:
        return as_image(tiles.render(pyramid.ensure(page), (0, 0, *canvas), size)).convert("L")
    sheet, scale = Image.new("L", size, 255), width / page.width
    for url, box in scan.pieces(canvas, (0, 0, *canvas), width):
        try:
            image = Image.open(
                io.BytesIO(fetching.fetch(url, scan.named_hosts, _MOST_BYTES)[0]), formats=["JPEG", "PNG"]
            )
        except fetching.FetchError as error:
            raise (pyramid.ScanUnavailable if isinstance(error, fetching.Forbidden) else OSError)(
                f"{url}: {error}"
            ) from error
        if image.width * image.height > _MOST_PIXELS:
            raise pyramid.ScanUnavailable(f"{url}: it has more than {_MOST_PIXELS:,} pixels")
        x, y, across, down = (round(side * scale) for side in box)
        sheet.paste(image.convert("L").resize((max(across, 1), max(down, 1))), (x, y))
    return sheet
