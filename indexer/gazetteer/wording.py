"""The ways in which a place's name is written."""

from collections.abc import Iterable

from search import folding
from search.spellings import keys


def keys_of(texts: Iterable[str]) -> list[str]:
    """As `search.naming.key`, for many at once."""
    cuts = [folding.cut(text) for text in texts]
    folded = iter(keys.plain_of_forms(word for cut in cuts for word in cut))
    return [" ".join([next(folded) for _ in cut]) for cut in cuts]


def sounds_of(name_keys: Iterable[str]) -> list[str]:
    return keys.spoken(key.replace(" ", "") for key in name_keys)
