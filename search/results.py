"""A whole search: OpenSearch says which pages, and their rows say where."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from search import queueing, rows
from search.gate import Gate, Reader
from search.index import IndexingError
from search.query import QueryError
from search.retrieval import DEEPEST_RESULT, Filters, Window, find_pages
from search.rows import Result
from search.searching import Search

_last_gates: dict[Reader, Gate] = {}


class Results(NamedTuple):
    results: list[Result]
    total: int
    undated: int
    is_partial: bool
    after: int | None
    """The id to go on from, if there may be more."""


def find(reader: Reader, search: Search, filters: Filters, window: Window, hit_limit: int) -> Results:
    """Searches with the gate as it last was. The rows come with its state now; if that differs, it searches again."""
    if window.after is None and window.start + window.size > DEEPEST_RESULT:
        if window.start >= DEEPEST_RESULT:
            complaint = _("Past the first %(most)s results, go on with Next, or with `after` in the API.")
            raise QueryError(complaint % {"most": DEEPEST_RESULT})
        window = window._replace(size=DEEPEST_RESULT - window.start)
    with queueing.turn(is_heavy=search.is_heavy):
        if gate := _last_gates.get(reader):
            found = find_pages(search, filters, gate, window)
            stamp, results = rows.read(reader, search, found.page_ids, hit_limit)
        if not gate or stamp != gate.stamp:
            gate = _last_gates[reader] = reader.gate()
            found = find_pages(search, filters, gate, window)
            results = rows.read(reader, search, found.page_ids, hit_limit)[1]
    has_more = 0 < len(found.page_ids) == window.size and window.start + window.size < found.total
    after = found.page_ids[-1] if has_more and not window.is_grouped else None
    return Results(results, found.total, found.undated, found.is_partial, after)


def numbers_with_hits(reader: Reader, search: Search, filters: Filters) -> list[int]:
    """The numbers of all pages that match, in order. The filters are to name one source."""
    numbers: list[int] = []
    gate, window = reader.gate(), Window(DEEPEST_RESULT, order="source")
    with queueing.turn(is_heavy=search.is_heavy):
        while True:
            if (found := find_pages(search, filters, gate, window)).is_partial:
                raise IndexingError("A part of the index could not be searched.")
            page_ids = found.page_ids
            numbers += reader.pages().filter(id__in=page_ids).values_list("number", flat=True)
            if len(page_ids) < window.size:
                return sorted(numbers)
            window = window._replace(after=page_ids[-1])
