"""How common a word is today, from the wordfreq package. A common word is seldom a misreading of another.

The lists take seconds to read, so they are kept as one sorted table that every process maps into memory.
"""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from search.spellings import keys

_COLUMNS = (("nb",), ("da",), ("sv",), ("fi", "de", "en", "fr"))
_RAREST = 2.0
_PLAIN = "~"


def commonness(forms: Sequence[str]) -> list[list[float]]:
    """For each form: in Norwegian, Danish, Swedish and other languages, the logarithm of uses in a billion words."""
    hashes, tenths = _table()
    wanted = np.array([xxh3_64_intdigest(form.encode()) for form in forms], np.uint64)
    places = hashes.searchsorted(wanted)
    found: list[list[float]] = (tenths[places] * ((hashes[places] == wanted) / 10)[:, None]).tolist()
    return found


def of_any_spelling(plain_key: str) -> str:
    """What to look up for the most common word that has this key."""
    return _PLAIN + plain_key


def prepare() -> Path:
    path: Path = settings.LEXICON_ROOT / f"lexicon-{xxh3_64_intdigest(Path(keys.__file__).read_bytes()):x}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(draft := path.with_suffix(f".{os.getpid()}.npy"), _build())
        draft.rename(path)
    return path


@cache
def _table() -> tuple[NDArray[np.uint64], NDArray[np.uint8]]:
    table = np.asarray(np.load(prepare(), mmap_mode="r"))
    return table[0], table[1].view(np.uint8).reshape(-1, 8)[:, : len(_COLUMNS)]


def _build() -> NDArray[np.uint64]:
    import wordfreq

    rows: dict[int, bytearray] = {2**64 - 1: bytearray(8)}  # Every search ends at or before this one.
    for column, languages in enumerate(_COLUMNS):
        for language in languages:
            # The list has a bucket for each hundredth, from the commonest down.
            buckets = wordfreq.get_frequency_list(language, "best" if len(languages) == 1 else "small")
            words = {
                word: (900 - n) // 10 for n, some in enumerate(buckets[: int(900 - 100 * _RAREST)]) for word in some
            }
            for (word, tenths), key in zip(words.items(), keys.plain_of_forms(words), strict=True):
                for name in (word, of_any_spelling(key)):
                    row = rows.setdefault(xxh3_64_intdigest(name.encode()), bytearray(8))
                    row[column] = max(row[column], tenths)
    table = np.array([np.fromiter(rows, np.uint64), np.frombuffer(b"".join(rows.values()), np.uint64)])
    return np.ascontiguousarray(table[:, table[0].argsort()])
