"""Fetches every place that each of some written names could mean."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from indexer.gazetteer import aliases, kinds, records, wording
from indexer.gazetteer.wording import Hint
from search import database, folding

_BY_SOUND_ALONE = 0.5
_BESIDE_A_BETTER_MATCH = 0.2
_SHORTEST_BY_SOUND = 4
_QUERY = """
SELECT sound, key, trust, fame, rank, own.kind, own.parish, own.municipality,
       shown.id, shown.lat, shown.lon, shown.country
FROM search_placename JOIN search_place own ON own.id = place_id
LEFT JOIN search_dataset ON search_dataset.name = own.dataset
JOIN search_place shown ON shown.id = coalesce(own.same_as_id, own.id)
WHERE sound = ANY(%s) AND trust >= %s ORDER BY shown.id
"""


@lru_cache(maxsize=20_000)
def area_sound(area: str) -> str:
    """Without marks or a last s, as Who's On First writes Goteborg and people write "Gjerdrums Sogn"."""
    name = folding.unmarked(wording.without_kind(area).lower().replace("aa", "å"))
    return wording.sound(name.removesuffix("s") if len(name) > 4 and not name.endswith("nes") else name)


@dataclass(slots=True)
class Namesake:
    """One place, with all that its rows say."""

    id: int
    lat: float
    lon: float
    country: str
    fit: float = 0
    fame: float = 0
    radius: float = 0
    is_archives_own: bool = False
    kinds: set[str] = field(default_factory=set)
    areas: set[str] = field(default_factory=set)  # Its parish and municipality, by sound.

    def km_to(self, other: Namesake) -> float:
        return kinds.distance(self.lat, self.lon, other.lat, other.lon)

    def add(self, kind: str, *areas: str) -> None:
        self.kinds.add(kind)
        self.radius = max(self.radius, kinds.of(kind).radius)
        self.areas.update(area_sound(area) for area in areas if area)


@dataclass(slots=True)
class Name:
    hint: Hint
    text: str
    sound: str
    keys: list[str]  # Of its readings, the likeliest first.
    is_common: bool
    namesakes: list[Namesake]
    inside: Name | None = None  # Etne, for "Haugen i Etne".


def find(texts: Iterable[str], *, is_lenient: bool = False) -> dict[str, Name]:
    split = {text: wording.split_inside(text) for text in texts}
    names = _find({part for text, parts in split.items() for part in (text, *parts)}, is_lenient)
    for text, (inner, outer) in split.items():
        if outer and not any(one.fame > 0.3 for one in names[text].namesakes):  # Mo i Rana is a name in itself.
            one = names[inner]
            names[text] = Name(one.hint, inner, one.sound, [], one.is_common, one.namesakes, names[outer])
    return names


def _is_a_spelling(reading: wording.Reading, sound: str, country: str, *, is_same_key: bool) -> bool:
    """Nordic endings and sound changes do not hold abroad, or Dagens would be Dhaka."""
    if country in kinds.NORDIC or not country:
        return is_same_key or len(sound) >= _SHORTEST_BY_SOUND
    return reading.weight >= 0.5 and (is_same_key or len(sound) >= _SHORTEST_BY_SOUND + 2)


def _find(texts: set[str], is_lenient: bool) -> dict[str, Name]:
    readings = {text: list(wording.readings(text)) for text in texts}
    written = list({reading.text for some in readings.values() for reading in some})
    keys = wording.keys_of(written)
    folded = dict(zip(written, zip(keys, wording.sounds_of(keys), strict=True), strict=True))
    rows = defaultdict(list)
    sounds = list({sound for _, sound in folded.values()})
    for sound, *row in database.rows(_QUERY, [sounds, 0.0 if is_lenient else aliases.LIKELY]):
        rows[sound].append(row)
    names = {}
    for text, its_readings in readings.items():
        found: dict[int, Namesake] = {}
        for reading in its_readings:
            key, sound = folded[reading.text]
            for its_key, trust, fame, rank, kind, parish, municipality, *place in rows.get(sound, ()):
                if is_lenient or _is_a_spelling(reading, sound, place[-1], is_same_key=its_key == key):
                    one = found.get(place[0]) or found.setdefault(place[0], Namesake(*place))
                    one.fit = max(one.fit, reading.weight * trust * (1 if its_key == key else _BY_SOUND_ALONE))
                    one.fame = max(one.fame, fame)
                    one.is_archives_own |= rank == records.OWN.rank
                    one.add(kind, parish, municipality)
        # "Fredrikstads" needs its s taken off, but beside Moss, Mos is no rival.
        best = max((one.fit for one in found.values() if one.fame > 0.3), default=0)
        for one in found.values():
            one.fit *= _BESIDE_A_BETTER_MATCH if one.fit < best * 0.6 else 1
        stems = [folded[reading.text] for reading in its_readings if reading.weight >= 0.5]
        sound = next(folded[reading.text][1] for reading in its_readings if reading.weight == 1)
        is_common = any(sound in wording.COMMON_SOUNDS for _, sound in stems)
        names[text] = Name(
            wording.split_kind(text)[1], text, sound, [key for key, _ in stems], is_common, [*found.values()]
        )
    return names
