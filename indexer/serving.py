"""The one place where a reading becomes the text that is served, and the tokens that find it."""

import msgspec

from search.tokens import tokenize
from search.transcript import ALIGNED, ESTIMATED, Transcript


class Served(msgspec.Struct):
    packed: bytes
    tokens: bytes
    index_rows: list[str]
    wants_alignment: bool


def serve(reading: Transcript) -> Served:
    """Whatever is laid over a delivered reading belongs here, so that row and index cannot differ."""
    tokens = tokenize(reading)
    is_rough = any(flags & (ESTIMATED | ALIGNED) == ESTIMATED for flags in set(reading.flags))
    return Served(reading.pack(), tokens.entries, tokens.rows, is_rough and reading.transform is not None)
