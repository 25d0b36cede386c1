"""A page's text with its geometry: the one value that every reader gives and every view shows.

It is held in columns, not as an object a word, so that a newspaper page packs and unpacks fast.
Words are numbered through the page from 0, in reading order.
"""

import struct
from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, Self

import msgspec
import numpy as np
from django.utils.functional import cached_property
from numpy.typing import ArrayLike, NDArray

Box = tuple[int, int, int, int]
"""x, y, width and height on the canvas."""
Transform = tuple[float, float, float, float, float, float]
"""From the file's coordinates to the canvas: x' = ax + by + c, y' = dx + ey + f."""
IDENTITY: Transform = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)

CornerType = Literal["H", "I"]
"""16 or 32 bits, as `struct` names them."""
_CORNERS = {kind: struct.Struct(f"<4{kind}") for kind in "HI"}

MASK = "█"
"""What stands for a hidden character."""

NO_FILE = 0
"""The file digest of a page that came as a scan alone."""
UNREAD = 0
"""Its text digest until it has been read."""

# A line's flags.
STARTS_BLOCK = 1
STARTS_ROW = 2  # It opens a table row or follows a table, so no phrase runs into it.
ESTIMATED = 4  # Its word boxes are our own, not the file's.
ALIGNED = 8  # The estimate has been fitted to the ink.
BROKEN = 16  # Its last word goes on in the next line.
HALVES_ARE_WORDS = 32  # With BROKEN: the hyphen may be a real one, or a stray mark.
COMPOUND = 64  # With both: it most likely is, as in "Nord-/Trøndelag".


class Cell(msgspec.Struct, array_like=True, frozen=True):
    table: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Span(msgspec.Struct, array_like=True, frozen=True):
    """Something said of `count` words from `word` on: another reading of them, or their kind of name."""

    word: int
    count: int
    value: str


class Shape(msgspec.Struct, array_like=True, frozen=True):
    """A line's outline and baseline as x, y, x, y, …; either may be empty."""

    polygon: list[int]
    baseline: list[int]


class Pin(msgspec.Struct, array_like=True, frozen=True):
    place_id: int
    name: str
    lat: float
    lon: float


class Named(msgspec.Struct, array_like=True, frozen=True):
    """A mention as analysis has settled it, whether the file tagged it or not."""

    word: int
    count: int
    type: str
    text: str
    key: str
    """What its source knows it by. Of a holding, its numbers."""
    name: int
    """The same for every mention of one name in the archive."""
    pin: Pin | None = None
    entry_id: int | None = None


class Details(msgspec.Struct, array_like=True, omit_defaults=True):
    """What showing a hit does not need, and so is unpacked only on demand."""

    line_ids: list[str]
    shapes: dict[int, Shape]
    cells: dict[int, Cell]
    alternatives: list[Span]
    mentions: list[Span]
    boxed_words: list[int]
    """In lines that are otherwise estimated, the words whose boxes are the file's."""
    named: list[Named] = []


