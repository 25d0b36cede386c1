"""Links the names of one source to places and to registers' entries."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from indexer.gazetteer import default, wording
from search import naming
from search.models import Entry, Place, PlaceName


class About(NamedTuple):
    place: str
    title: str
    language: str
    year: int | None


class Occurrence(NamedTuple):
    type: str
    text: str
    page: int
    word: int


class Linked(NamedTuple):
    place: Place | None
    entry: Entry | None


def link(
    occurrences: Sequence[Occurrence], about: About, ruled: Mapping[tuple[str, str], Linked]
) -> dict[tuple[str, str], Linked]:
    default.prepare()
    keys = {naming.key(one.text) for one in occurrences if one.type == "place"}
    names = PlaceName.objects.filter(sound__in=wording.sounds_of(keys), key__in=keys, fame__gte=0.28)
    found = {("place", name.key): Linked(name.place, None) for name in names.select_related("place").order_by("fame")}
    return found | dict(ruled)
