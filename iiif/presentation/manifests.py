"""A source as a manifest."""

from collections.abc import Container
from typing import Any, cast

import iiif_prezi3 as prezi
import msgspec

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import PRESENTATION, TEXT_GRANULARITY
from iiif.presentation import canvases, parts
from iiif.scans import Scan
from search.gate import Reader
from search.models import Page, Source

_LICENCES = ("http://creativecommons.org/", "http://rightsstatements.org/")


def written(source: Source, reader: Reader) -> bytes:
    rows = reader.pages().filter(source=source).order_by("number").values_list(*canvases.COLUMNS, named=True)
    pages = cast(list[Page], list(rows))
    address, lineage = absolute(addresses.manifest(source.first_slug)), source.trail()
    shelf = {"Archive": "".join(one.name for one in lineage[:1]), "Series": " / ".join(one.name for one in lineage[1:])}
    licence = source.rights.replace("https://", "http://")
    covers = (canvases.thumbnail_address(scan, page) for page in pages if (scan := Scan.of(page)))
    built = prezi.Manifest(
        id=address,
        label={"none": [source.title]},
        summary=parts.text(source.note) if source.note else None,
        metadata=[parts.fact(label, value) for label, value in (shelf | source.facts).items() if value] or None,
        requiredStatement=parts.fact("Credit", source.credit) if source.credit else None,
        rights=licence if licence.startswith(_LICENCES) and " " not in licence else None,
        provider=parts.provider(lineage[0] if lineage else None),
        homepage=parts.homepage(f"/sources/{source.slug}/", source.title),
        thumbnail=canvases.thumbnail(cover) if (cover := next(covers, None)) else None,
        navDate=parts.first_day(source.period, source.year_from),
        partOf=[parts.collection_reference(lineage[-1] if lineage else None)],
        service=parts.search_services(source),
        items=[],
    )
    whole = {"@context": [TEXT_GRANULARITY, PRESENTATION], **parts.as_json(built)}
    whole["items"] = [msgspec.Raw(canvases.written(page)) for page in pages]
    if structures := _ranges(source.structure, f"{address}/range", {page.id for page in pages}):
        whole["structures"] = structures
    return msgspec.json.encode(whole)


def _ranges(structure: list[dict[str, Any]], address: str, page_ids: Container[int]) -> list[dict[str, Any]]:
    """They can name every canvas again, which iiif-prezi3 would take as long over as over the canvases."""
    ranges = []
    for number, part in enumerate(structure, 1):
        own = [{"id": absolute(addresses.canvas(one)), "type": "Canvas"} for one in part["pages"] if one in page_ids]
        if items := own + _ranges(part["parts"], f"{address}/{number}", page_ids):
            ranges.append(
                {"id": f"{address}/{number}", "type": "Range", "label": {"none": [part["label"]]}, "items": items}
            )
    return ranges
