"""How a transcript is stored: one value a page, from which the lines around a hit can be cut by byte range.

A newspaper page is 80 kB, and a result needs 2 kB of it. So a long page is packed as short passages, and has an
outline that says where each lies.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

import msgspec

from search.formats import NewerFormat
from search.transcript import CornerType, Transcript, Transform

FORMAT = 1
"""Of a page, its details and its outline. It stands first in their arrays, and so is their second byte."""
LONG_PAGE = 500  # words; below this, asking for a part costs more than reading the whole
_PASSAGE = 48  # words
_CONTEXT = 24  # words that are read on each side of a hit


class _Frame(msgspec.Struct, array_like=True, gc=False):
    size: tuple[float, float] | None
    units_per_inch: int | None
    canvas: tuple[int, int]
    transform: Transform | None
    corner_type: CornerType


_Passage = tuple[list[str], bytes, bytes, bytes, bytes]
"""Whole lines: their text, flags, starts, word corners and line corners."""


class _Packed(msgspec.Struct, array_like=True):
    format: int
    frame: _Frame
    details: msgspec.Raw
    passages: msgspec.Raw


class Range(msgspec.Struct, gc=False):
    """Some passages that follow each other, and where their bytes lie."""

    first: int
    end: int
    offset: int
    length: int


class Outline(msgspec.Struct, array_like=True):
    format: int
    frame: _Frame
    words: list[int]
    """The number of each passage's first word."""
    offsets: list[int]
    """Where each passage begins, and last where they end."""

    def around(self, first_word: int, last_word: int) -> Range:
        first = bisect_right(self.words, first_word - _CONTEXT, 1) - 1
        end = bisect_right(self.words, last_word + _CONTEXT)
        return Range(first, end, self.offsets[first], self.offsets[end] - self.offsets[first])

    def unpack(self, cut: Range, packed: bytes) -> Transcript:
        """Those lines alone, without details. Their words keep the numbers that they have on the page."""
        return _joined(self.frame, _decode_passages(_array_of(cut.end - cut.first) + packed), _NO_DETAILS)


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Packed).decode
_decode_passages = msgspec.msgpack.Decoder(list[_Passage]).decode
_decode_outline = msgspec.msgpack.Decoder(Outline).decode
_NO_DETAILS = msgspec.Raw()


def pack(text: Transcript) -> tuple[bytes, bytes | None]:
    """The packed page; and for a long one, its outline."""
    frame = _Frame(text.size, text.units_per_inch, text.canvas, text.transform, text.corner_type)
    starts, is_long = text.starts, text.word_count > LONG_PAGE
    firsts = {bisect_left(starts, word) for word in range(0, text.word_count, _PASSAGE)} if is_long else {0}
    cuts = sorted({*firsts, len(text.lines)})
    box = 8 if text.corner_type == "H" else 16
    passages = [
        _encode(
            (
                text.lines[first:end],
                text.flags[first:end],
                text.packed_starts[4 * first : 4 * end + 4],
                text.word_corners[box * starts[first] : box * starts[end]],
                text.line_corners[box * first : box * end],
            )
        )
        for first, end in pairwise(cuts)
    ]
    joined = b"".join(passages)
    packed = _encode(_Packed(FORMAT, frame, text.packed_details, msgspec.Raw(_array_of(len(passages)) + joined)))
    if not is_long:
        return packed, None
    offsets = list(accumulate(map(len, passages), initial=len(packed) - len(joined)))
    return packed, _encode(Outline(FORMAT, frame, [starts[line] for line in cuts[:-1]], offsets))


def unpack(packed: bytes | memoryview) -> Transcript:
    if packed[1] > FORMAT:
        raise NewerFormat("page", packed[1], FORMAT)
    page = _decode(packed)
    return _joined(page.frame, _decode_passages(page.passages) or [([], b"", bytes(4), b"", b"")], page.details)


def unpack_outline(packed: bytes) -> Outline:
    if packed[1] > FORMAT:
        raise NewerFormat("page", packed[1], FORMAT)
    return _decode_outline(packed)


def _array_of(count: int) -> bytes:
    """MessagePack's head of an array."""
    return b"\xdd" + count.to_bytes(4)


def _joined(frame: _Frame, passages: list[_Passage], details: msgspec.Raw) -> Transcript:
    lines, flags, starts, words, boxes = _as_one(passages)
    kind, size, resolution = frame.corner_type, frame.size, frame.units_per_inch
    return Transcript(
        lines, flags, starts, words, boxes, kind, details, size, resolution, frame.canvas, frame.transform
    )


def _as_one(passages: list[_Passage]) -> _Passage:
    """By halves: a hit has one or two, which this joins fastest, and a whole page is copied only a few times."""
    if len(passages) == 1:
        return passages[0]
    half = len(passages) // 2
    one, other = passages if len(passages) == 2 else (_as_one(passages[:half]), _as_one(passages[half:]))
    return one[0] + other[0], one[1] + other[1], one[2] + other[2][4:], one[3] + other[3], one[4] + other[4]
