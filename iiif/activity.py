"""IIIF Change Discovery 1, from the change log. A page holds a fixed range of its numbers, so no entry ever moves."""

from typing import Any

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import DISCOVERY
from search import changes
from search.models import Change

PAGE = 500
_STREAM = {"type": "OrderedCollection"}


def stream() -> dict[str, Any]:
    with changes.settled() as log:
        first, last, count = log.first(), log.last(), log.count()
    ends = {"first": _page(_number(first)), "last": _page(_number(last))}
    return {"@context": DISCOVERY, "id": absolute(addresses.activity()), **_STREAM, "totalItems": count, **ends}


def page(number: int) -> dict[str, Any]:
    """It may have been emptied, as an Update takes the place of the one before it."""
    start, end = number * PAGE, (number + 1) * PAGE
    with changes.settled() as log:
        entries = list(log.filter(id__gte=start, id__lt=end))
        neighbours = {"prev": log.filter(id__lt=start).last(), "next": log.filter(id__gte=end).first()}
    return {
        "@context": DISCOVERY,
        **_page(number),
        "partOf": {"id": absolute(addresses.activity()), **_STREAM},
        **{name: _page(_number(entry)) for name, entry in neighbours.items() if entry},
        "orderedItems": [
            {
                "type": entry.kind,
                "object": {"id": absolute(addresses.manifest(entry.slug)), "type": "Manifest"},
                "endTime": f"{entry.time:%Y-%m-%dT%H:%M:%S.%f}Z",
            }
            for entry in entries
        ],
    }


def _number(entry: Change | None) -> int:
    return entry.id // PAGE if entry else 0


def _page(number: int) -> dict[str, str]:
    return {"id": absolute(f"{addresses.activity()}/{number}"), "type": "OrderedCollectionPage"}
