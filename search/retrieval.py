"""Asks OpenSearch which pages match."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from search import engine, index
from search.gate import Gate
from search.query import Phrase, Query

DEEPEST_RESULT = 10_000
_TIME_LIMIT = "5s"
_CANCEL_AFTER = "?cancel_after_time_interval=8s"
_MOST_FORMS_UNWATCHED = 8
_EXACT_FIRST = 1000  # more than any score

Clause = dict[str, Any]
_UNDATED: Clause = {"bool": {"must_not": {"exists": {"field": "year_from"}}}}


@dataclass(frozen=True)
class Filters:
    year_from: int | None = None
    year_to: int | None = None
    source_id: int | None = None
    collection_id: int | None = None
    only_undated: bool = False


class Found(NamedTuple):
    page_ids: list[int]
    total: int
    undated: int
    """How many more pages match, but are left out by the period because they have no date."""
    is_partial: bool


def find_pages(query: Query, filters: Filters, gate: Gate, start: int, size: int) -> Found:
    body: Clause = {
        "query": {"bool": {**_text(query), **_limits(filters, gate)}},
        "from": start,
        "size": size,
        "track_total_hits": True,
        "stored_fields": "_none_",
        "docvalue_fields": ["page"],
        "timeout": _TIME_LIMIT,
    }
    if period := _period(filters):
        body["post_filter"] = {"bool": {"filter": period}}
        body["aggs"] = {"undated": {"filter": _UNDATED}}
    # The timeout is not heeded while a query is being built, which only a long one spends time on.
    is_long = sum(len(forms) for phrase in query.phrases for forms in phrase) > _MOST_FORMS_UNWATCHED
    answer = engine.post(f"/{index.alias()}/_search{_CANCEL_AFTER * is_long}", body)
    return Found(
        [hit["fields"]["page"][0] for hit in answer["hits"]["hits"]],
        answer["hits"]["total"]["value"],
        answer["aggregations"]["undated"]["doc_count"] if period else 0,
        answer["timed_out"] or answer["_shards"]["failed"] > 0,
    )


def _text(query: Query) -> Clause:
    wanted = [_any([_phrase(phrase) for phrase in term]) for term in query.terms]
    if all(len(forms) == 1 for phrase in query.phrases for forms in phrase):
        return {"must": wanted}
    as_typed = [_any([_phrase(tuple(forms[:1] for forms in phrase)) for phrase in term]) for term in query.terms]
    exact = {"constant_score": {"filter": {"bool": {"filter": as_typed}}, "boost": _EXACT_FIRST}}
    return {"must": wanted, "should": exact}


def _any(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}


def _phrase(phrase: Phrase) -> Clause:
    return {"match_phrase": {"text": " ".join("|".join(forms) for forms in phrase)}}


def _limits(filters: Filters, gate: Gate) -> Clause:
    within: list[Clause] = [_any([{"term": {"rule": rule}} for rule in gate.rules or [0]])]
    for field, value in (("source", filters.source_id), ("collections", filters.collection_id)):
        if value is not None:
            within.append({"term": {field: value}})
    if filters.only_undated:
        within.append(_UNDATED)
    withheld = (("_id", gate.withheld_pages), ("source", gate.withheld_sources))
    return {
        "filter": within,
        "must_not": [{"terms": {field: list(map(str, ids))}} for field, ids in withheld if ids],
    }


def _period(filters: Filters) -> list[Clause]:
    """A page's years need only overlap those asked for."""
    bounds = (("year_to", "gte", filters.year_from), ("year_from", "lte", filters.year_to))
    return [{"range": {field: {side: year}}} for field, side, year in bounds if year is not None]
