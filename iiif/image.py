"""IIIF Image API 3.0."""

import io
import math
from typing import Any

from PIL import Image, ImageOps

from iiif import addresses, image_request, pyramid
from iiif.image_request import ImageRequest
from search.models import Page


def information(page: Page, base: str) -> dict[str, Any]:
    factors = pyramid.scale_factors(page.width, page.height)
    sizes = [(math.ceil(page.width / factor), math.ceil(page.height / factor)) for factor in reversed(factors)]
    return {
        "@context": "http://iiif.io/api/image/3/context.json",
        "id": base + addresses.image_service(page.id),
        "type": "ImageService3",
        "protocol": "http://iiif.io/api/image",
        "profile": "level2",
        "width": page.width,
        "height": page.height,
        "maxWidth": image_request.LONGEST_SIDE,
        "maxArea": image_request.MOST_AREA,
        "sizes": [{"width": w, "height": h} for w, h in sizes if image_request.largest_size(w, h) == (w, h)],
        "tiles": [{"width": pyramid.TILE, "height": pyramid.TILE, "scaleFactors": factors}],
        "extraFormats": ["webp"],
        "extraQualities": ["color", "gray", "bitonal"],
        "extraFeatures": ["mirroring"],
    }


def encode(name: str, wanted: ImageRequest) -> bytes:
    is_plain = wanted.quality in ("default", "color") and not wanted.rotation and not wanted.is_mirrored
    if is_plain and wanted.format == "JPEG" and (tile := pyramid.stored_tile(name, wanted.region, wanted.size)):
        return tile
    image = pyramid.render(name, wanted.region, wanted.size)
    if wanted.is_mirrored:
        image = ImageOps.mirror(image)
    if wanted.rotation:
        image = image.rotate(-wanted.rotation, expand=True)
    if wanted.quality in ("gray", "bitonal"):
        image = image.convert("L")
    if wanted.quality == "bitonal":
        image = image.convert("1", dither=Image.Dither.NONE)
    encoded = io.BytesIO()
    image.save(encoded, wanted.format, quality=pyramid.QUALITY, compress_level=3)
    return encoded.getvalue()
