"""Browsing: archives, their series and sources, and a source's pages."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse

from iiif.scans import Scan
from portal.asking import Asked
from portal.views import sharing
from portal.views.rendering import redirect_with_query, render_page
from search.gate import Reader, reader_of
from search.models import Collection, Page, Source

_THUMBNAIL_WIDTH = 320


def browse(request: HttpRequest) -> HttpResponse:
    reader = reader_of(request)
    asked = Asked(reader, request.GET.dict())
    here, sources = asked.collection, reader.sources()
    if asked.get("archive") and not here:
        raise Http404
    if here:
        sources = sources.filter(lineage__contains=[here.id])
    counts: Counter[int] = Counter()
    for lineage, count in sources.order_by().values_list("lineage").annotate(Count("id")):
        depth = lineage.index(here.id) + 1 if here else 0
        counts.update(dict.fromkeys(lineage[depth : depth + 1], count))
    listed = Paginator(sources.order_by("title", "year_from", "id"), 48).get_page(request.GET.get("page"))
    context = {
        "asked": asked,
        "here": here,
        "trail": here.trail()[:-1] if here else [],
        "inside": [(one, counts[one.id]) for one in Collection.objects.filter(id__in=counts).order_by("name")],
        "listed": listed,
        "cards": cards(reader, listed),
    }
    return render_page(request, "sources.html", context)


def show(request: HttpRequest, slug: str) -> HttpResponse:
    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    if source.slug != slug:
        return redirect_with_query(request, "source", source.slug, permanent=True)
    listed = Paginator(reader.pages().filter(source=source).order_by("number"), 60).get_page(request.GET.get("page"))
    context = {
        "source": source,
        "trail": source.trail(),
        "listed": listed,
        "pages": [(page, _thumbnail(page)) for page in listed],
        "share": sharing.of_source(source),
    }
    return render_page(request, "source.html", context)


def cards(reader: Reader, sources: Iterable[Source]) -> list[dict[str, Any]]:
    sources = list(sources)
    first = reader.pages().filter(source=OuterRef("id")).order_by("number").values("id")[:1]
    firsts = Source.objects.filter(id__in=[source.id for source in sources]).values_list(Subquery(first), flat=True)
    covers = {page.source_id: _thumbnail(page) for page in reader.pages().filter(id__in=list(firsts))}
    return [{"source": source, "cover": covers.get(source.id)} for source in sources]


def _thumbnail(page: Page) -> str | None:
    scan, size = Scan.of(page), (page.width, page.height)
    return scan.whole(size, _THUMBNAIL_WIDTH) if scan else None
