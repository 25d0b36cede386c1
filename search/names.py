"""What a reader is told of names. It comes from the mentions that this reader may see, and from no others."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet, Sum

from search import database
from search.gate import PASSED_RULES, Reader
from search.models import Entry, Mention, Place

_SAMPLED = 9
_MOST_COUNTED = 50_000
_COMMONEST = f"""
    SELECT coalesce(json_agg(json_build_array(wanted, type, text, place_id, entry_id)), '[]')
    FROM unnest($2::bigint[]) AS wanted, LATERAL (
        SELECT min(type), mode() WITHIN GROUP (ORDER BY text), mode() WITHIN GROUP (ORDER BY place_id), min(entry_id)
        FROM (
            SELECT m.* FROM search_mention m
            WHERE name = wanted AND (SELECT rule_id FROM search_page WHERE id = m.page_id) = ANY(array({PASSED_RULES}))
            ORDER BY page_id LIMIT {_SAMPLED}
        ) AS sample HAVING count(*) > 0
    ) AS found (type, text, place_id, entry_id)
""".encode()


class Name(NamedTuple):
    id: int
    type: str
    label: str
    place: Place | None
    entry: Entry | None


def mentions(reader: Reader) -> QuerySet[Mention]:
    return Mention.objects.filter(page__rule__in=reader.rules())


def describe(reader: Reader, ids: Collection[int]) -> dict[int, Name]:
    """Each is called what its register or the gazetteer calls it, or else as it is most often spelled."""
    if not ids:
        return {}
    [[found]] = database.hot_rows(_COMMONEST, database.array(reader.audiences), database.array(ids))
    rows = msgspec.json.decode(found)
    places = Place.objects.in_bulk([row[3] for row in rows if row[3]])
    entries = Entry.objects.in_bulk([row[4] for row in rows if row[4]])
    names = {}
    for name, type, text, place_id, entry_id in rows:
        place, entry = places.get(place_id), entries.get(entry_id)
        label = entry.name if entry else place.name if place and type == "place" else text
        names[name] = Name(name, type, label, place, entry)
    return names


def spellings(reader: Reader, name: int, most: int) -> list[tuple[str, int]]:
    """With the number of mentions of each. Of a very common name, those in a part of the archive."""
    own = mentions(reader).filter(name=name).order_by("page").values("id")[:_MOST_COUNTED]
    counted = Mention.objects.filter(id__in=own).values_list("text").annotate(all=Sum("count"))
    return list(counted.order_by("-all", "text")[:most])
