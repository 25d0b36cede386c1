"""Takes characters out of a transcript. Every word keeps its place and its length."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from msgspec.structs import replace

from indexer.masking.numbers import Piece
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, Named, Span, Transcript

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

    def clear(spans: Iterable[Span | Named]) -> list[Span | Named]:
        return [span for span in spans if hidden.isdisjoint(range(span.word, span.word + span.count))]

    kept = {name: clear(getattr(reading.details, name)) for name in ("alternatives", "mentions", "named")}
    lines = [" ".join(words[start:end]) for start, end in pairwise(reading.starts)]
    return replace(reading.with_details(**kept), lines=lines, flags=bytes(flags))
