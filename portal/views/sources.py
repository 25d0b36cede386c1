"""Browsing: archives, their series and sources, and a source's pages."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from iiif.scans import Scan
from portal.asking import Asked
from portal.citing import references
from portal.views import contents, sharing
from portal.views.rendering import redirect_with_query, render_page
from search.gate import Reader, reader_of
from search.models import Collection, Page, Source, language_name

_THUMBNAIL_WIDTH = 320
_THUMBNAILS = 60
_CITED_NUMBER = Coalesce("original_number", "number")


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
    pages = reader.pages().filter(source=source)
    listed = Paginator(pages.order_by("number"), _THUMBNAILS).get_page(request.GET.get("page"))
    context = {
        "source": source,
        "trail": source.trail(),
        "listed": listed,
        "pages": [(page, _thumbnail(page)) for page in listed],
        "share": sharing.of_source(source),
        "facts": _facts(source),
        "contents": contents.of(source, pages),
        "has_thumbnails": any(page.has_scan for page in listed),
        "reference": references.of_source(source),
        "last_number": last_number(pages),
        "unread_number": request.GET.get("to"),
    }
    return render_page(request, "source.html", context)


def go(request: HttpRequest, slug: str) -> HttpResponse:
    """To the page that is cited by this number, or else to the nearest that the reader may see."""
    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    parameters = request.GET.dict()
    typed = parameters.pop("to", "").strip()
    if not typed.isdecimal() or len(typed) > 9:
        return redirect(reverse("source", args=[source.slug], query={"to": typed[:40]}))
    pages = reader.pages().filter(source=source).annotate(cited=_CITED_NUMBER)
    page = pages.order_by(Abs(F("cited") - int(typed)), "number")[0]
    if page.cited != int(typed):
        parameters["missing"] = typed
    return redirect(reverse("page", args=[source.slug, page.number], query=parameters))


def last_number(pages: QuerySet[Page]) -> int:
    return int(pages.aggregate(last=Max(_CITED_NUMBER))["last"])


def grid_address(source: Source, pages_before: int) -> str:
    """Of the thumbnails that include a page."""
    part = pages_before // _THUMBNAILS + 1
    return reverse("source", args=[source.slug], query={"page": part} if part > 1 else None)


def cards(reader: Reader, sources: Iterable[Source]) -> list[dict[str, Any]]:
    sources = list(sources)
    first = reader.pages().filter(source=OuterRef("id")).order_by("number").values("id")[:1]
    firsts = Source.objects.filter(id__in=[source.id for source in sources]).values_list(Subquery(first), flat=True)
    covers = {page.source_id: _thumbnail(page) for page in reader.pages().filter(id__in=list(firsts))}
    return [{"source": source, "cover": covers.get(source.id)} for source in sources]


def _facts(source: Source) -> list[tuple[str, str]]:
    facts = {
        _("Period"): source.period,
        _("Reference code"): source.reference,
        _("Creator"): source.creator,
        _("Place"): source.place,
        _("Kind"): source.kind,
        _("Language"): language_name(source.language),
        _("Rights"): source.rights,
        _("Credit"): source.credit,
    }
    return [(label, value) for label, value in facts.items() if value]


def _thumbnail(page: Page) -> str | None:
    scan, size = Scan.of(page), (page.width, page.height)
    return scan.whole(size, _THUMBNAIL_WIDTH) if scan else None
