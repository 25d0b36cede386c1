"""What every reader of a gazetteer or a register gives."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

Refuse = Callable[[str, str], None]
"""Told which row is left out, and why."""


class PlaceRecord(NamedTuple):
    code: str
    name: str
    kind: str
    lat: float
    lon: float
    parish: str = ""
    municipality: str = ""
    region: str = ""
    country: str = ""
    population: int = 0
    farm_number: str = ""
    geonames_id: int | None = None
    other_names: Sequence[str] = ()  # Vouched for by whoever made the file.
    aliases: Sequence[str] = ()  # Gathered from everywhere, with codes and transliterations among them.
    least_fame: float = 0


class EntryRecord(NamedTuple):
    code: str
    type: str
    name: str
    identifier: str = ""
    url: str = ""
    note: str = ""
    first_year: int | None = None
    last_year: int | None = None
    seat: str = ""
    other_names: Sequence[str] = ()


class Origin(NamedTuple):
    credit: str
    rank: int


DEFAULT = Origin("GeoNames (geonames.org), CC BY 4.0", 0)
OWN = Origin("", 1)
KARTVERKET = Origin("© Kartverket, CC BY 4.0", 2)
GEONAMES = Origin(DEFAULT.credit, 3)
WHOS_ON_FIRST = Origin("Data from Who's On First (whosonfirst.org/docs/licenses)", 4)
MAP_LABELS = Origin("© Kartverket; Håkon Malmedal, CC BY 4.0", 5)
BRONNOYSUND = Origin("Brønnøysundregistrene, NLOD", 1)


class Places(NamedTuple):
    origin: Origin
    records: Iterable[PlaceRecord]


class Register(NamedTuple):
    origin: Origin
    records: Iterable[EntryRecord]
