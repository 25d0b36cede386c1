"""Which pages a search finds now, through the gate, with no ranking and no rows read."""

from collections.abc import Iterator, Sequence

from opensearchpy import ConnectionError, ConnectionTimeout, TransportError

from portal.asking import Asked
from search import compiling, retrieval
from search.compiling import Clause
from search.retrieval import DEEPEST_RESULT


class Incomplete(Exception):
    """The search failed, or ran out of time. To go on with a part of its pages would lose the rest."""


def pages(
    asked: Asked, *, in_sources: Sequence[int] | None = None, among: Sequence[int] | None = None
) -> Iterator[int]:
    search, filters = asked.search, asked.filters
    within = retrieval.limits(filters, asked.reader.gate())
    within["filter"] += [compiling.clause(search.query.root, search.forms), *retrieval.period(filters)]
    narrowing = (("source", in_sources), ("_id", among))
    within["filter"] += [{"terms": {name: list(map(str, ids))}} for name, ids in narrowing if ids is not None]
    body: Clause = {"query": {"bool": within}, "size": DEEPEST_RESULT, "track_total_hits": False, "sort": ["page"]}
    while True:
        try:
            answer = retrieval.ask(search, body)
        except TransportError as error:
            if isinstance(error, ConnectionError) and not isinstance(error, ConnectionTimeout):
                raise
            raise Incomplete from error  # It is this search that has failed, and others may go on.
        if retrieval.is_partial(answer):
            raise Incomplete
        found = [hit["sort"][0] for hit in answer["hits"]["hits"]]
        yield from found
        if len(found) < DEEPEST_RESULT:
            return
        body["search_after"] = found[-1:]
