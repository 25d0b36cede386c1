"""Reads a pyramid: a tiled TIFF, of which a request reads only the tiles that it needs.

A TIFF pads its edge tiles to full size, but viewers ask for them cropped. So cropped copies follow the TIFF in the same
file, where other readers do not look, and every tile can be sent as it lies. The file ends with a list
of those, and its format.
"""

import io
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import BinaryIO, NamedTuple

import msgspec
import numpy as np
import simplejpeg
from numpy.typing import NDArray
from PIL import TiffImagePlugin

from iiif import storage
from search.formats import NewerFormat
from search.transcript import Box

FORMAT = 1
TILE = 512
QUALITY = 85  # From 90, libvips stores RGB, and a tile is no longer a plain JPEG.
_FRAME = b"\xff\xc0"
_BLOCK = 16
_END_BYTES = 4  # One for the format, counted from zero, and three for the length of the list of edges.
_DIRECTORY_BUFFER = 2**15

Size = tuple[int, int]
Pixels = NDArray[np.uint8]
"""Rows of columns of one or three values."""


class _Level(NamedTuple):
    width: int
    height: int
    offsets: Sequence[int]
    lengths: Sequence[int]
    tables: bytes
    is_grey: bool


_Edges = dict[tuple[Box, Size], tuple[int, int]]
"""The offset and length of each, by the request that it answers."""


def scale_factors(width: int, height: int) -> list[int]:
    return [2**level for level in range(max(math.ceil(math.log2(max(width, height) / TILE)), 0) + 1)]


def stored(name: str, region: Box, size: Size) -> bytes | None:
    """The JPEG as it lies in the pyramid, if the request is for exactly one tile."""
    levels, edges = _directory(name)
    if (region, size) in edges:
        return storage.scans().read(name, *edges[region, size])
    x, y, width, height = region
    scale = width // TILE
    if size != (TILE, TILE) or width != height or width % TILE or x % width or y % width or scale & (scale - 1):
        return None
    if scale.bit_length() > len(levels):
        return None
    with storage.scans().open(name) as file:
        return _read_tile(file, levels[scale.bit_length() - 1], x // width, y // width)


def render(name: str, region: Box, size: Size) -> Pixels:
    with storage.scans().open(name) as file:
        return _render(file, _directory(name)[0], region, size)


def as_jpeg(pixels: Pixels) -> bytes:
    colours, sampling = ("GRAY", "Gray") if pixels.shape[2] == 1 else ("RGB", "420")
    encoded: bytes = simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), QUALITY, colours, sampling)
    return encoded


def append_edges(file: BinaryIO) -> None:
    """To a TIFF that has just been written."""
    levels, edges = _levels(file), []
    for region, size in _edge_requests(levels[0].width, levels[0].height):
        tile = as_jpeg(_render(file, levels, region, size))
        edges.append((region, size, file.seek(0, 2), file.write(tile)))
    file.seek(0, 2)
    length = file.write(msgspec.msgpack.encode(edges))
    file.write(bytes([FORMAT - 1]) + length.to_bytes(_END_BYTES - 1))


def _edge_requests(width: int, height: int) -> Iterator[tuple[Box, Size]]:
    for factor in scale_factors(width, height):
        step = TILE * factor
        for y in range(0, height, step):
            for x in range(0, width, step):
                w, h = min(step, width - x), min(step, height - y)
                if min(w, h) < step:
                    yield (x, y, w, h), (math.ceil(w / factor), math.ceil(h / factor))


