"""A whole search: OpenSearch says which pages, and their rows say where."""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from search import database, hits
from search.excerpts import Hit, excerpt
from search.gate import GATE_STATE, Gate, Reader
from search.models import Page
from search.query import Query, QueryError
from search.retrieval import DEEPEST_RESULT, Filters, Found, find_pages
from search.transcript import Transcript

_ROWS = f"""
    SELECT stamp, found.* FROM ({GATE_STATE} OFFSET 0) AS gate LEFT JOIN LATERAL (
        SELECT t.tokens, t.packed, p.id, s.slug, s.title, p.number, p.original_number,
               coalesce(nullif(p.period, ''), s.period), p.scan_origin <> '', p.remote_scan::text
        FROM unnest($2::bigint[]) AS wanted,
            LATERAL (SELECT * FROM search_page WHERE id = wanted OFFSET 0) AS p,
            LATERAL (SELECT * FROM search_text WHERE page_id = wanted OFFSET 0) AS t,
            LATERAL (SELECT * FROM search_source WHERE id = p.source_id OFFSET 0) AS s
        WHERE p.rule_id = ANY(rules) OFFSET 0
    ) AS found ON true
""".encode()
"""Each OFFSET 0 keeps the planner from rearranging what is best done as one look-up after another."""
_last_gates: dict[Reader, Gate] = {}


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


def search(reader: Reader, query: Query, filters: Filters, *, page: int, size: int, hit_limit: int) -> Results:
    start = (page - 1) * size
    if start >= DEEPEST_RESULT:
        raise QueryError(f"Only the first {DEEPEST_RESULT:,} results are listed. Add a word or a period.")
    found, rows = _through_the_gate(reader, query, filters, start, min(size, DEEPEST_RESULT - start))
    results = {}
    for row, matches in zip(rows, hits.find(query, [row[1] for row in rows], hit_limit), strict=True):
        if matches.total:  # None, if the page has changed and the index has yet to hear of it.
            result = _result(row, matches)
            results[result.page_id] = result
    ranked = [results[page_id] for page_id in found.page_ids if page_id in results]
    return Results(ranked, found.total, found.undated, found.is_partial)


def _result(row: list[Any], matches: hits.Matches) -> Result:
    _, _, packed, page_id, slug, title, number, original, period, is_local, remote = row
    transcript = Transcript.unpack(packed)
    return Result(
        int.from_bytes(page_id),
        slug.decode(),
        title.decode(),
        int.from_bytes(number),
        original and int.from_bytes(original),
        period.decode(),
        is_local == b"\1",
        remote and msgspec.json.decode(remote),
        transcript,
        matches.total,
        matches.first,
        [excerpt(transcript, match) for match in matches.first],
    )


def _through_the_gate(reader: Reader, query: Query, filters: Filters, start: int, size: int) -> tuple[Found, list[Any]]:
    """Searches with the gate as it last was. The rows come with its state now; if that differs, it searches again."""

    def attempt(gate: Gate) -> tuple[Found, list[Any]]:
        found = find_pages(query, filters, gate, start, size)
        return found, database.hot_rows(_ROWS, database.array(reader.audiences), database.array(found.page_ids))

    if gate := _last_gates.get(reader):
        found, rows = attempt(gate)
    if not gate or rows[0][0] != gate.stamp.encode():
        gate = _last_gates[reader] = reader.gate()
        found, rows = attempt(gate)
    return found, [] if rows[0][1] is None else rows


def pages_with_hits_around(reader: Reader, query: Query, filters: Filters, page: Page) -> tuple[int | None, int | None]:
    """The numbers of the nearest pages of the same source that match, before and after this one."""
    found = find_pages(query, replace(filters, source_id=page.source_id), reader.gate(), 0, DEEPEST_RESULT)
    numbers = reader.pages().filter(id__in=found.page_ids).values_list("number", flat=True)
    return (
        max((number for number in numbers if number < page.number), default=None),
        min((number for number in numbers if number > page.number), default=None),
    )
