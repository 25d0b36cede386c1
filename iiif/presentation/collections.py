"""The archives and series as collections. Presentation 3 has no paging, so one with many sources lists parts."""

from typing import Any, NamedTuple

import iiif_prezi3 as prezi
from django.db.models import Count, F, Max, Min, QuerySet

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import PRESENTATION
from iiif.presentation import parts
from search.gate import Reader
from search.models import Collection, Source

PART = 500
"""A block has the sources whose ids give its number when divided by this. A part is named by its first and last
block, so its address keeps its meaning as the collection grows."""
_SUMMARY = Min("title"), Max("title"), Count("id")


class _Block(NamedTuple):
    number: int
    first_title: str
    last_title: str
    sources: int


def written(archive: Collection | None, part: tuple[int, int] | None, reader: Reader) -> dict[str, Any] | None:
    lineage = archive.trail() if archive else []
    own, whole = reader.sources().filter(collection=archive), parts.collection_reference(archive)
    if part:
        own = own.filter(id__gte=part[0] * PART, id__lt=(part[1] + 1) * PART)
    items = _parts(archive, own) if own[PART:].exists() else _manifests(own)
    if part is None:
        items = _series(archive, len(lineage), reader) + items
        above = [parts.collection_reference(archive.parent)] if archive else None
    elif items:
        above = [whole]
    else:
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
    """A series that was loaded a little at a time has few sources in each block, so neighbours are joined."""
    runs: list[list[_Block]] = []
    room = 0
    for block in map(_Block._make, sorted(sources.values_list(F("id") / PART).annotate(*_SUMMARY))):
        if block.sources > room:
            runs.append([])
            room = PART
        runs[-1].append(block)
        room -= block.sources
    return [
        prezi.CollectionRef(
            id=absolute(addresses.collection(archive, (run[0].number, run[-1].number))),
            type="Collection",
            label={"none": [_label(run)]},
        )
        for run in runs
    ]


def _label(run: list[_Block]) -> str:
    first, last = min(one.first_title for one in run), max(one.last_title for one in run)
    return f"{first[:60]} … {last[:60]} ({sum(one.sources for one in run)})"


def _manifests(sources: QuerySet[Source]) -> list[Any]:
    return [
        prezi.ManifestRef(id=absolute(addresses.manifest(slug)), label={"none": [title]})
        for slug, title in sources.order_by("title", "id").values_list("first_slug", "title")
    ]
