"""Looks names up in the gazetteer and the registers."""

from collections.abc import Iterable

from indexer.gazetteer import default, wording
from indexer.gazetteer.linking import About
from search import database, naming
from search.models import Dataset, Entry, Place


def prominence(texts: Iterable[str]) -> dict[str, float]:
    default.prepare()
    distinct = list(set(texts))
    sounds = wording.sounds_of(wording.keys_of(distinct))
    sql = "SELECT sound, max(fame) FROM search_placename WHERE sound = ANY(%s) GROUP BY sound"
    fames = dict(database.rows(sql, [sounds]))
    return {text: fames[sound] for text, sound in zip(distinct, sounds, strict=True) if sound in fames}


def candidates(text: str, about: About, most: int = 20) -> list[Place]:
    default.prepare()
    sounds = wording.sounds_of([naming.key(text.partition(",")[0])])
    return list(Place.objects.filter(names__sound__in=sounds).distinct().order_by("-population")[:most])


def entries(text: str, type: str, most: int = 20) -> list[Entry]:
    return list(Entry.objects.filter(type=type, name__icontains=text)[:most])


def credits() -> list[str]:
    default.prepare()
    found = Dataset.objects.filter(is_register=False).exclude(credit="").order_by("rank", "name")
    return list(dict.fromkeys(found.values_list("credit", flat=True)))
