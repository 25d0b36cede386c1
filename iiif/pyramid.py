"""A page's scan at every scale, as a tiled TIFF of which a request reads only the tiles it needs."""

import hashlib
import io
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash
from PIL import Image, TiffImagePlugin

from iiif import storage
from search import database
from search.models import Page
from search.transcript import Box

TILE = 512
QUALITY = 85  # From 90, libvips stores RGB, and a tile is no longer a plain JPEG.


class ScanUnavailable(Exception):
    """The pyramid is not made, and the original cannot be read."""


class _Level(NamedTuple):
    width: int
    height: int
    offsets: Sequence[int]
    lengths: Sequence[int]
    tables: bytes
    mode: str


def ensure(page: Page, *, recheck: bool = False) -> str:
    """The name of the page's pyramid, made now if need be. `recheck`: its original may have changed."""
    if page.pyramid and not recheck:
        return page.pyramid
    from iiif import originals  # libvips is loaded only by processes that make pyramids.

    with database.locked(database.Lock.PYRAMID, page.id):
        page.refresh_from_db()
        if page.pyramid and not recheck:
            return page.pyramid
        folder, original = storage.folder_of(page.id), Path(page.scan_origin)
        try:
            with original.open("rb") as file:
                name = f"{folder}/{hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()}.tif"
            if not storage.exists(name):
                if originals.describe(original)[:2] != (page.width, page.height):
                    raise originals.ImageError("it has changed since it was loaded; load it again")
                with storage.writing(name) as draft:
                    originals.write_pyramid(original, draft, tile=TILE, quality=QUALITY)
        except (OSError, originals.ImageError) as error:
            raise ScanUnavailable(f"{original}: {getattr(error, 'strerror', None) or error}") from error
        # If the page was loaded again meanwhile, that has asked for a pyramid of its own.
        if Page.objects.filter(id=page.id, scan_stamp=page.scan_stamp).update(pyramid=name):
            storage.clear(folder, keep=name)
        page.pyramid = name
        return name


def discard(page_id: int) -> None:
    with database.locked(database.Lock.PYRAMID, page_id):
        storage.clear(storage.folder_of(page_id))


def scale_factors(width: int, height: int) -> list[int]:
    return [2**level for level in range(max(math.ceil(math.log2(max(width, height) / TILE)), 0) + 1)]


def stored_tile(name: str, region: Box, size: tuple[int, int]) -> bytes | None:
    """The JPEG as it lies in the pyramid, if the request is for exactly one whole tile."""
    x, y, width, height = region
    scale, levels = width // TILE, _levels(name)
    if size != (TILE, TILE) or width != height or width % TILE or x % width or y % width or scale & (scale - 1):
        return None
    if scale.bit_length() > len(levels):
        return None
    with storage.open_for_reading(name) as file:
        return _read_tile(file, levels[scale.bit_length() - 1], x // width, y // width)


def render(name: str, region: Box, size: tuple[int, int]) -> Image.Image:
    """The region, scaled to `size` from the smallest level that has the detail."""
    x, y, width, height = region
    levels = _levels(name)
    shrink = min(width / max(size[0] - 1, 0.5), height / max(size[1] - 1, 0.5))
    depth = min(max(int(shrink), 1).bit_length(), len(levels)) - 1
    level, scale = levels[depth], 2**depth
    right, bottom = min((x + width) / scale, level.width), min((y + height) / scale, level.height)
    left, top = min(x / scale, level.width - 1), min(y / scale, level.height - 1)
    columns = range(int(left) // TILE, math.ceil(right / TILE))
    rows = range(int(top) // TILE, math.ceil(bottom / TILE))
    origin_x, origin_y = columns[0] * TILE, rows[0] * TILE
    sheet = Image.new(level.mode, (math.ceil(right) - origin_x, math.ceil(bottom) - origin_y))
    with storage.open_for_reading(name) as file:
        for row in rows:
            for column in columns:
                tile = Image.open(io.BytesIO(_read_tile(file, level, column, row)), formats=["JPEG"])
                sheet.paste(tile, (column * TILE - origin_x, row * TILE - origin_y))
    wanted = (left - origin_x, top - origin_y, right - origin_x, bottom - origin_y)
    return sheet.resize(size, Image.Resampling.BICUBIC, wanted)


def _read_tile(file: BinaryIO, level: _Level, column: int, row: int) -> bytes:
    number = row * math.ceil(level.width / TILE) + column
    file.seek(level.offsets[number])
    # The tiles share their tables, which are kept as a JPEG of their own: join the two at their markers.
    return level.tables[:-2] + file.read(level.lengths[number])[2:]


@lru_cache(maxsize=512)
def _levels(name: str) -> list[_Level]:
    """A name includes the original's digest, so what it holds never changes."""
    levels = []
    with storage.open_for_reading(name) as file, TiffImagePlugin.TiffImageFile(file) as tiff:
        for number in range(tiff.n_frames):
            tiff.seek(number)
            tags = tiff.tag_v2
            offsets, lengths = tags[TiffImagePlugin.TILEOFFSETS], tags[TiffImagePlugin.TILEBYTECOUNTS]
            mode = "L" if tiff.mode == "L" else "RGB"
            levels.append(_Level(tiff.width, tiff.height, offsets, lengths, tags[TiffImagePlugin.JPEGTABLES], mode))
    return levels
