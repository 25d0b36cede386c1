"""The word search in a search by meaning: any of a question's words, in any spelling, the rare weighing most."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from search import compiling, folding, searching
from search.compiling import Clause
from search.meaning import synonyms
from search.meaning.embedder import Embedder, aside
from search.meaning.passages import Leaf
from search.meaning.scope import Scope
from search.postings import PARTS, Sought, occurrences
from search.query import OneOf, Phrase, Query, Word
from search.spellings import lexicon

_FUNCTION_WORD = 5.9
_MOST_WORDS = 10


def telling_words(text: str) -> list[str]:
    """Of a long text, the least common."""
    forms = [form for form in dict.fromkeys(folding.cut(text)) if len(form) > 1]
    commonness = dict(zip(forms, map(max, lexicon.commonness(forms)), strict=True))
    telling = [form for form in forms if commonness[form] < _FUNCTION_WORD or form.isdigit()]
    return sorted(telling, key=commonness.__getitem__)[:_MOST_WORDS]


def rarity(count: int, pages: int) -> float:
    return math.log(1 + (max(pages - count, 0) + 0.5) / (count + 0.5))


class _Way(NamedTuple):
    """One in which a page can have a word: in its spellings, or as a synonym."""

    forms: tuple[str, ...]
    weight: float


class Wording:
    def __init__(self, text: str, scope: Scope, model: Embedder | None) -> None:
        self._words, self._scope, self._model = list(map(Word, telling_words(text))), scope, model
        self._vectors = aside.map(model.word, [word.form for word in self._words]) if model else iter(())
        query = Query(OneOf(tuple(Phrase((word,)) for word in self._words)))
        self.search = searching.of(query, scope.reader, searching.Choices())

    @cached_property
    def _ways(self) -> list[list[_Way]]:
        """For each word. The words' own weights add up to one, and are counted through the gate."""
        spellings = [self.search.forms[word] for word in self._words]
        queries = ({"filter": [self._scope.query, *own]} for own in ([], *([_clause(one)] for one in spellings)))
        bodies = [{"query": {"bool": query}, "size": 0, "track_total_hits": True} for query in queries]
        pages, *counts = (answer["hits"]["total"]["value"] for answer in self._scope.ask(self.search, bodies))
        self._scope.pages = pages
        rarities = [rarity(count, pages) for count in counts]
        others = synonyms.of(list(self._vectors), self._model) if self._model else [[]] * len(counts)
        return [
            [_Way(forms, own / sum(rarities))]
            + [_Way(one.forms, one.worth * min(one.rarity, own) / sum(rarities)) for one in alike]
            for forms, own, alike in zip(spellings, rarities, others, strict=True)
        ]

    @cached_property
    def _sought(self) -> Sought:
        return Sought({form for ways in self._ways for way in ways for form in way.forms})

    def scores(self, most: int, others: Collection[int]) -> dict[int, float]:
        """From 0 to 1, of the best pages; and of those others that lie within the scope."""
        weighed = [
            {"dis_max": {"queries": [{"bool": {"must": _clause(way.forms), "boost": way.weight}} for way in ways]}}
            for ways in self._ways
        ]
        ranked = {"sort": ["_score", "page"], "track_total_hits": False}
        bodies = [{"query": {"bool": {"filter": self._scope.among(others), "should": weighed}}, "size": len(others)}]
        if weighed:
            best = {"filter": self._scope.query, "should": weighed, "minimum_should_match": 1}
            bodies.append({"query": {"bool": best}, "size": most})
        answers = self._scope.ask(self.search, [body | ranked for body in bodies])
        return {hit["sort"][1]: hit["sort"][0] for answer in answers for hit in answer["hits"]["hits"]}

    def places(self, leaf: Leaf) -> list[list[tuple[int, float]]]:
        """For each word, the numbers of the page's words that are it, with their weights."""
        page = self._sought.on(bytes(leaf.page.text.tokens))
        return [
            [
                (start // PARTS, way.weight)
                for way in ways
                if not page.keys().isdisjoint(way.forms)
                for _, start, _ in occurrences(page, way.forms)
            ]
            for ways in self._ways
        ]


def _clause(forms: tuple[str, ...]) -> Clause:
    return compiling.clause(Phrase((Word(""),)), {Word(""): forms})
