"""Links the names of one source to places and to registers' entries."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from indexer.gazetteer import choosing, default, firms, homes, kinds, namesakes, registers, weighing, wording
from indexer.gazetteer.namesakes import Name, Namesake
from indexer.gazetteer.weighing import Setting
from indexer.gazetteer.wording import Hint
from search import naming
from search.models import Entry, Place

_DOUBT_OF_FIRMS = 1.5  # Many are named after persons, who are named after farms.
_LEAST_SHARE_AS_FARM = 0.2
_SHORTEST_FOREIGN_SEAT = 5  # Shorter names are as often plain words, as Rom.


class About(NamedTuple):
    """The source's description; any of it may be empty."""

    place: str
    title: str
    language: str
    year: int | None


class Occurrence(NamedTuple):
    type: str
    text: str
    page: int
    word: int
    before: str = ""  # The word before it, as the recogniser leaves Gaarden out of "Gaarden Sandnes".


class Linked(NamedTuple):
    place: Place | None
    entry: Entry | None


def link(
    occurrences: Sequence[Occurrence], about: About, ruled: Mapping[tuple[str, str], Linked]
) -> dict[tuple[str, str], Linked]:
    """One answer for each type and key of a name. What staff have ruled is kept, and is evidence for the rest."""
    default.prepare()
    keys = {written: naming.key(written[1]) for written in {one[:2] for one in occurrences}}
    # Sorted, so that the spelling that stands for a name does not depend on the order of pages.
    texts = {(type, key): text for (type, text), key in sorted(keys.items())}
    places = {key: text for (type, key), text in texts.items() if type == "place"}
    places |= {key: f"Gaarden {places[key]}" for key in _farms(occurrences, keys)}
    others = {name: text for name, text in texts.items() if name[0] != "place" and name not in ruled}
    seats = {name: firms.place_names(text) for name, text in others.items() if name[0] == "organisation"}
    parts = (part for some in seats.values() for part in some)
    found = namesakes.find({*places.values(), *parts, *homes.texts_of(about.place, about.title)})

    names = {key: found[text] for key, text in places.items()}
    settled = _settled(names, {key: one.place for (type, key), one in ruled.items() if type == "place"})
    mentioned = choosing.cloud(names, choosing.votes(names, homes.by_language(about.language), settled))
    setting = homes.described(about.place, about.title, about.language, found, mentioned)
    near = choosing.neighbours((one.page, one.word, keys[one[:2]]) for one in occurrences if one.type == "place")
    chosen = {**choosing.choose(names, setting, settled, near), **settled}

    place_ids = {("place", key): place.id for key, place in chosen.items() if place and key in names}
    for name, its_parts in seats.items():
        if seat := _named_after(others[name], [found[part] for part in its_parts], chosen, setting):
            place_ids[name] = seat.id
    return _rows(place_ids, registers.choose(others, about.year, setting) if others else {}) | dict(ruled)


def _farms(occurrences: Sequence[Occurrence], keys: Mapping[tuple[str, str], str]) -> list[str]:
    """The names that are called farms often enough for that to be their one answer in the source."""
    cues = {word for word in {one.before for one in occurrences} if wording.is_farm_word(word)}
    as_farm = Counter(keys[one[:2]] for one in occurrences if one.before in cues and one.type == "place")
    in_all = Counter(keys[one[:2]] for one in occurrences if one.type == "place") if as_farm else as_farm
    return [key for key, count in as_farm.items() if count >= in_all[key] * _LEAST_SHARE_AS_FARM]


def _settled(names: Mapping[str, Name], ruled: Mapping[str, Place | None]) -> dict[str, Namesake | None]:
    """A ruling on Haugen holds for "Haugens" and "Gaarden Haugen" too."""
    settled = {key: _namesake(place) if place else None for key, place in ruled.items()}
    for key, name in names.items():
        if key not in ruled and name.hint in (Hint.NONE, Hint.FARM):
            for stem in [stem for stem in name.keys if stem in ruled][:1]:
                place = settled[stem]
                if name.hint is Hint.NONE or not place or place.radius < 5:
                    settled[key] = place
    return settled


def _namesake(place: Place) -> Namesake:
    fame = kinds.fame(place.kind, place.population, place.country)
    one = Namesake(place.pk, place.lat, place.lon, place.country, 1, fame)
    one.add(place.kind, place.parish, place.municipality)
    return one


def _named_after(
    firm: str, parts: list[Name], chosen: Mapping[str, Namesake | None], setting: Setting
) -> Namesake | None:
    for name in parts:
        if known := [key for key in name.keys if key in chosen]:
            place = chosen[known[0]]
        else:
            choice = weighing.choose(name, weighing.weights(name, setting), weighing.unknown(name) * _DOUBT_OF_FIRMS)
            if not choice or choice[1] < weighing.SURE:
                continue
            place = choice[0]
            is_abroad = place.country not in (*kinds.NORDIC, *setting.countries, "")
            if is_abroad and not name.inside and not firms.says_seat(firm, name.text):
                continue
        if place and place.country not in (*kinds.NORDIC, "") and len(name.sound) < _SHORTEST_FOREIGN_SEAT:
            continue
        # Norges Bank does not stand in the middle of Norway.
        return place if place and place.radius < 200 else None
    return None


def _rows(
    place_ids: Mapping[tuple[str, str], int], entry_ids: Mapping[tuple[str, str], int]
) -> dict[tuple[str, str], Linked]:
    places = Place.objects.in_bulk(set(place_ids.values()))
    entries = Entry.objects.select_related("place").in_bulk(set(entry_ids.values()))
    links = {}
    for name in {**place_ids, **entry_ids}:
        place, entry = places.get(place_ids.get(name)), entries.get(entry_ids.get(name))
        seat = entry.place if entry and entry.type == "organisation" else None
        if place or entry:
            links[name] = Linked(place or seat, entry)
    return links