class Transcript(msgspec.Struct, dict=True):
    """A page's lines, or for showing a hit, just a run of them."""

    lines: list[str]
    """Each line's words, with one space between them."""
    flags: bytes
    packed_starts: bytes
    word_corners: bytes
    """Left, top, right and bottom, in the file's coordinates."""
    line_corners: bytes
    corner_type: CornerType
    packed_details: msgspec.Raw
    size: tuple[float, float] | None
    """The page's width and height in the file's coordinates, where the file gives them."""
    units_per_inch: int | None = None
    canvas: tuple[int, int] = (1, 1)
    transform: Transform | None = None
    """None where the text cannot be placed on the canvas; it then has no boxes."""

    def __post_init__(self) -> None:
        self.starts = memoryview(self.packed_starts).cast("I")
        """The number of each line's first word, and last that of the word after them all."""

    @cached_property
    def details(self) -> Details:
        return msgspec.msgpack.decode(self.packed_details, type=Details)

    @property
    def word_count(self) -> int:
        return self.starts[-1]

    def words(self) -> list[str]:
        return " ".join(self.lines).split()

    def corners(self) -> NDArray[np.float64]:
        """Of each word, then of each line."""
        return np.frombuffer(self.word_corners + self.line_corners, self.corner_type).astype(np.float64).reshape(-1, 4)

    @cached_property
    def listed(self) -> tuple[list[str], list[list[float]]]:
        """The words and the corners, for those who ask many times. They are not to be changed."""
        return self.words(), self.corners().tolist()

    def with_corners(self, corners: ArrayLike, flags: bytes) -> Self:
        words, lines, kind = pack_corners(corners, self.word_count)
        return msgspec.structs.replace(self, word_corners=words, line_corners=lines, corner_type=kind, flags=flags)

    def blanked(self, pieces: Iterable[tuple[int, int, int]]) -> Self:
        """Each piece is a word, and its first and end character. Only the lines change."""
        words = self.words()
        for word, start, end in pieces:
            words[word] = words[word][:start] + MASK * (end - start) + words[word][end:]
        return msgspec.structs.replace(self, lines=[" ".join(words[start:end]) for start, end in pairwise(self.starts)])

    def with_details(self, **changes: object) -> Self:
        packed = msgspec.msgpack.encode(msgspec.structs.replace(self.details, **changes))
        return msgspec.structs.replace(self, packed_details=msgspec.Raw(packed))

    def line_of(self, word: int) -> int:
        return bisect_right(self.starts, word) - 1

    def line_box(self, line: int) -> Box | None:
        return self._around(self.line_corners, line, line)

    def boxes(self, first: int, last: int) -> list[Box]:
        """One box for each line that the words from `first` to `last` touch."""
        starts, boxes = self.starts, []
        line = bisect_right(starts, first)
        while first <= last:
            if box := self.box(first, min(last, starts[line] - 1)):
                boxes.append(box)
            first, line = starts[line], line + 1
        return boxes

    def box(self, first: int, last: int) -> Box | None:
        """The box on the canvas around the words from `first` to `last`."""
        return self._around(self.word_corners, first - self.starts[0], last - self.starts[0])

    def placed(self, points: list[int]) -> list[int]:
        """x, y, x, y, … in the file's coordinates, on the canvas."""
        if self.transform is None:
            return []
        on_canvas = np.reshape(points, (-1, 2)) @ np.reshape(self.transform, (2, 3))[:, :2].T + self.transform[2::3]
        whole: list[int] = np.rint(on_canvas).clip(0, self.canvas).astype(int).ravel().tolist()
        return whole

    def _around(self, packed: bytes, first: int, last: int) -> Box | None:
        if self.transform is None:
            return None
        corners = _CORNERS[self.corner_type]
        if first == last:
            left, top, right, bottom = corners.unpack_from(packed, first * corners.size)
        else:
            lefts, tops, rights, bottoms = zip(
                *corners.iter_unpack(packed[first * corners.size : (last + 1) * corners.size]), strict=True
            )
            left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
        if not right and not bottom:  # The file gave no position.
            return None
        if self.transform != IDENTITY:
            a, b, c, d, e, f = self.transform
            left, top = round(a * left + b * top + c), round(d * left + e * top + f)
            right, bottom = round(a * right + b * bottom + c), round(d * right + e * bottom + f)
        across, down = self.canvas
        if 0 <= left < right <= across and 0 <= top < bottom <= down:
            return left, top, right - left, bottom - top
        (x, width), (y, height) = _clamped(left, right, across), _clamped(top, bottom, down)
        return x, y, width, height


def pack_corners(corners: ArrayLike, word_count: int) -> tuple[bytes, bytes, CornerType]:
    whole = np.rint(np.fmin(np.fmax(corners, 0), 2**31))  # A corner that is not known, NaN, becomes 0.
    kind: CornerType = "H" if whole.max(initial=0) < 2**16 else "I"
    narrow = whole.astype(kind)
    return narrow[:word_count].tobytes(), narrow[word_count:].tobytes(), kind


def _clamped(one: int, other: int, limit: int) -> tuple[int, int]:
    start = min(max(min(one, other), 0), limit - 1)
    return start, max(min(max(one, other), limit) - start, 1)
