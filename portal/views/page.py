"""One page: its scan beside its transcription, with the hits marked in both."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from opensearchpy import OpenSearchException

from iiif import addresses
from iiif.scans import Scan
from iiif.text import layout
from portal.asking import Asked
from portal.citing import references, spots, unfurling
from portal.citing.spots import Spot
from portal.notebook import history
from portal.views import panel, sharing, sources, transcription
from portal.views.rendering import redirect_with_query, render_page
from portal.views.strips import strips
from search import hits, results
from search.gate import reader_of
from search.meaning import passages
from search.models import Page
from search.query import QueryError

_PLAIN_IMAGE_WIDTH = 1600
_OF_ONE_PAGE = (*spots.PARAMETERS, "hit", "passage", "missing", "to", "draw")


def permanent(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(reader_of(request).pages().select_related("source"), id=page_id)
    return redirect_with_query(request, "page", page.source.slug, page.number)


def show(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    if source.slug != slug:
        return redirect_with_query(request, "page", source.slug, number, permanent=True)
    pages = reader.pages().filter(source=source)
    page = get_object_or_404(pages.filter(number=number).select_related("text")[:1])
    transcript, asked = page.text.transcript, Asked(reader, request.GET.dict())
    context: dict[str, Any] = {"matches": []}
    if asked.get("passage"):
        passage = passages.at(passages.Leaf(page), asked.get("passage"))
        context = {"matches": [passage.match], "current": 1} if passage else {"matches": [], "is_passage_gone": True}
    elif asked.is_search and not asked.is_by_meaning:
        try:
            context = _hits(request, asked, page)
        except QueryError as error:
            context["problem"] = error
    spot = Spot.parse(page, request.GET.dict())
    shared = spot.region
    if context["matches"]:
        current = context["matches"][context["current"] - 1]
        shared = layout.around(transcript.boxes(current.first_word, current.last_word))
    numbers = pages.values_list("number", flat=True)
    before, after = (
        numbers.filter(number__lt=number).order_by("-number"),
        numbers.filter(number__gt=number).order_by("number"),
    )
    context |= {
        "asked": asked,
        "source": source,
        "page": page,
        "number": references.page_number(page),
        "last_number": sources.last_number(pages),
        "grid": sources.grid_address(source, before.count()),
        "kept": _kept(request),
        "missing": asked.get("missing")[:9] if asked.get("missing").isdecimal() else "",
        "spot": spot,
        "cite": spot.path("cite"),
        "is_line_gone": bool(asked.get("line")) and spot.line is None and not spot.is_lost,
        "card": unfurling.card(spot),
        "trail": source.trail(),
        "previous_page": _address(request, slug, before.first()),
        "next_page": _address(request, slug, after.first()),
        "permanent": addresses.absolute(reverse("permanent", args=[page.id])),
        "text": transcription.as_html(transcript, context["matches"], context.get("current"), spot.line),
        "canonical": addresses.absolute(reverse("page", args=[slug, number])),
        "share": sharing.of_page(page, shared),
        "names": (names := panel.names(transcript)),
        "name_count": sum(len(own) for _, own in names),
        "chosen_name": next((one for _, own in names for one in own if one.id == asked.get("name")), None),
        "region": spot.region if spot.kind == "region" else None,
        "canvas": addresses.canvas(page.id),
        "is_unplaced": transcript.transform is None and bool(transcript.lines),
    }
    if scan := Scan.of(page):
        context |= {
            "image": scan.whole(transcript.canvas, _PLAIN_IMAGE_WIDTH),
            "large_image": scan.whole(transcript.canvas, page.width),
            "strips": strips(scan, transcript, context["matches"][context["current"] - 1])
            if context["matches"]
            else [],
            "tile_source": scan.tile_source(),
            "marks": transcription.as_svg(transcript, context["matches"], context.get("current"), spot.line),
        }
    history.remember(request, page.id)
    return render_page(request, "page.html", context)


def _hits(request: HttpRequest, asked: Asked, page: Page) -> dict[str, Any]:
    count, matches = hits.Finder(asked.search).find(bytes(page.text.tokens))
    wanted = asked.get("hit")
    current = count if wanted == "last" else min(max(int(wanted[:9]) if wanted.isdecimal() else 1, 1), count)
    earlier = later = None
    with suppress(OpenSearchException):  # The page can be read while search is away.
        filters = replace(asked.filters, terms={"source": page.source_id})
        numbers = results.numbers_with_hits(asked.reader, asked.search, filters)
        earlier = max((number for number in numbers if number < page.number), default=None)
        later = min((number for number in numbers if number > page.number), default=None)
    slug = page.source.slug
    earlier_page, later_page = _address(request, slug, earlier, "last"), _address(request, slug, later)
    return {
        "has_steps": True,
        "matches": matches,
        "current": current,
        "earlier_page": earlier_page,
        "later_page": later_page,
        "previous_hit": _address(request, slug, page.number, current - 1) if current > 1 else earlier_page,
        "next_hit": _address(request, slug, page.number, current + 1) if current < count else later_page,
    }


def _address(request: HttpRequest, slug: str, number: int | None, hit: int | str | None = None) -> str:
    if number is None:
        return ""
    return reverse("page", args=[slug, number], query=_kept(request) | ({"hit": str(hit)} if hit else {}))


def _kept(request: HttpRequest) -> dict[str, str]:
    """The parameters that go along to another page."""
    return {name: value for name, value in request.GET.dict().items() if value and name not in _OF_ONE_PAGE}
