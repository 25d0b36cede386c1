"""Works out where a source is from: by its description, and by where its names cluster."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

from indexer.gazetteer import kinds, namesakes, weighing, wording
from indexer.gazetteer.namesakes import Name, Namesake
from indexer.gazetteer.weighing import Setting, Shares

_COUNTRIES_BY_LANGUAGE = {
    **dict.fromkeys(("no", "nb", "nn"), ("NO", "SJ")),
    "da": ("DK", "NO"),
    "sv": ("SE", "FI", "AX"),
    "fi": ("FI", "AX"),
    "is": ("IS",),
    "fo": ("FO",),
}
_CAPITALISED = re.compile(r"\b[A-ZÆØÅÄÖ][\w-]+")
_CLUSTER_KM = 18
_LEAST_CLUSTER = 1.6
_BY_TITLE = 0.6


def parts_of_place(place: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;/()>:|]| [i–-] ", place) if part.strip()]


def parts_of_title(title: str) -> list[str]:
    words = re.findall(r"[\w-]+", title)[:30]
    pairs = [" ".join(words[start : start + 2]) for start in range(len(words) - 1)]
    return [part for part in (*pairs, *words) if _CAPITALISED.match(part)]


def texts_of(place: str, title: str) -> list[str]:
    return [*filter(None, [place]), *parts_of_place(place), *parts_of_title(title)]


def by_language(language: str) -> Setting:
    return Setting(frozenset(_COUNTRIES_BY_LANGUAGE.get(language.lower().partition("-")[0], ())))


def described(place: str, title: str, language: str, names: Mapping[str, Name], mentioned: Cloud) -> Setting:
    setting = by_language(language)
    parts = parts_of_place(place)
    if " i " in place and "," not in place and names[place].namesakes and not names[place].inside:
        parts = [place]
    setting.areas = {namesakes.area_sound(part) for part in parts}
    outer = [names[part] for part in parts]
    homes = [(home, 1.0) for name in outer if (home := _home(name, outer, setting, mentioned, doubt=0.002))]
    if not any(home.radius <= weighing.LOCAL_KM for home, _ in homes):
        for name in (names[part] for part in parts_of_title(title)):
            is_telling = not name.is_common or name.hint is not wording.Hint.NONE
            home = _home(name, outer, setting, mentioned, weighing.unknown(name)) if is_telling else None
            is_new = home and all(home.id != other.id for other, _ in homes)
            if home and is_new and home.country in kinds.NORDIC and name.hint is not wording.Hint.FARM:
                homes.append((home, _BY_TITLE))
    if countries := frozenset(home.country for home, _ in homes if home.country):
        setting.countries = countries
    narrowest = min((home.radius for home, _ in homes), default=0)
    setting.homes = [one for one in homes if one[0].radius <= min(max(narrowest, weighing.LOCAL_KM), 300)]
    return setting


def _home(name: Name, parts: list[Name], setting: Setting, mentioned: Cloud, doubt: float) -> Namesake | None:
    """Each part of "Nes, Hedmark" tells which the other is, and so do the places that the source mentions."""
    others = [[one for one in other.namesakes if one.fame > 0.2] for other in parts if other is not name]
    weights = []
    for place, weight in zip(name.namesakes, weighing.weights(name, setting), strict=True):
        for some in filter(None, others):
            is_nested = any(weighing.is_within(*sorted((place, one), key=lambda p: p.radius)) for one in some)
            weight *= 30 if is_nested else 0.3
        weights.append(weight * (1 + 5 * mentioned.around(place, without=name.sound)[0]) ** 2)
    choice = weighing.choose(name, weights, doubt)
    return choice[0] if choice and choice[1] >= weighing.SURE else None


class Cloud:
    """Where a source's names may lie. Each name has one vote, which its namesakes share."""

    def __init__(self, votes: Iterable[tuple[str, Shares]]) -> None:
        self._cells = defaultdict[tuple[int, int], list[tuple[str, Namesake, float]]](list)
        self.total = 0.0
        for sound, shares in dict(votes).items():
            for place, share in shares:
                if place.radius <= weighing.LOCAL_KM and place.country in (*kinds.NORDIC, ""):
                    self._cells[_cell(place)].append((sound, place, share))
                    self.total += share

    def around(self, centre: Namesake, without: str = "") -> tuple[float, Shares]:
        row, column = _cell(centre)
        near = [
            (place, share)
            for cell in product(range(row - 1, row + 2), range(column - 1, column + 2))
            for sound, place, share in self._cells.get(cell, ())
            if sound != without and place.km_to(centre) < _CLUSTER_KM
        ]
        return sum(share for _, share in near), near

    def cluster(self) -> Shares:
        """The one spot that a good part of the names lie around, if there is one."""
        fullest = sorted(self._cells.values(), key=lambda votes: -sum(share for *_, share in votes))[:8]
        centres = (place for votes in fullest for _, place, _ in sorted(votes, key=lambda vote: -vote[2])[:4])
        votes, near = max(map(self.around, centres), key=lambda one: one[0], default=(0.0, []))
        if votes < max(_LEAST_CLUSTER, self.total / 4) or sum(share > 0.2 for _, share in near) < 3:
            return []
        lat = sum(place.lat * share for place, share in near) / votes
        lon = sum(place.lon * share for place, share in near) / votes
        areas = Counter[str]()
        for place, share in near:
            areas.update(dict.fromkeys(place.areas, round(share * 10)))
        chief = {area for area, count in areas.items() if count >= 10}
        centre = Namesake(0, lat, lon, max(near, key=lambda one: one[1])[0].country, radius=10, areas=chief)
        return [(centre, min(1, votes / 4))]


def note_spread(setting: Setting, sure: list[Namesake]) -> None:
    for place in sure:
        row, column = weighing.square(place)
        for square in product(range(row - 1, row + 2), range(column - 1, column + 2)):
            setting.spread[square] = setting.spread.get(square, 0) + 1 / (len(sure) + 2)


def _cell(place: Namesake) -> tuple[int, int]:
    return math.floor(place.lat * 6), math.floor(place.lon * 2)
