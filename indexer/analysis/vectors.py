"""The word vectors that come with spaCy's pipelines, and how common each word is with and without a capital."""

from functools import cache

import msgspec
import numpy as np
from numpy.typing import NDArray
from spacy.strings import StringStore, hash_string  # type: ignore[attr-defined]
from spacy.vectors import Vectors

from indexer.analysis import fetching

WIDTH = 300
UNKNOWN = 1_000_000
"""The rank of a word that is not listed."""
Floats = NDArray[np.float32]


class Listed:
    """Half a million words as written, from the commonest down."""

    def __init__(self, language: str) -> None:
        folder = fetching.pipeline(language) / "vocab"
        rows = msgspec.msgpack.decode((folder / "key2row").read_bytes(), type=dict[int, int])
        hashes = np.fromiter(rows, np.uint64)
        self._ranks = hashes.argsort()
        self._hashes = hashes[self._ranks]
        self._rows = np.fromiter(rows.values(), np.int32)
        self._vectors: Floats = np.asarray(np.load(folder / "vectors", mmap_mode="r"))

    def rank(self, word: str) -> int:
        wanted = np.uint64(hash_string(word))
        place = self._hashes.searchsorted(wanted)
        return int(self._ranks[place]) if place < len(self._hashes) and self._hashes[place] == wanted else UNKNOWN

    def vector(self, rank: int) -> Floats:
        return np.zeros(WIDTH, np.float32) if rank == UNKNOWN else self._vectors[self._rows[rank]]


@cache
def listed(language: str) -> Listed:
    return Listed(language)


def from_letters(words: list[str]) -> Floats:
    """The Swedish vectors are sums over a word's runs of letters, so a misread or unknown word has one too."""
    table = _swedish()
    table.strings = StringStore()  # It would keep every word it is asked about.
    return np.asarray(table.get_batch(words), np.float32)


@cache
def _swedish() -> Vectors:
    table = Vectors(strings=StringStore())
    table.from_disk(fetching.pipeline("sv") / "vocab", exclude=["strings"])
    return table
