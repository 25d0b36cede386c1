"""The parameters of a IIIF Image API request."""

import math
import re
from typing import NamedTuple

from iiif.tiles import TILE
from search.transcript import Box

MOST_AREA = 50_000_000
LONGEST_SIDE = 16_000  # WebP holds no more.
FORMATS = {"jpg": "JPEG", "png": "PNG", "webp": "WEBP"}
QUALITIES = ("default", "color", "gray", "bitonal")
_NUMBER = r"(\d{1,9}(?:\.\d{1,20})?)"


class BadRequest(ValueError):
    status = 400


class TooLarge(BadRequest):
    """The size is larger than the region."""


class NotEnlarged(BadRequest):
    """The same, of a client that has asked for that with ^."""

    status = 501


class ImageRequest(NamedTuple):
    region: Box
    size: tuple[int, int]
    is_mirrored: bool
    rotation: int
    quality: str
    format: str


def parse(canvas: tuple[int, int], parameters: str, version: int = 3) -> ImageRequest:
    if not (parts := re.fullmatch(r"([^/]+)/([^/]+)/([^/]+)/([^/.]+)\.([^/]+)", parameters)):
        raise BadRequest("An image is asked for as region/size/rotation/quality.format.")
    region, size, rotation, quality, suffix = parts.groups()
    if not (turn := re.fullmatch(r"(!?)(0|90|180|270|360)(?:\.0+)?", rotation)):
        raise BadRequest("The rotation must be 0, 90, 180 or 270, with ! before it to mirror.")
    if quality not in QUALITIES:
        raise BadRequest(f"The quality must be one of {', '.join(QUALITIES)}.")
    if suffix not in FORMATS:
        raise BadRequest(f"The format must be one of {', '.join(FORMATS)}.")
    box = _region(region, *canvas)
    if version == 2 and size == "full":
        size = "pct:100"
    elif version == 2 and (bounds := re.fullmatch(r"!(\d{1,9}),(\d{1,9})", size)):  # There, it need not be reached.
        size = f"!{min(int(bounds[1]), box[2])},{min(int(bounds[2]), box[3])}"
    may_enlarge = version == 3 and size.startswith("^")
    try:
        sides = _size(size[may_enlarge:], box, canvas)
    except TooLarge as error:
        if may_enlarge:
            raise NotEnlarged("Images are not enlarged.") from error
        raise
    return ImageRequest(box, sides, bool(turn[1]), int(turn[2]) % 360, quality, FORMATS[suffix])


def largest_size(width: int, height: int) -> tuple[int, int]:
    scale = min(1, (MOST_AREA / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))
    return max(int(width * scale), 1), max(int(height * scale), 1)


def _region(text: str, width: int, height: int) -> Box:
    if text == "full":
        return 0, 0, width, height
    if text == "square":
        side = min(width, height)
        return (width - side) // 2, (height - side) // 2, side, side
    if percent := re.fullmatch("pct:" + ",".join([_NUMBER] * 4), text):
        x, y, w, h = (
            round(float(n) * side / 100) for n, side in zip(percent.groups(), (width, height) * 2, strict=True)
        )
    elif re.fullmatch(r"\d{1,9}(,\d{1,9}){3}", text):
        x, y, w, h = map(int, text.split(","))
    else:
        raise BadRequest("The region must be full, square, x,y,w,h or pct:x,y,w,h.")
    if not w or not h or x >= width or y >= height:
        raise BadRequest("The region is empty or lies outside the image.")
    return x, y, min(w, width - x), min(h, height - y)


def _size(text: str, region: Box, canvas: tuple[int, int]) -> tuple[int, int]:
    width, height = region[2:]
    if text == "max":
        return largest_size(width, height)
    if percent := re.fullmatch(f"pct:{_NUMBER}", text):
        w, h = width * float(percent[1]) / 100, height * float(percent[1]) / 100
    elif bounds := re.fullmatch(r"!(\d{1,9}),(\d{1,9})", text):
        scale = min(int(bounds[1]) / width, int(bounds[2]) / height)
        w, h = width * scale, height * scale
        if scale <= 1 and _is_over_the_limits(round(w), round(h)):  # It is the best fit within our limits too.
            return largest_size(width, height)
    elif (sides := re.fullmatch(r"(\d{0,9}),(\d{0,9})", text)) and text != ",":
        w = int(sides[1]) if sides[1] else width * int(sides[2]) / height
        h = int(sides[2]) if sides[2] else height * w / width
        factor = 2 ** round(math.log2(width / w)) if 0 < w <= width else 1
        if not sides[2] and math.ceil(width / factor) == w:
            listed = math.ceil(height / factor)  # As `sizes` and `tiles` have it.
            h = listed if abs(listed - h) <= 1 or _is_listed(region, canvas, factor) else h
        if not sides[2] and w * h > MOST_AREA - w and 0 < w <= largest_size(width, height)[0]:
            h = min(h, MOST_AREA // w)  # Rounding must not take the widest that we offer over the limit.
    else:
        raise BadRequest("The size must be max, w,, ,h, w,h, !w,h or pct:n. Images are not enlarged.")
    size = max(round(w), 1), max(round(h), 1)
    if not w or not h:
        raise BadRequest("The size must be above zero.")
    if size[0] > width or size[1] > height:
        raise TooLarge("The size must be no larger than the region.")
    if _is_over_the_limits(*size):
        raise BadRequest(f"The size may be at most {MOST_AREA:,} pixels, and {LONGEST_SIDE:,} a side.")
    return size


def _is_over_the_limits(width: int, height: int) -> bool:
    return width * height > MOST_AREA or max(width, height) > LONGEST_SIDE


def _is_listed(region: Box, canvas: tuple[int, int], factor: int) -> bool:
    """Whether it is a tile at this scale, or the whole image at one of its `sizes`."""
    x, y, step = *region[:2], TILE * factor
    is_tile = not x % step and not y % step and region[2:] == (min(step, canvas[0] - x), min(step, canvas[1] - y))
    return step < 2 * max(canvas) and (is_tile or region[2:] == canvas)
