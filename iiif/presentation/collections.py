"""The archives and series as collections. Presentation 3 has no paging, so one with many sources lists parts."""

from typing import Any

import iiif_prezi3 as prezi
from django.db.models import Count, F, Max, Min, QuerySet

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import PRESENTATION
from iiif.presentation import parts
from search.gate import Reader
from search.models import Collection, Source

PART = 500
"""A part has the sources whose ids give its number when divided by this, so none ever moves to another."""


def written(archive: Collection | None, part: int | None, reader: Reader) -> dict[str, Any] | None:
    lineage = archive.trail() if archive else []
    own, whole = reader.sources().filter(collection=archive), parts.collection_reference(archive)
    if part is None:
        items = _series(archive, len(lineage), reader) + (
            _parts(archive, own) if own[PART:].exists() else _manifests(own)
        )
        above = [parts.collection_reference(archive.parent)] if archive else None
    else:
        items, above = _manifests(own.filter(id__gte=part * PART, id__lt=(part + 1) * PART)), [whole]
        if not items:
            return None
    built = prezi.Collection(
        id=absolute(addresses.collection(archive, part)),
        label=whole["label"],
        provider=parts.provider(lineage[0] if lineage else None),
        homepage=parts.homepage(f"/sources/?archive={archive.slug}" if archive else "/sources/", "Kildesøk"),
        partOf=above,
        service=parts.search_services(archive) if part is None else None,
        items=items,
    )
    return {"@context": PRESENTATION, **parts.as_json(built)}


def _series(archive: Collection | None, depth: int, reader: Reader) -> list[Any]:
    below = reader.sources().filter(lineage__contains=[archive.id]) if archive else reader.sources()
    ids = below.order_by().values_list(f"lineage__{depth}", flat=True).distinct()
    series = Collection.objects.filter(id__in=[one for one in ids if one]).order_by("name")
    return [prezi.CollectionRef(**parts.collection_reference(one)) for one in series]


def _parts(archive: Collection | None, sources: QuerySet[Source]) -> list[Any]:
    rows = sources.values_list(F("id") / PART).annotate(Min("title"), Max("title"), Count("id"))
    return [
        prezi.CollectionRef(
            id=absolute(addresses.collection(archive, part)),
            type="Collection",
            label={"none": [f"{first[:60]} … {last[:60]} ({count})"]},
        )
        for part, first, last, count in sorted(rows)
    ]


def _manifests(sources: QuerySet[Source]) -> list[Any]:
    return [
        prezi.ManifestRef(id=absolute(addresses.manifest(slug)), label={"none": [title]})
        for slug, title in sources.order_by("title", "id").values_list("first_slug", "title")
    ]
