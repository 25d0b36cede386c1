"""The archive's words that mean nearly what a question's word does, in any language that the model knows."""

from collections.abc import Sequence
from typing import NamedTuple

from search import database
from search.meaning import vectors
from search.meaning.embedder import Embedder, Vector

# Fitted on the tuning half of benchmarks/sets/questions.txt.
_MOST, _LEAST_LIKENESS = 10, 0.6


class Synonym(NamedTuple):
    forms: tuple[str, ...]
    rarity: float
    worth: float
    """Beside the word itself, from 0 to 1."""


def of(words: Sequence[Vector | None], model: Embedder) -> list[list[Synonym]]:
    """Each word is as `model.word` gives it."""
    known = [(n, vectors.written(vector)) for n, vector in enumerate(words) if vector is not None]
    rows = database.rows(
        f"""SELECT number, found.* FROM unnest(%s::text[]::halfvec[]) WITH ORDINALITY AS asked (own, number), LATERAL (
                SELECT forms, rarity, -(vector <#> own) FROM search_word ORDER BY vector <#> own LIMIT {_MOST}
            ) AS found""",
        [[vector for _, vector in known]],
    )
    found: list[list[Synonym]] = [[] for _ in words]
    for number, forms, rarity, cosine in rows:
        if (above := model.likeness(cosine) - _LEAST_LIKENESS) > 0:
            found[known[number - 1][0]].append(Synonym(tuple(forms), rarity, min(above / (1 - _LEAST_LIKENESS), 1)))
    return found
