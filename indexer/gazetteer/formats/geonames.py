"""Reads a GeoNames dump: 19 columns with tabs between, and no headings."""

from collections.abc import Iterator

from indexer.describing.tables import Opener
from indexer.gazetteer import kinds, known, wording
from indexer.gazetteer.formats import coordinates
from indexer.gazetteer.records import PlaceRecord, Refuse
from indexer.limits import Refusal

_COLUMNS = 19
_KINDS = {
    code: kind
    for kind, codes in {
        "continent": "CONT",
        "country": "PCL PCLI PCLD PCLF PCLS PCLH",
        "region": "ADM1 ADM1H",
        "municipality": "ADM2 ADM2H",
        "parish": "ADM3 ADM3H ADM4 PRSH",
        "district": "RGN RGNH",
        "neighbourhood": "PPLX",
        "farm": "FRM FRMS FRMQ FRMT EST",
        "church": "CH",
        "sea": "SEA OCN",
        "fjord": "FJD FJDS SD STRT",
        "lake": "LK LKS RSV",
        "river": "STM",
        "island": "ISL ISLS",
        "valley": "VAL",
        "mountain": "MT MTS PK HLL",
    }.items()
    for code in codes.split()
}


def is_dump(first_line: bytes) -> bool:
    cells = first_line.split(b"\t")
    return len(cells) == _COLUMNS and cells[0].isdigit()


def read(opener: Opener, refuse: Refuse) -> Iterator[PlaceRecord]:
    areas = _areas(opener)
    with opener() as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield _place(line.decode("utf-8-sig").split("\t"), areas)
            except Refusal as refusal:
                refuse(f"row {number}", str(refusal))
            except ValueError:
                refuse(f"row {number}", f"it is not {_COLUMNS} columns of UTF-8, with numbers where GeoNames has them")


def _areas(opener: Opener) -> dict[tuple[str, ...], str]:
    """Rows give their county and municipality by code, and the names are anywhere in the file."""
    areas: dict[tuple[str, ...], str] = {code: name for code, name in known.regions().items()}  # noqa: C416
    with opener() as lines:
        for line in lines:
            if b"\tA\tADM" in line and len(cells := line.decode(errors="replace").split("\t")) == _COLUMNS:
                code = {"ADM1": (cells[8], cells[10]), "ADM2": (cells[8], cells[10], cells[11])}.get(cells[7], ())
                areas.setdefault(code, wording.without_kind(cells[1]))
    return areas


def _place(cells: list[str], areas: dict[tuple[str, ...], str]) -> PlaceRecord:
    id, name, _, aliases, lat, lon, group, feature, country, _, region, municipality, _, _, people, _, _, _, _ = cells
    population = int(people or 0)
    kind = _KINDS.get(feature) or {"P": kinds.settlement(population), "S": "building"}.get(group, "feature")
    return PlaceRecord(
        id,
        name,
        "locality" if kind == "district" and country in kinds.NORDIC and not aliases else kind,
        *coordinates.position(float(lat), float(lon), None, may_be_swapped=False),
        municipality=areas.get((country, region, municipality), ""),
        region=areas.get((country, region), ""),
        country=country,
        population=population,
        geonames_id=int(id),
        aliases=aliases.split(","),
    )
