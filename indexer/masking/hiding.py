"""Takes characters out of a transcript. Every word keeps its place and its length."""

from collections.abc import Collection
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from indexer.masking.numbers import Piece
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, Span, Transcript

BLOCK = "█"


def hide(reading: Transcript, pieces: Collection[Piece]) -> Transcript:
    if not pieces:
        return reading
    words, hidden = reading.words(), {piece.word for piece in pieces}
    for word, start, end in pieces:
        words[word] = words[word][:start] + BLOCK * (end - start) + words[word][end:]
    flags = bytearray(reading.flags)
    for line, end in enumerate(reading.starts[1:]):
        if end in hidden or end - 1 in hidden:
            flags[line] &= ~(BROKEN | HALVES_ARE_WORDS | COMPOUND)

    def clear(spans: list[Span]) -> list[Span]:
        return [span for span in spans if hidden.isdisjoint(range(span.word, span.word + span.count))]

    details = reading.details
    details = replace(details, alternatives=clear(details.alternatives), mentions=clear(details.mentions))
    return replace(
        reading,
        lines=[" ".join(words[start:end]) for start, end in pairwise(reading.starts)],
        flags=bytes(flags),
        packed_details=msgspec.Raw(msgspec.msgpack.encode(details)),
    )
