"""A whole search: OpenSearch says which pages, and their rows say where."""

from dataclasses import replace
from typing import NamedTuple

from search import rows
from search.gate import Gate, Reader
from search.models import Page
from search.query import Query, QueryError
from search.retrieval import DEEPEST_RESULT, Filters, find_pages
from search.rows import Result

_last_gates: dict[Reader, Gate] = {}


class Results(NamedTuple):
    results: list[Result]
    total: int
    undated: int
    is_partial: bool


def search(reader: Reader, query: Query, filters: Filters, *, page: int, size: int, hit_limit: int) -> Results:
    """Searches with the gate as it last was. The rows come with its state now; if that differs, it searches again."""
    start = (page - 1) * size
    if start >= DEEPEST_RESULT:
        raise QueryError(f"Only the first {DEEPEST_RESULT:,} results are listed. Add a word or a period.")
    size = min(size, DEEPEST_RESULT - start)
    if gate := _last_gates.get(reader):
        found = find_pages(query, filters, gate, start, size)
        stamp, results = rows.read(reader, query, found.page_ids, hit_limit)
    if not gate or stamp != gate.stamp:
        gate = _last_gates[reader] = reader.gate()
        found = find_pages(query, filters, gate, start, size)
        _, results = rows.read(reader, query, found.page_ids, hit_limit)
    return Results(results, found.total, found.undated, found.is_partial)


def pages_with_hits_around(reader: Reader, query: Query, filters: Filters, page: Page) -> tuple[int | None, int | None]:
    """The numbers of the nearest pages of the same source that match, before and after this one."""
    found = find_pages(query, replace(filters, source_id=page.source_id), reader.gate(), 0, DEEPEST_RESULT)
    numbers = reader.pages().filter(id__in=found.page_ids).values_list("number", flat=True)
    return (
        max((number for number in numbers if number < page.number), default=None),
        min((number for number in numbers if number > page.number), default=None),
    )