def _render(file: BinaryIO | io.RawIOBase, levels: list[_Level], region: Box, size: Size) -> Pixels:
    """The region, scaled to `size` from the smallest level that has the detail."""
    x, y, width, height = region
    # A size may have been rounded up by a pixel, which must not halve the detail of a region only a few pixels across.
    shrink = min(width / max(size[0] - 1, 0.5), height / max(size[1] - 1, 0.5)) if size != (width, height) else 1
    depth = min(max(int(shrink), 1).bit_length(), len(levels)) - 1
    level, scale = levels[depth], 2**depth
    left, top = min(round(x / scale), level.width - 1), min(round(y / scale), level.height - 1)
    right = min(max(round((x + width) / scale), left + 1), level.width)
    bottom = min(max(round((y + height) / scale), top + 1), level.height)
    sheet = np.empty((bottom - top, right - left, 1 if level.is_grey else 3), np.uint8)
    for tile_top in range(top - top % TILE, bottom, TILE):
        for tile_left in range(left - left % TILE, right, TILE):
            tile = _decode(
                _read_tile(file, level, tile_left // TILE, tile_top // TILE), bottom - tile_top, level.is_grey
            )
            part = tile[max(top - tile_top, 0) : bottom - tile_top, max(left - tile_left, 0) : right - tile_left]
            row, column = max(tile_top - top, 0), max(tile_left - left, 0)
            sheet[row : row + part.shape[0], column : column + part.shape[1]] = part
    return _resized(sheet, size)


def _resized(pixels: Pixels, size: Size) -> Pixels:
    height, width, bands = pixels.shape
    if (width, height) == size:
        return pixels
    import cv2  # Tiles need no scaling, and they are all that many processes serve.

    cv2.setNumThreads(1)
    # Between two levels of a pyramid, four neighbours are enough to average.
    method = cv2.INTER_LINEAR if max(width / size[0], height / size[1]) <= 2 else cv2.INTER_AREA
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8).reshape(size[1], size[0], bands)


def _decode(tile: bytes, rows: int, is_grey: bool) -> Pixels:
    """A line of writing is a small part of a tile, so the header is made to say that the tile ends below it."""
    if (rows := rows + _BLOCK) < TILE:
        at = tile.index(_FRAME) + 5
        tile = tile[:at] + rows.to_bytes(2) + tile[at + 2 :]
    pixels: Pixels = simplejpeg.decode_jpeg(tile, "GRAY" if is_grey else "RGB", fastupsample=True, strict=False)
    return pixels


def _read_tile(file: BinaryIO | io.RawIOBase, level: _Level, column: int, row: int) -> bytes:
    number = row * math.ceil(level.width / TILE) + column
    file.seek(level.offsets[number] + 2)
    # The tiles share their tables, which are kept as a JPEG of their own: join the two at their markers.
    return level.tables[:-2] + file.read(level.lengths[number] - 2)


@lru_cache(maxsize=1024)
def _directory(name: str) -> tuple[list[_Level], _Edges]:
    """A name includes the original's digest, so what it holds never changes."""
    with io.BufferedReader(storage.scans().open(name), _DIRECTORY_BUFFER) as file:
        file.seek(-_END_BYTES, 2)
        version, length = file.read(1)[0] + 1, int.from_bytes(file.read(_END_BYTES - 1))
        if version > FORMAT:
            raise NewerFormat("pyramid", version, FORMAT)
        file.seek(-_END_BYTES - length, 2)
        edges = msgspec.msgpack.decode(file.read(length), type=list[tuple[Box, Size, int, int]])
        return _levels(file), {(region, size): (offset, count) for region, size, offset, count in edges}


def _levels(file: BinaryIO) -> list[_Level]:
    file.seek(0)
    tags = TiffImagePlugin.ImageFileDirectory_v2(file.read(8))
    levels = []
    while tags.next:
        file.seek(tags.next)
        tags.load(file)
        width, height = tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH]
        offsets, lengths = tags[TiffImagePlugin.TILEOFFSETS], tags[TiffImagePlugin.TILEBYTECOUNTS]
        is_grey = tags[TiffImagePlugin.SAMPLESPERPIXEL] == 1
        levels.append(_Level(width, height, offsets, lengths, tags[TiffImagePlugin.JPEGTABLES], is_grey))
    return levels
