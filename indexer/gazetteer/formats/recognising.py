"""Tells from a file's content which reader it needs."""

import codecs

from indexer.describing import tables
from indexer.gazetteer import records
from indexer.gazetteer.formats import extracts, geonames, headings, kartverket, own_places, own_registers
from indexer.gazetteer.inputs import File
from indexer.gazetteer.records import Places, Refuse, Register
from indexer.limits import Refusal

_HEAD_BYTES = 50_000


def read(file: File, refuse: Refuse, type: str | None, utm_zone: int | None) -> Places | Register:
    with file.open() as stream:
        head = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
    first_line = head.partition(b"\n")[0]
    if not head:
        raise Refusal("the file is empty")
    if head.startswith(b".HODE"):
        raise Refusal("SOSI is not read; download the place names from Geonorge as GML")
    if head.startswith(b"<"):
        return Places(records.KARTVERKET, kartverket.read_gml(file.open, refuse))
    if head.startswith((b"{", b"[")):
        return Places(records.KARTVERKET, kartverket.read_json(file.open, refuse, utm_zone))
    if geonames.is_dump(first_line):
        return Places(records.GEONAMES, geonames.read(file.open, refuse))
    return extracts.read(first_line, file.open, refuse) or _sheet(file, refuse, type, utm_zone)


def _sheet(file: File, refuse: Refuse, type: str | None, utm_zone: int | None) -> Places | Register:
    sheets = tables.read(file.name, file.open, lambda row: len(headings.columns(row)))
    best = headings.columns(sheets[0].headings)
    is_register = type or best.keys() & {"orgnr", "surname", "born", "died"}
    places = [sheet for sheet in sheets if own_places.has_places(headings.columns(sheet.headings))]
    if places and not is_register:
        return Places(records.OWN, own_places.read(places, refuse, utm_zone))
    if entries := [sheet for sheet in sheets if own_registers.has_entries(headings.columns(sheet.headings))]:
        origin = records.BRONNOYSUND if own_registers.is_from_bronnoysund(entries[0]) else records.OWN
        return Register(origin, own_registers.read(entries, refuse, type))
    raise Refusal(
        "it is not from GeoNames or Kartverket, and as a sheet it needs a row of headings:"
        " name, latitude and longitude for places, or name for a register"
    )
