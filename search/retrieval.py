"""Asks OpenSearch which pages match."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from opensearchpy import TransportError

from search import compiling, engine, index
from search.compiling import Clause
from search.gate import Gate
from search.geography import Area
from search.query import Forms, Node, QueryError
from search.queueing import Busy
from search.searching import Search

DEEPEST_RESULT = 10_000
_IN_EVERY_BODY = {"stored_fields": "_none_", "timeout": "5s"}
_MOST_FORMS_UNWATCHED = 50
_UNDATED: Clause = {"bool": {"must_not": {"exists": {"field": "year_from"}}}}
# Each ends with the page's id, which breaks ties and is also how the answer names its pages.
ORDERS: dict[str, list[Any]] = {
    "relevance": ["_score", "page"],
    "date": ["year_from", "shelf", "rank", "page"],
    "newest": [{"year_to": "desc"}, "shelf", "rank", "page"],
    "source": ["shelf", "rank", "page"],
}


@dataclass(frozen=True)
class Filters:
    year_from: int | None = None
    year_to: int | None = None
    only_undated: bool = False
    terms: Mapping[str, int | str] = field(default_factory=dict)
    """By the index's field: source, collections, kind, place or language."""
    area: Area | None = None


class Window(NamedTuple):
    """A part of the list of results."""

    size: int
    start: int = 0
    order: str = "relevance"
    after: int | None = None
    """The id of the page before it, in place of `start`."""
    is_grouped: bool = False
    """Each source's first page only."""


class Found(NamedTuple):
    page_ids: list[int]
    total: int
    undated: int
    """How many more pages match, but are left out by the period because they have no date."""
    is_partial: bool


def find_pages(search: Search, filters: Filters, gate: Gate, window: Window) -> Found:
    query = {"bool": {**compiling.ranked(search), **limits(filters, gate)}}
    body: Clause = {"query": query, "size": window.size, "track_total_hits": True, "sort": ORDERS[window.order]}
    if window.after is not None:
        marks = ask(search, {**body, "size": 1, "post_filter": {"ids": {"values": [window.after]}}})["hits"]["hits"]
        if not marks:
            raise QueryError(_("The list has changed since this link was made. Go to its start."))
        body["search_after"] = marks[0]["sort"]
    elif window.start:
        body["from"] = window.start
    if window.is_grouped:
        body["collapse"] = {"field": "source"}
    if years := period(filters):
        body["post_filter"] = {"bool": {"filter": years}}
        body["aggs"] = {"undated": {"filter": _UNDATED}}
    answer = ask(search, body)
    return Found(
        [hit["sort"][-1] for hit in answer["hits"]["hits"]],
        answer["hits"]["total"]["value"],
        answer["aggregations"]["undated"]["doc_count"] if years else 0,
        is_partial(answer),
    )


def aggregate(search: Search, filters: Filters, gate: Gate, aggregations: Clause, *, in_period: bool = True) -> Any:
    return ask(search, counting(search.query.root, search.forms, filters, gate, aggregations, in_period=in_period))


def counting(
    node: Node, forms: Forms, filters: Filters, gate: Gate, aggregations: Clause, *, in_period: bool = True
) -> Clause:
    """Counts among the pages that match; or with no aggregations, those pages."""
    within = limits(filters, gate)
    within["filter"] += [compiling.clause(node, forms), *(period(filters) if in_period else ())]
    return {"query": {"bool": within}, "size": 0, "track_total_hits": not aggregations, "aggs": aggregations}


def ask(search: Search, body: Clause) -> Any:
    options = "&".join([f"{name}={value}" for name, value in _options(search).items()])
    try:
        return engine.post(f"/{index.alias()}/_search?{options}", body | _IN_EVERY_BODY)
    except TransportError as error:
        _refuse_if_cancelled(error.error)
        raise


def ask_each(search: Search, bodies: list[Clause]) -> list[Any]:
    """OpenSearch runs them side by side."""
    if len(bodies) < 2:
        return [ask(search, body) for body in bodies]
    head = _options(search)
    lines = (line for body in bodies for line in (head, body | _IN_EVERY_BODY))
    answers: list[Any] = engine.post(f"/{index.alias()}/_msearch", *lines)["responses"]
    for answer in answers:
        if "error" in answer:
            _refuse_if_cancelled(answer["error"])
            raise TransportError(answer["status"], answer["error"]["type"], answer)
    return answers


def _refuse_if_cancelled(error: object) -> None:
    """A search that we have had stopped for taking too long is no outage."""
    if "task_cancelled_exception" in str(error) or "has been cancelled" in str(error):
        raise Busy


def _options(search: Search) -> dict[str, str]:
    # A node that searches its own copies does not wait for another that hangs.
    options = {} if engine.is_one_node() else {"preference": "_local"}
    # The timeout is not heeded while a query is being built, which only a long one spends time on.
    if sum(map(len, search.forms.values())) > _MOST_FORMS_UNWATCHED:
        options["cancel_after_time_interval"] = "8s"
    return options


def is_partial(answer: Any) -> bool:
    return bool(answer["timed_out"] or answer["_shards"]["successful"] < answer["_shards"]["total"])


def limits(filters: Filters, gate: Gate) -> Clause:
    within: list[Clause] = [
        {"term": {"rule": gate.rules[0]}} if len(gate.rules) == 1 else {"terms": {"rule": gate.rules}}
    ]
    within += [{"term": {name: value}} for name, value in filters.terms.items()]
    if area := filters.area:
        sides = {"left": area.west, "bottom": area.south, "right": area.east, "top": area.north}
        within.append({"geo_bounding_box": {"points": sides}})
    if filters.only_undated:
        within.append(_UNDATED)
    withheld = (("_id", gate.withheld_pages), ("source", gate.withheld_sources))
    return {
        "filter": within,
        "must_not": [{"terms": {name: list(map(str, ids))}} for name, ids in withheld if ids],
    }


def period(filters: Filters) -> list[Clause]:
    """A page's years need only overlap those asked for."""
    bounds = (("year_to", "gte", filters.year_from), ("year_from", "lte", filters.year_to))
    return [{"range": {name: {side: year}}} for name, side, year in bounds if year is not None]
