"""Reads the image files that archives deliver. libvips reads all but JPEG 2000 and PDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyvips
from PIL import Image

from iiif import leaves

MOST_PIXELS = 600_000_000
LONGEST_SIDE = 65_000
_JPEG_2000 = (b"\x00\x00\x00\x0cjP", b"\xff\x4f\xff\x51")
_LOADERS = ("jpegload", "pngload", "tiffload", "webpload")
_LEAST_BELIEVABLE_DPI = 100  # Files that know nothing of their resolution say 1, 72 or 96.

Image.MAX_IMAGE_PIXELS = None  # `describe` has our own limit.
pyvips.cache_set_max(0)


class ImageError(Exception):
    """An image that cannot be used, and why."""


class Original(NamedTuple):
    width: int
    height: int
    """As shown, that is, once turned the way that the file says."""
    orientation: int = 1
    dpi: float | None = None


def describe(path: Path) -> Original:
    """Reads the header alone."""
    with _explained():
        if _is_of_a_pdf(path):
            with leaves.pdf_page(path) as page:
                size, orientation, dpi = leaves.size_of(page), 1, 0
        elif _is_jpeg_2000(path):
            with Image.open(path) as image:
                size, orientation, dpi = image.size, 1, image.info.get("dpi", (0,))[0]
        else:
            header = _open(path)
            size, dpi = (header.width, header.height), header.xres * 25.4
            orientation = header.get("orientation") if header.get_typeof("orientation") else 1
    width, height = size[::-1] if orientation >= 5 else size
    if width * height > MOST_PIXELS or max(size) > LONGEST_SIDE:
        raise ImageError(
            f"it is {width:,} × {height:,} pixels; the limit is {MOST_PIXELS:,} in all and {LONGEST_SIDE:,} a side"
        )
    return Original(width, height, orientation, dpi if dpi >= _LEAST_BELIEVABLE_DPI else None)


def write_pyramid(path: Path, target: Path, *, tile: int, quality: int) -> None:
    """Writes the image upright, in 8-bit grey or sRGB, as a JPEG-tiled TIFF."""
    orientation = describe(path).orientation
    with _explained():
        if _is_of_a_pdf(path):
            with leaves.pdf_page(path) as page:
                image = pyvips.Image.new_from_array(leaves.rendered(page, leaves.scale_of(page)), interpretation="srgb")
        elif _is_jpeg_2000(path):
            image = _decode_jpeg_2000(path)
        else:
            image = _open(path, access="sequential" if orientation == 1 else "random").autorot()
        if image.bands >= 3 and image.get_typeof("icc-profile-data"):
            image = image.icc_transform("srgb", embedded=True, depth=8)
        image = image.colourspace("srgb" if image.bands >= 3 else "b-w")
        if image.hasalpha():
            image = image.flatten(background=255)
        options = {"tile_width": tile, "tile_height": tile, "Q": quality, "keep": "none"}
        image.cast("uchar").tiffsave(str(target), tile=True, pyramid=True, compression="jpeg", **options)


def leaves_of(path: Path) -> list[leaves.Leaf]:
    with _explained():
        return leaves.listed(path)


def _is_of_a_pdf(path: Path) -> bool:
    return leaves.is_leaf(path) and leaves.is_pdf(path.parent)


def _is_jpeg_2000(path: Path) -> bool:
    with leaves.file_of(path).open("rb") as file:
        return file.read(8).startswith(_JPEG_2000)


def _open(path: Path, **options: str | int) -> Any:
    if leaves.is_leaf(path):
        path, options = path.parent, options | {"page": int(path.name) - 1}
    # From a source, as libvips would read "[…]" in a file's name as options.
    image = pyvips.Image.new_from_source(pyvips.Source.new_from_file(str(path)), "", fail_on="truncated", **options)
    if not image.get("vips-loader").startswith(_LOADERS):
        raise ImageError("it is not a JPEG, PNG, TIFF or JPEG 2000 image")
    return image


def _decode_jpeg_2000(path: Path) -> Any:
    with Image.open(path) as image:
        plain = image if image.mode in ("L", "LA", "RGB", "RGBA", "I;16") else image.convert("RGB")
        return pyvips.Image.new_from_array(np.asarray(plain), interpretation="auto")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except pyvips.Error as error:
        detail = error.detail.strip().splitlines() or [error.message]
        is_unknown = "not in a known format" in error.detail
        raise ImageError(
            "it is not an image, or is damaged" if is_unknown else f"it is damaged ({detail[0]})"
        ) from error
    except ValueError as error:
        raise ImageError(str(error)) from error
    except (OSError, SyntaxError) as error:  # Pillow raises both.
        raise ImageError(getattr(error, "strerror", None) or f"it is damaged ({error})") from error
