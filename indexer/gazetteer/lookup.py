"""Looks names up in the gazetteer and the registers."""

import re
from collections.abc import Iterable

from django.db.models.functions import Length

from indexer.gazetteer import default, homes, namesakes, registers, weighing, wording
from indexer.gazetteer.linking import About
from search import database, naming
from search.models import Dataset, Entry, Place, PlaceName

_BY_ANOTHER_SPELLING = 0.8
_SHORTEST_BY_SOUND = 5
_FAMES = "SELECT sound, key, max(fame) FROM search_placename WHERE sound = ANY(%s) AND fame > 0 GROUP BY sound, key"


def prominence(texts: Iterable[str]) -> dict[str, float]:
    """For each text that names a known place, how well known the best such place is, from 0 to 1."""
    default.prepare()
    readings = [(text, one) for text in set(texts) for one in wording.readings(text) if one.weight >= 0.5]
    keys = wording.keys_of(reading.text for _, reading in readings)
    sounds = wording.sounds_of(keys)
    by_key, by_sound = dict[str, float](), dict[str, float]()
    for sound, key, fame in database.rows(_FAMES, [list(set(sounds))]):
        by_key[key] = fame
        if len(sound) >= _SHORTEST_BY_SOUND:
            by_sound[sound] = max(by_sound.get(sound, 0), fame * _BY_ANOTHER_SPELLING)
    found: dict[str, float] = {}
    for (text, reading), key, sound in zip(readings, keys, sounds, strict=True):
        if fame := max(by_key.get(key, 0), by_sound.get(sound, 0)):
            found[text] = max(found.get(text, 0), fame * (1 if reading.weight >= 1 else _BY_ANOTHER_SPELLING))
    return found


def candidates(text: str, about: About, most: int = 20) -> list[Place]:
    """For choosing by hand: the likeliest first, and then places whose names only begin alike."""
    default.prepare()
    text = " ".join(text.replace("\0", "").split())
    if not (sound := wording.sound(wording.without_kind(wording.split_inside(text)[0]))):
        return []
    found = namesakes.find([text, *homes.texts_of(about.place, about.title)], is_lenient=True)
    setting = homes.described(about.place, about.title, about.language, found, homes.Cloud(()))
    name = found[text]
    anchors = [home for home, _ in setting.homes]
    if name.inside and name.inside.namesakes:
        anchors, setting.homes = [max(name.inside.namesakes, key=lambda one: one.fame)], []
    # Among places that are all unlikely, the nearest is the best guess.
    weighed = [
        (weight + place.fit / (1 + min(map(place.km_to, anchors), default=1000)), place.id)
        for place, weight in zip(name.namesakes, weighing.weights(name, setting), strict=True)
    ]
    ids = [id for _, id in sorted(weighed, key=lambda one: -one[0])]
    for start in (sound, sound[: max(4, len(sound) - 3)]):
        if len(ids) < most and len(start) > 2:
            alike = PlaceName.objects.filter(sound__startswith=start).order_by("-fame", "place_id")
            shown = (same or own for own, same in alike.values_list("place_id", "place__same_as")[: most * 5])
            ids = list(dict.fromkeys([*ids, *shown]))
    places = Place.objects.in_bulk(ids[:most])
    return [places[id] for id in ids[:most] if id in places]


def entries(text: str, type: str, most: int = 20) -> list[Entry]:
    """For choosing by hand: by identifier, by the whole name, by its beginning, and then by its words in any order."""
    text = text.replace("\0", "").strip()
    current = Entry.objects.filter(type=type).select_related("place").order_by(Length("name"), "name", "pk")
    if not (key := registers.key(type, text)):
        return []
    by_words = current
    for word in naming.key(text).split() if type == "person" else key.split():
        by_words = by_words.filter(names__key__contains=word)
    searches = [current.filter(names__key=key), current.filter(names__key__startswith=key), by_words]
    if re.search(r"\d", text):
        searches.insert(0, current.filter(identifier__in=[text, text.replace(" ", "")], digest__isnull=False))
    found: dict[int, Entry] = {}
    for search in searches:
        if len(found) < most:
            found |= {entry.pk: entry for entry in search[: most * 4]}
    return list(found.values())[:most]


def credits() -> list[str]:
    """Whom the map must credit for its places."""
    default.prepare()
    found = Dataset.objects.filter(is_register=False).exclude(credit="").order_by("rank", "name")
    return list(dict.fromkeys(found.values_list("credit", flat=True)))
