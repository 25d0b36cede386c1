"""The pages that a search by meaning may find. OpenSearch decides that, by the same gate and filters as for words."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from search import retrieval
from search.compiling import Clause
from search.gate import Gate, Reader
from search.meaning import vectors
from search.meaning.embedder import Vector
from search.meaning.vectors import Stored
from search.query import All, Query
from search.retrieval import Filters
from search.searching import Search

_MOST_COMPARED = 3000  # pages
_MOST_SOURCES = 20_000
ANY_PAGE = Search(Query(All(())), {})


@dataclass
class Scope:
    reader: Reader
    filters: Filters = field(default_factory=Filters)
    required: Search = field(default_factory=lambda: ANY_PAGE)
    """The names and pins that a page must have."""
    is_partial: bool = False
    """Set when a part of a search could not be made."""
    pages: int = 0
    """Set by a search."""

    @cached_property
    def gate(self) -> Gate:
        return self.reader.gate()

    @cached_property
    def query(self) -> Clause:
        clause: Clause = retrieval.counting(self.required.query.root, self.required.forms, self.filters, self.gate, {})
        return {"bool": clause["query"]["bool"]}

    def ask(self, search: Search, bodies: list[Clause]) -> list[Any]:
        answers = retrieval.ask_each(search, bodies)
        self.is_partial |= any(map(retrieval.is_partial, answers))
        return answers

    def among(self, page_ids: Collection[int]) -> Clause:
        return {"bool": {"filter": [self.query, {"ids": {"values": list(map(str, page_ids))}}]}}

    def nearest(self, vector: Vector, most: int) -> list[Stored]:
        """Candidates, of which some may lie outside."""
        if self.filters == Filters() and self.required is ANY_PAGE:
            return vectors.nearest(vector, self.gate.rules, None, most)
        by_source = {"sources": {"terms": {"field": "source", "size": _MOST_SOURCES}}}
        [counted] = self.ask(ANY_PAGE, [{"query": self.query, "size": 0, "aggs": by_source}])
        if counted["hits"]["total"]["value"] <= _MOST_COMPARED:
            [listed] = self.ask(ANY_PAGE, [{"query": self.query, "size": _MOST_COMPARED, "sort": "page"}])
            return vectors.on_pages(vector, [hit["sort"][0] for hit in listed["hits"]["hits"]], most)
        sources = [int(one["key"]) for one in counted["aggregations"]["sources"]["buckets"]]
        return vectors.nearest(vector, self.gate.rules, sources if len(sources) < _MOST_SOURCES else None, 2 * most)
