"""IIIF Image API 3.0 and 2.1."""

import io
import math
from typing import Any, NamedTuple

from PIL import Image, ImageOps
from xxhash import xxh3_64_hexdigest

from iiif import addresses, blackouts, image_request, pyramid, tiles
from iiif.image_request import ImageRequest
from search import database
from search.gate import PASSED_RULES, Reader
from search.models import SERVES_ITS_SCAN

_SCAN = f"""
    SELECT width, height, pyramid, blackouts FROM search_page
    WHERE id = $2 AND {SERVES_ITS_SCAN} AND rule_id IN ({PASSED_RULES})
""".encode()
_FEATURES = ["mirroring"]


class Scan(NamedTuple):
    page_id: int
    width: int
    height: int
    pyramid: str
    """Empty until it is made."""
    blackouts: bytes | None


class Answer(NamedTuple):
    headers: dict[str, str]
    body: bytes | None
    """None if the client has it already."""


def scan_of(page_id: int, reader: Reader) -> Scan | None:
    rows = database.hot_rows(_SCAN, database.array(reader.audiences), b"%d" % page_id)
    for width, height, name, masks in rows:
        return Scan(page_id, int.from_bytes(width), int.from_bytes(height), name.decode(), masks)
    return None


def information(scan: Scan, version: int) -> dict[str, Any]:
    factors = tiles.scale_factors(scan.width, scan.height)
    sizes = [(math.ceil(scan.width / factor), math.ceil(scan.height / factor)) for factor in reversed(factors)]
    address = addresses.absolute(addresses.image_service(scan.page_id, version))
    limits = {"maxWidth": image_request.LONGEST_SIDE, "maxArea": image_request.MOST_AREA}
    qualities = list(image_request.QUALITIES[1:])
    if version == 3:
        own = {"id": address, "type": "ImageService3", "profile": "level2", **limits}
        own |= {"extraFormats": ["webp"], "extraQualities": qualities, "extraFeatures": _FEATURES}
    else:
        extras = {"formats": ["webp"], "qualities": qualities, "supports": [*_FEATURES, "regionSquare"], **limits}
        own = {"@id": address, "profile": ["http://iiif.io/api/image/2/level2.json", extras]}
    return {
        "@context": f"http://iiif.io/api/image/{version}/context.json",
        **own,
        "protocol": "http://iiif.io/api/image",
        "width": scan.width,
        "height": scan.height,
        "sizes": [{"width": w, "height": h} for w, h in sizes if image_request.largest_size(w, h) == (w, h)],
        "tiles": [{"width": tiles.TILE, "height": tiles.TILE, "scaleFactors": factors}],
    }


def answer(scan: Scan, wanted: ImageRequest, known_tags: str) -> Answer:
    return pyramid.reading(scan.page_id, scan.pyramid, lambda name: _answer(name, scan, wanted, known_tags))


def _answer(name: str, scan: Scan, wanted: ImageRequest, known_tags: str) -> Answer:
    tag = f'"{name.rpartition("/")[2]}{xxh3_64_hexdigest(scan.blackouts) if scan.blackouts else ""}"'
    headers = {"ETag": tag, "Content-Type": f"image/{wanted.format.lower()}"}
    return Answer(headers, None if tag in known_tags else _encode(name, wanted, scan.blackouts))


def _encode(name: str, wanted: ImageRequest, masks: bytes | None) -> bytes:
    patches = blackouts.patches(masks, wanted.region, wanted.size)
    is_plain = wanted.quality in ("default", "color") and not wanted.rotation and not wanted.is_mirrored
    is_plain_jpeg = is_plain and wanted.format == "JPEG"
    if is_plain_jpeg and not patches and (tile := tiles.stored(name, wanted.region, wanted.size)):
        return tile
    pixels = blackouts.painted(tiles.render(name, wanted.region, wanted.size), patches)
    if is_plain_jpeg:
        return tiles.as_jpeg(pixels)
    image = as_image(pixels)
    if wanted.is_mirrored:
        image = ImageOps.mirror(image)
    if wanted.rotation:
        image = image.rotate(-wanted.rotation, expand=True)
    if wanted.quality in ("gray", "bitonal"):
        image = image.convert("L")
    if wanted.quality == "bitonal":
        image = image.convert("1", dither=Image.Dither.NONE)
    encoded = io.BytesIO()
    image.save(encoded, wanted.format, quality=tiles.QUALITY, compress_level=3)
    return encoded.getvalue()


def as_image(pixels: tiles.Pixels) -> Image.Image:
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
