"""Areas of the map, and how a pin is written in the index so that those in an area can be picked out."""

import math
from itertools import product
from typing import NamedTuple

from django.utils.translation import gettext as _

from search.query import QueryError
from search.transcript import Pin

_DEPTH = 14  # cells of about a kilometre


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str) -> Area:
        try:
            west, south, east, north = map(float, text.split(","))
        except ValueError:
            west = south = east = north = math.nan
        if not (-180 <= west < east <= 180 and -90 <= south < north <= 90):
            raise QueryError(_("An area is four numbers in degrees, west, south, east and north: 5.5,59.4,6.4,59.9."))
        return cls(west, south, east, north)

    def has(self, pin: Pin) -> bool:
        return self.west <= pin.lon <= self.east and self.south <= pin.lat <= self.north

    def pattern(self) -> str:
        """For the terms of the pins in it, and of some beside it."""
        share = max((self.east - self.west) / 360, (self.north - self.south) / 180, 2**-_DEPTH)
        depth = min(int(-math.log2(share)) + 2, _DEPTH)
        (left, bottom), (right, top) = _cell(self.south, self.west, depth), _cell(self.north, self.east, depth)
        cells = product(range(left, right + 1), range(bottom, top + 1))
        return f"({'|'.join(_path(x, y, depth) for x, y in cells)}).*"


def term(pin: Pin) -> str:
    return f"{_path(*_cell(pin.lat, pin.lon, _DEPTH), _DEPTH)} {pin.place_id} {pin.lat} {pin.lon} {pin.name}"


def pin_of(term: str) -> Pin:
    place_id, lat, lon, name = term.split(" ", 4)[1:]
    return Pin(int(place_id), name, float(lat), float(lon))


def _cell(lat: float, lon: float, depth: int) -> tuple[int, int]:
    cells = 1 << depth
    return min(int((lon + 180) / 360 * cells), cells - 1), min(int((lat + 90) / 180 * cells), cells - 1)


def _path(x: int, y: int, depth: int) -> str:
    """Which quarter it is in, of the world, of that quarter, and so on."""
    return "".join(str((x >> bit & 1) + 2 * (y >> bit & 1)) for bit in reversed(range(depth)))
