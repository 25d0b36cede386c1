"""How the index stands, in words for `status`."""

from opensearchpy import OpenSearchException

from search import index, indexes
from search.engine import client
from search.models import Rebuild

_HEALTH = {"yellow": "; a replica is missing", "red": "; a shard is missing, so answers are partial"}


def describe() -> str:
    try:
        state = _of_the_live_one()
    except OpenSearchException:
        state = "not known, as OpenSearch does not answer"
    if rebuild := Rebuild.objects.first():
        progress = f", {rebuild.done:,} of {rebuild.total:,}" if rebuild.total else ""
        step = Rebuild.Step(rebuild.step).label.lower()
        return f"{state}; a new one is being built ({step}{progress}), which a worker or `reindex` finishes"
    return state


def _of_the_live_one() -> str:
    if not (name := indexes.live()):
        return "missing, so search is away until it is built again"
    health = _HEALTH.get(client().cluster.health(index=index.alias())["status"], "")
    is_current = indexes.edition_of(name) == indexes.edition()
    return ("up to date" if is_current else "made with another tokenizer or mapping") + health
