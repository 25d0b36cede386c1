"""How the index stands, in words for `status`."""

from opensearchpy import OpenSearchException

from search import index, indexes
from search.engine import client
from search.models import Rebuild

_HEALTH = {"yellow": "; a replica is missing", "red": "; a shard is missing, so answers are partial"}


def describe() -> str:
    rebuild = Rebuild.objects.first()
    try:
        state = _of_the_live_one(is_being_replaced=bool(rebuild))
    except OpenSearchException:
        state = "not known, as OpenSearch does not answer"
    if rebuild:
        progress = f", {rebuild.done:,} of {rebuild.total:,}" if rebuild.total else ""
        step = Rebuild.Step(rebuild.step).label.lower()
        return f"{state}; a new one is being built ({step}{progress}), which a worker or `reindex` finishes"
    return state


def _of_the_live_one(*, is_being_replaced: bool) -> str:
    if not (name := indexes.live()):
        return "missing, so search is away until it is built again"
    is_current = indexes.edition_of(name) == indexes.edition()
    state = "up to date" if is_current else "made with another tokenizer or mapping"
    state += _HEALTH.get(client().cluster.health(index=index.alias())["status"], "")
    if not is_being_replaced and (cause := indexes.refusal_to_replace(name)):
        return f"{state}; a new one was refused, and only `reindex` tries again. {cause}"
    return state
