"""Takes characters out of a transcript. Every word keeps its place and its length."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from indexer.masking.numbers import Piece
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, Named, Span, Transcript


def hide(reading: Transcript, pieces: Collection[Piece]) -> Transcript:
    if not pieces:
        return reading
    hidden = {piece.word for piece in pieces}
    flags = bytearray(reading.flags)
    for line, end in enumerate(reading.starts[1:]):
        if end in hidden or end - 1 in hidden:
            flags[line] &= ~(BROKEN | HALVES_ARE_WORDS | COMPOUND)

    def clear(spans: Iterable[Span | Named]) -> list[Span | Named]:
        return [span for span in spans if hidden.isdisjoint(range(span.word, span.word + span.count))]

    kept = {name: clear(getattr(reading.details, name)) for name in ("alternatives", "mentions", "named")}
    return replace(reading.blanked(pieces).with_details(**kept), flags=bytes(flags))
