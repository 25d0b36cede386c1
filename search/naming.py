"""When two mentions are of the same name."""

from functools import lru_cache

from search import folding
from search.spellings import keys


@lru_cache(maxsize=100_000)
def key(text: str) -> str:
    """The same for Kjøbenhavn and KØBENHAVN, and for Christian and Kristian."""
    return " ".join(keys.plain_of_forms(folding.cut(text)))
