"""The names on a page, by type."""

from typing import NamedTuple

from search import naming
from search.models import public_id
from search.transcript import Named, Transcript


class Listed(NamedTuple):
    id: str
    first: Named
    mentions: int


def names(transcript: Transcript) -> list[tuple[str, list[Listed]]]:
    """In the order in which they first stand."""
    by_name: dict[int, list[Named]] = {}
    for one in transcript.details.named:
        by_name.setdefault(one.name, []).append(one)
    listed = [Listed(public_id(name), own[0], len(own)) for name, own in by_name.items()]
    groups = ((title, [one for one in listed if one.first.type == type]) for type, title in naming.TYPES.items())
    return [(str(title), own) for title, own in groups if own]
