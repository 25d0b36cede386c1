"""The one place where a reading becomes the text that is served, and the tokens that find it."""

from collections.abc import Collection
from typing import NamedTuple

from indexer.masking.hiding import hide
from indexer.masking.numbers import Piece
from search.packing import pack
from search.postings import buckets
from search.tokens import tokenize
from search.transcript import ALIGNED, ESTIMATED, Named, Transcript


class Stored(NamedTuple):
    """The columns of a Text, which must be written together."""

    packed: bytes
    outline: bytes | None
    tokens: bytes
    buckets: list[int] | None


class Served(NamedTuple):
    stored: Stored
    index_rows: list[str]
    has_table: bool
    wants_alignment: bool
    named: list[Named]


def serve(reading: Transcript, hidden: Collection[Piece] = ()) -> Served:
    """Of a reading with its corrections in it, as `correcting.laying` gives it. So row and index cannot differ."""
    reading = hide(reading, hidden)
    (packed, outline), tokens = pack(reading), tokenize(reading)
    is_rough = any(flags & (ESTIMATED | ALIGNED) == ESTIMATED for flags in set(reading.flags))
    stored = Stored(packed, outline, tokens.postings, buckets(tokens.postings) if outline else None)
    details = reading.details
    return Served(stored, tokens.rows, bool(details.cells), is_rough and reading.transform is not None, details.named)
