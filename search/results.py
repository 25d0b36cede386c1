"""A whole search: OpenSearch says which pages, and their rows say where."""

from typing import Any, NamedTuple

from search import database, hits
from search.excerpts import Hit, excerpt
from search.gate import PASSED_RULES, Reader
from search.models import Page
from search.query import Query, QueryError
from search.retrieval import DEEPEST_RESULT, Filters, find_pages
from search.transcript import Transcript

_ROWS = f"""
    SELECT t.tokens, t.packed, p.id, s.slug, s.title, p.number, p.original_number,
           coalesce(nullif(p.period, ''), s.period), p.scan_origin <> '', p.remote_scan
    FROM search_page p
    JOIN search_text t ON t.page_id = p.id
    JOIN search_source s ON s.id = p.source_id
    WHERE p.id = ANY(%(ids)s::bigint[]) AND p.rule_id = ANY(array({PASSED_RULES}))
"""


class Result(NamedTuple):
    page_id: int
    slug: str
    title: str
    number: int
    original_number: int | None
    period: str
    has_local_scan: bool
    remote_scan: dict[str, Any] | None
    transcript: Transcript
    hit_count: int
    matches: list[hits.Match]
    hits: list[Hit]


class Results(NamedTuple):
    results: list[Result]
    total: int
    undated: int
    is_partial: bool


def search(
    reader: Reader, query: Query, filters: Filters, *, page: int, size: int, hit_limit: int
) -> Results:
    start = (page - 1) * size
    if start >= DEEPEST_RESULT:
        raise QueryError(f"Only the first {DEEPEST_RESULT:,} results are listed. Add a word or a period.")
    found = find_pages(query, filters, reader.gate(), start, min(size, DEEPEST_RESULT - start))
    rows = (
        database.rows(_ROWS, {"ids": found.page_ids, "audiences": reader.audiences}) if found.page_ids else []
    )
    results = {}
    for row, matches in zip(rows, hits.find(query, [row[0] for row in rows], hit_limit), strict=True):
        if matches.total:  # None, if the page has changed and the index has yet to hear of it.
            transcript = Transcript.unpack(row[1])
            shown = [excerpt(transcript, match) for match in matches.first]
            results[row[2]] = Result._make((*row[2:], transcript, matches.total, matches.first, shown))
    ranked = [results[page_id] for page_id in found.page_ids if page_id in results]
    return Results(ranked, found.total, found.undated, found.is_partial)


def pages_with_hits_around(reader: Reader, query: Query, page: Page) -> tuple[int | None, int | None]:
    """The numbers of the nearest pages of the same source that match, before and after this one."""
    found = find_pages(query, Filters(source_id=page.source_id), reader.gate(), 0, DEEPEST_RESULT)
    numbers = reader.pages().filter(id__in=found.page_ids).values_list("number", flat=True)
    return (
        max((number for number in numbers if number < page.number), default=None),
        min((number for number in numbers if number > page.number), default=None),
    )
