"""Kinds of place: how far each reaches, and how well known one is likely to be."""

import math
from typing import NamedTuple

NORDIC = frozenset(("NO", "SE", "DK", "FI", "IS", "FO", "AX", "SJ", "GL"))
# Where Nordic people traded, studied and emigrated.
FAMILIAR = frozenset(("DE", "GB", "IE", "NL", "BE", "FR", "CH", "AT", "IT", "PL", "EE", "LV", "LT", "US", "CA"))
KM_A_DEGREE = 111.2


class Kind(NamedTuple):
    family: str  # Rows of different families are never the same place.
    radius: float  # In kilometres.
    least_fame: float


_KINDS = {
    "continent": Kind("land", 3000, 1),
    "country": Kind("land", 600, 0.9),
    "state": Kind("region", 250, 0.7),
    "region": Kind("region", 90, 0.7),
    "district": Kind("region", 35, 0.45),
    "municipality": Kind("settled", 12, 0.42),
    "parish": Kind("settled", 7, 0.22),
    "city": Kind("settled", 8, 0),
    "town": Kind("settled", 5, 0.25),
    "village": Kind("settled", 2, 0.12),
    "locality": Kind("settled", 2, 0.05),
    "neighbourhood": Kind("settled", 2, 0.05),
    "farm": Kind("settled", 1, 0.03),
    "holding": Kind("settled", 0.5, 0.01),
    "church": Kind("church", 1, 0.15),
    "building": Kind("building", 0.5, 0.02),
    "sea": Kind("water", 500, 0.7),
    "fjord": Kind("water", 15, 0.12),
    "lake": Kind("water", 5, 0.04),
    "river": Kind("water", 15, 0.04),
    "island": Kind("terrain", 8, 0.1),
    "valley": Kind("terrain", 10, 0.08),
    "mountain": Kind("terrain", 3, 0.03),
}
_OTHER = Kind("other", 1, 0.01)


def of(kind: str) -> Kind:
    return _KINDS.get(kind, _OTHER)


def table() -> list[tuple[str, str, float]]:
    return [(name, kind.family, float(kind.radius)) for name, kind in _KINDS.items()]


def settlement(population: int) -> str:
    return "city" if population >= 50_000 else "town" if population >= 2000 else "village" if population else "locality"


def fame(kind: str, population: int, country: str) -> float:
    """As a Nordic writer would have it: a town of 10,000 at home is known like a city of 200,000 abroad."""
    # Most of those who live in a municipality or a county say that they come from somewhere in it.
    population //= {"municipality": 4, "parish": 2, "region": 20}.get(kind, 1)
    size, least = math.log10(max(population, 1)), of(kind).least_fame
    if country in NORDIC or not country:
        return min(1, max(least, (size - 2) / 3.5))
    if of(kind).family == "land":
        return least
    return min(0.95, max(least / 2, (size - (3.4 if country in FAMILIAR else 4)) / 3.2, 0.01))


def distance(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    """In kilometres; exact enough at the ranges where it matters."""
    return KM_A_DEGREE * math.hypot(lat - other_lat, (lon - other_lon) * math.cos(math.radians((lat + other_lat) / 2)))
