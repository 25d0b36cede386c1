"""Reads coordinates in degrees or UTM, in either order."""

import cmath
import math
import re

from indexer.limits import Refusal

_DEGREES = re.compile(
    r"""([-+]?\d+(?:\.\d+)?(?:E\+?\d\d?)?)(?:[°º] ?(?:([\d.]+) ?['′’] ?(?:([\d.]+) ?(?:["″”]|'')?)?)?)?"""
)
_NATIONAL_GRIDS = {"3006": 33, "3067": 35, "sweref": 33, "tm35fin": 35}
_OTHER_GRID = re.compile(
    r"(?i)\b(?:rt ?90|ngo|ntm|dktm|kkj|system ?34|sweref ?99[ _][12]\d[ _]?(?:00|15|30|45)"
    r"|(?:30(?:0[7-9]|[12]\d)|51\d\d)\b)"
)
_ZONE = re.compile(r"(?<!\d)(?:258|326)?(2[7-9]|3[0-6])(?!\d)")
_LEAST_METRES = 1000

# The GRS 80 ellipsoid, and the terms of Krüger's series.
_N = 1 / (2 * 298.257222101 - 1)
_METRES_A_RADIAN = 0.9996 * 6378137 / (1 + _N) * (1 + _N**2 / 4)
_BETA = (_N / 2 - 2 * _N**2 / 3 + 37 * _N**3 / 96, _N**2 / 48 + _N**3 / 15, 17 * _N**3 / 480)
_DELTA = (2 * _N - 2 * _N**2 / 3 - 2 * _N**3, 7 * _N**2 / 3 - 8 * _N**3 / 5, 56 * _N**3 / 15)


def number(text: str) -> float:
    """From 59,665 or 59°39'54"N or 6 620 000."""
    plain = text.upper().replace("−", "-").replace(",", ".").strip("NEØÖSWV ")
    plain = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", plain).strip()
    try:
        if not (parts := _DEGREES.fullmatch(plain)):
            raise ValueError
        degrees, minutes, seconds = (abs(float(part or 0)) for part in parts.groups())
        if max(minutes, seconds) > 60:
            raise ValueError
    except ValueError:
        raise Refusal(f"“{text}” is not a coordinate; write it as 59.665") from None
    is_negative = plain.startswith("-") or bool(re.search("[SWV]", text.upper()))
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if is_negative else 1)


def zone(text: str) -> int | None:
    """The UTM zone in "32V", "EPSG:25833" or "Nord (UTM33)"."""
    if _OTHER_GRID.search(text):  # Their metres can pass for UTM, hundreds of kilometres off.
        raise Refusal(f"“{text}” is a grid that is not read; convert the coordinates to degrees or UTM")
    if grid := next((zone for name, zone in _NATIONAL_GRIDS.items() if name in text.lower()), None):
        return grid
    return int(found[1]) if (found := _ZONE.search(text)) else None


def position(north: float, east: float, utm_zone: int | None, *, may_be_swapped: bool = True) -> tuple[float, float]:
    """Latitude and longitude. A Nordic place with the two swapped would lie in or around the Indian Ocean."""
    if max(abs(north), abs(east)) > _LEAST_METRES:
        north, east = max(north, east), min(north, east)
        if not (5_900_000 < north < 9_100_000 and -1_200_000 < east < 1_300_000 and abs(east) > 180):
            raise Refusal(f"{north:.0f} and {east:.0f} are neither degrees nor UTM metres in the Nordic countries")
        if not utm_zone:
            raise Refusal("its coordinates are in UTM, but of which zone? Add a column “zone”, or use --utm-zone")
        return _from_utm(north, east, utm_zone)
    if may_be_swapped and 54 < east < 81 and -25 < north < 34:
        north, east = east, north
    if not (abs(north) <= 90 and abs(east) <= 180) or north == east == 0:
        raise Refusal(f"latitude {north:g} and longitude {east:g} is no place on the map")
    return north, east


def _from_utm(north: float, east: float, utm_zone: int) -> tuple[float, float]:
    grid = complex(north, east - 500_000) / _METRES_A_RADIAN
    sphere = grid - sum(beta * cmath.sin(2 * j * grid) for j, beta in enumerate(_BETA, 1))
    conformal = math.asin(math.sin(sphere.real) / math.cosh(sphere.imag))
    lat = conformal + sum(delta * math.sin(2 * j * conformal) for j, delta in enumerate(_DELTA, 1))
    lon = math.atan2(math.sinh(sphere.imag), math.cos(sphere.real))
    return round(math.degrees(lat), 6), round(6 * utm_zone - 183 + math.degrees(lon), 6)
