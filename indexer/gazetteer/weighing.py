"""Weighs a name's namesakes against each other, and against a place that the gazetteer lacks.

A weight is in proportion to how often such a source would mention that place. A small place has almost none, unless it
lies near the source's own place or near the places that are mentioned with it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from indexer.gazetteer import kinds
from indexer.gazetteer.namesakes import Name, Namesake, area_sound
from indexer.gazetteer.wording import Hint

SURE = 0.7
LOCAL_KM = 15
_AT_HOME = 20
_LISTED_BY_THE_ARCHIVE = 5
_PARISH_KM = 11
_BESIDE_A_MENTION = 6
_ANOTHER_LAND_KM = 1500
_PARISH_LIKE = frozenset(("parish", "municipality", "church", "district", "town", "city", "village"))
_FARM_LIKE = frozenset(("farm", "holding", "locality", "neighbourhood", "village"))

Shares = list[tuple[Namesake, float]]


@dataclass
class Setting:
    """Where a source is from, as far as is known."""

    countries: frozenset[str] = frozenset()
    homes: Shares = field(default_factory=list)
    areas: set[str] = field(default_factory=set)  # Named in its description, whether or not they are places we know.
    spread: dict[tuple[int, int], float] = field(default_factory=dict)  # The share of its places around each square.

    @property
    def is_rural(self) -> bool:
        return self.is_local and all(home.fame < 0.65 for home, _ in self.homes)

    @property
    def is_local(self) -> bool:
        return any(home.radius <= LOCAL_KM for home, _ in self.homes)


def square(place: Namesake) -> tuple[int, int]:
    return math.floor(place.lat / 1.5), math.floor(place.lon / 3)


def weights(name: Name, setting: Setting, neighbours: Sequence[tuple[Namesake, float]] = ()) -> list[float]:
    return [_weight(name, place, setting, neighbours) for place in name.namesakes]


def unknown(name: Name) -> float:
    """The weight of all the places of this name that the gazetteer lacks."""
    small = sum(place.fame < 0.2 and place.fit > 0.5 for place in name.namesakes)
    weight = 2.0 if name.is_common else 0.6 if len(name.sound) <= 3 else 0.1 if len(name.sound) <= 5 else 0.05
    weight += min(0.08 * max(small - 1, 0), 1)
    return max(weight, 0.5) if name.hint is Hint.FARM else weight / 3 if name.hint is not Hint.NONE else weight


def choose(name: Name, its_weights: Sequence[float], doubt: float) -> tuple[Namesake, float] | None:
    """The likeliest place and its probability, to which namesakes on the same spot add."""
    if not any(its_weights):
        return None
    weighed = list(zip(name.namesakes, its_weights, strict=True))
    best = max(weighed, key=lambda one: one[1])[0]
    agreeing = [(place, weight) for place, weight in weighed if _is_same_spot(place, best)]
    # A town before the county that is named after it, and before its church.
    if name.hint is not Hint.REGION and (towns := [one for one, _ in agreeing if one.kinds & {"town", "city"}]):
        best = towns[0] if "region" in best.kinds and towns[0].fit >= best.fit else best
    return best, sum(weight for _, weight in agreeing) / (sum(its_weights) + doubt)


def is_within(place: Namesake, outer: Namesake) -> bool:
    if "country" in outer.kinds:
        return place.country == outer.country
    km = place.km_to(outer)
    return km < max(outer.radius * 1.5, LOCAL_KM) or (km < 50 and bool(place.areas & outer.areas))


def _is_same_spot(one: Namesake, other: Namesake) -> bool:
    small, large = sorted((one, other), key=lambda place: place.radius)
    if large.radius > LOCAL_KM and small.radius < 5:
        return False
    return one.km_to(other) <= (min(2 * large.radius, 1000) if small.fame > 0.1 else large.radius) + 1


def _weight(name: Name, place: Namesake, setting: Setting, neighbours: Sequence[tuple[Namesake, float]]) -> float:
    renown = 10 ** (5 * place.fame - 2.5)
    if name.hint is Hint.PARISH and place.kinds & _PARISH_LIKE - {"village"}:
        renown = max(renown, 0.15)
    if setting.countries and place.country and place.country not in setting.countries and place.radius < 500:
        renown *= 0.01 if name.is_common or name.hint is Hint.PARISH else 0.15 if place.country in kinds.NORDIC else 1
    renown *= _heard_of(place, setting)
    reach, nearness = 1 + 5 * setting.spread.get(square(place), 0), 0.0
    for home, certainty in setting.homes:
        reach += 10 * certainty * math.exp(-place.km_to(home) / (50 + home.radius / 2))
        nearness = max(nearness, certainty * _nearness(place, home))
    if not setting.is_local and place.areas & setting.areas:
        nearness = max(nearness, _AT_HOME / 2)
    # A common name in a local source is the one at home, whatever is mentioned beside it.
    heed = 0.15 if name.is_common and setting.is_local else 1
    for neighbour, strength in neighbours:
        if abs(place.lat - neighbour.lat) < 1.5:
            km = place.km_to(neighbour)
            nearness += heed * _BESIDE_A_MENTION * strength * (1 - neighbour.fame) ** 2 * math.exp(-km / 6)
            reach += heed * 2 * strength * math.exp(-km / 50)
    if place.is_archives_own and nearness > _AT_HOME / 4:
        nearness *= _LISTED_BY_THE_ARCHIVE
    if name.hint is Hint.FARM:
        renown = 0
    elif name.is_common and setting.is_local and place.fame < 0.8:
        reach = min(reach, 1.5)
    weight = renown * reach + nearness * (1 + 10 * place.fame**2)
    if name.inside:
        weight = _narrowed(weight, place, name.inside)
    return weight * place.fit * _suitability(place, name.hint)


def _heard_of(place: Namesake, setting: Setting) -> float:
    """A country parish deals with its own region and the great cities, and seldom with a small town far away."""
    is_small_abroad = place.country not in (*kinds.NORDIC, "") and place.fame < 0.5 and place.radius <= LOCAL_KM
    if is_small_abroad and (kms := [place.km_to(home) for home, _ in setting.homes if home.country == place.country]):
        return 0.1 if min(kms) > 500 else 1  # Stoughton in a source from Wisconsin is not the one in Massachusetts.
    if not setting.is_rural or place.fame > 0.88 or place.radius > LOCAL_KM or place.country not in kinds.NORDIC:
        return 1
    return max(0.04, 1 / (1 + (min(place.km_to(home) for home, _ in setting.homes) / 120) ** 2))


def _nearness(place: Namesake, home: Namesake) -> float:
    km, radius = place.km_to(home), max(home.radius, _PARISH_KM)
    nearness = _AT_HOME * (_PARISH_KM / radius) ** 2 * math.exp(-max(km - radius, 0) / (radius / 3))
    if home.radius > LOCAL_KM or not (place.areas and home.areas):
        return nearness
    return max(nearness, _AT_HOME * math.exp(-km / 30)) if place.areas & home.areas else nearness / 5


def _narrowed(weight: float, place: Namesake, outer: Name) -> float:
    known = [one for one in outer.namesakes if one.fame > 0.1]
    if area_sound(outer.text) in place.areas:
        return weight * 10 + _AT_HOME
    if radii := [one.radius for one in known if is_within(place, one)]:
        return weight * 10 + _AT_HOME * min(1, _PARISH_KM / min(radii)) ** 2
    if known and all(place.km_to(one) > _ANOTHER_LAND_KM for one in known):
        return 0  # No renown makes "Oslo, Minnesota" the capital.
    return weight * (0.001 if known else 0.1)


def _suitability(place: Namesake, hint: Hint) -> float:
    if hint is Hint.FARM:
        return 1 if place.kinds & _FARM_LIKE else 0.05
    if hint is Hint.REGION:
        return 10 if "region" in place.kinds else 1 if place.fame > 0.4 else 0.1
    if hint is not Hint.NONE:
        return 1 if place.kinds & _PARISH_LIKE else 0.3
    if place.kinds == {"church"}:
        return 0.3
    return 0.2 if all(kinds.of(kind).radius <= 1 and kind not in _FARM_LIKE for kind in place.kinds) else 1
