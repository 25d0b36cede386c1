"""A source as a manifest."""

import heapq
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

import iiif_prezi3 as prezi
import msgspec

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import NAV_PLACE, PRESENTATION, TEXT_GRANULARITY
from iiif.presentation import canvases, parts
from iiif.scans import Scan
from iiif.text import names
from search import structure
from search.gate import Reader
from search.models import Page, Source

_LICENCE = re.compile(
    r"https?://(?:www\.)?(creativecommons\.org/(?:licenses|publicdomain)|rightsstatements\.org/(?:vocab|page))"
    r"(/[\w+-]+/\d\.\d(?:/(?:[a-z]{2}|igo|scotland)\b)?)(?:[/?#]\S*)?",
    re.ASCII,
)


def written(source: Source, reader: Reader) -> bytes:
    rows = reader.pages().filter(source=source).order_by("number").values_list(*canvases.COLUMNS, named=True)
    pages = cast(list[Page], list(rows))
    address, lineage = absolute(addresses.manifest(source.first_slug)), source.trail()
    shelf = {"Archive": "".join(one.name for one in lineage[:1]), "Series": " / ".join(one.name for one in lineage[1:])}
    covers = (canvases.thumbnail_address(scan, page) for page in pages if (scan := Scan.of(page)))
    built = prezi.Manifest(
        id=address,
        label={"none": [source.title]},
        summary=parts.text(source.note) if source.note else None,
        metadata=[parts.fact(label, value) for label, value in (shelf | source.facts).items() if value] or None,
        requiredStatement=parts.fact("Credit", source.credit) if source.credit else None,
        rights=_licence(source.rights),
        provider=parts.provider(lineage[0] if lineage else None),
        homepage=parts.homepage(f"/sources/{source.slug}/", source.title),
        thumbnail=canvases.thumbnail(cover) if (cover := next(covers, None)) else None,
        navDate=parts.first_day(source.period, source.year_from),
        partOf=[parts.collection_reference(lineage[-1] if lineage else None)],
        service=parts.search_services(source),
        items=[],
    )
    whole = {"@context": [TEXT_GRANULARITY, PRESENTATION], **parts.as_json(built)}
    if places := names.nav_place(source, reader, address):
        whole |= {"@context": [NAV_PLACE, *whole["@context"]], "navPlace": places}
    whole["items"] = [msgspec.Raw(canvases.written(page)) for page in pages]
    positions = {page.id: position for position, page in enumerate(pages)}
    documents = structure.documents(source, {page.id: page.number for page in pages})
    ranges = (
        *_ranges(source.structure, f"{address}/range", positions),
        *_ranges(documents, f"{address}/document", positions),
    )
    if ranges:
        whole["structures"] = [item.written for item in ranges]
    return msgspec.json.encode(whole)


def _licence(rights: str) -> str | None:
    """Clients know a licence by its URI, but people copy the address of a page about it."""
    found = _LICENCE.fullmatch(rights)
    return f"http://{found[1].replace('/page', '/vocab')}{found[2]}/" if found else None


class _Item(NamedTuple):
    positions: set[int]
    """Of the pages that it covers."""
    written: dict[str, Any]


def _ranges(divisions: list[dict[str, Any]], address: str, positions: Mapping[int, int]) -> Iterator[_Item]:
    """They can name every canvas again, which iiif-prezi3 would take as long over as over the canvases."""
    for number, part in enumerate(divisions, 1):
        inner = list(_ranges(part["parts"], f"{address}/{number}", positions))
        covered = {position for item in inner for position in item.positions}
        # A client reads the items in turn, so a page that METS gives both to a chapter and its section comes once.
        own = [
            _Item({positions[one]}, {"id": absolute(addresses.canvas(one)), "type": "Canvas"})
            for one in part["pages"]
            if one in positions and positions[one] not in covered
        ]
        if items := [item.written for item in heapq.merge(own, inner, key=lambda item: min(item.positions))]:
            yield _Item(
                covered.union(*(item.positions for item in own)),
                {"id": f"{address}/{number}", "type": "Range", "label": {"none": [part["label"]]}, "items": items},
            )
