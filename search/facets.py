"""What the pages that match have in common: their decades, archives, kinds, places, languages and names."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from search import database, index, names, naming, queueing, retrieval
from search.gate import Gate, Reader
from search.index import COUNTED
from search.models import Source, language_name, public_id
from search.retrieval import Filters
from search.searching import Search

OF_NAMES = {f"{type}s": naming.TYPES[type] for type in naming.LINKED}
_MOST_VALUES = 12
_MOST_COLLECTIONS = 500
_MOST_FROM_A_SHARD = 1000  # By default a shard gives so few that the counts of several come out too low.
_waiters = ThreadPoolExecutor(8)


class Value(NamedTuple):
    value: str
    label: str
    pages: int


class Facets(NamedTuple):
    decades: dict[int, int]
    """Whatever period is chosen. A page counts in each decade that its period touches."""
    values: dict[str, list[Value]]
    sources: int
    is_partial: bool


def begin(search: Search, filters: Filters, gate: Gate, reader: Reader) -> Callable[[], Facets]:
    """OpenSearch counts while the caller does something else; but a heavy search takes its turn afterwards."""
    if search.is_heavy:
        return partial(count, search, filters, gate, reader)
    index.alias()  # So that those threads never need the database.
    answer = _waiters.submit(_ask, search, filters, gate)
    return lambda: _read(answer.result(), filters, reader)


def count(search: Search, filters: Filters, gate: Gate, reader: Reader) -> Facets:
    return _read(_ask(search, filters, gate), filters, reader)


def _ask(search: Search, filters: Filters, gate: Gate) -> Any:
    inner = {
        name: {"terms": {"field": name, "size": _MOST_VALUES, "shard_size": _MOST_FROM_A_SHARD}}
        for name in (*COUNTED, *OF_NAMES)
    }
    inner["archive"] = {"terms": {"field": "collections", "size": _MOST_COLLECTIONS}}
    inner["sources"] = {"cardinality": {"field": "source", "precision_threshold": retrieval.DEEPEST_RESULT}}
    aggregations = {
        "decades": {"terms": {"field": "decades", "size": 1000}},
        "chosen": {"filter": {"bool": {"filter": retrieval.period(filters)}}, "aggs": inner},
    }
    with queueing.turn(is_heavy=search.is_heavy):
        return retrieval.aggregate(search, filters, gate, aggregations, in_period=False)


def _read(answer: Any, filters: Filters, reader: Reader) -> Facets:
    chosen = answer["aggregations"]["chosen"]
    counts = {
        name: {one["key"]: one["doc_count"] for one in chosen[name]["buckets"]}
        for name in ("archive", *COUNTED, *OF_NAMES)
    }
    values = {"archive": _archives(counts["archive"], filters)}
    for name in COUNTED:
        label = language_name if name == "language" else str
        values[name] = [Value(value, label(value), pages) for value, pages in counts[name].items()]
    known = names.describe(reader, [one for name in OF_NAMES for one in counts[name]])
    for name in OF_NAMES:
        values[name] = [Value(public_id(one), known[one].label, n) for one, n in counts[name].items() if one in known]
    decades = sorted((one["key"], one["doc_count"]) for one in answer["aggregations"]["decades"]["buckets"])
    return Facets(dict(decades), values, chosen["sources"]["value"], retrieval.is_partial(answer))


def _archives(counts: dict[str, int], filters: Filters) -> list[Value]:
    """The archives; or inside one, its series."""
    chosen = filters.terms.get("collections")
    inside = database.rows(
        """SELECT slug, name, id::text FROM search_collection
           WHERE id = ANY(%s::bigint[]) AND parent_id IS NOT DISTINCT FROM %s""",
        [database.array(counts).decode(), None if chosen is None else int(chosen)],
    )
    values = [Value(slug, name, counts[own]) for slug, name, own in inside]
    return sorted(values, key=lambda one: (-one.pages, one.label))[:_MOST_VALUES]


def pages_by_source(search: Search, filters: Filters, gate: Gate, slugs: list[str]) -> dict[str, int]:
    ids = {str(id_): slug for id_, slug in Source.objects.filter(slug__in=slugs).values_list("id", "slug")}
    if not ids:
        return {}
    counting = {"sources": {"terms": {"field": "source", "include": list(ids), "size": len(ids)}}}
    with queueing.turn(is_heavy=search.is_heavy):
        buckets = retrieval.aggregate(search, filters, gate, counting)["aggregations"]["sources"]["buckets"]
    return {ids[one["key"]]: one["doc_count"] for one in buckets}
