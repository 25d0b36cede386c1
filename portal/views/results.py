"""The home page, and the results of a search."""

import math
from typing import Any

from django.db.models import Count, Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode

from iiif.scans import Scan
from portal.asking import Asked
from portal.sample.searches import SEARCHES
from portal.views import sources
from portal.views.rendering import render_page
from portal.views.strips import strips
from search.gate import Reader, reader_of
from search.query import QueryError
from search.retrieval import DEEPEST_RESULT
from search.rows import Result

_PAGE_SIZE = 20
_HITS_SHOWN = 2
_MOST_CHOICES = 200
_NEWEST_SHOWN = 8


def search(request: HttpRequest) -> HttpResponse:
    reader = reader_of(request)
    asked = Asked(reader, request.GET.dict())
    context: dict[str, Any] = {"asked": asked, "choices": _source_choices(asked)}
    if not asked.text:
        newest = list(reader.sources().order_by("-id")[:_NEWEST_SHOWN])[::-1]
        present = set(reader.sources().filter(slug__in=[one.slug for one in SEARCHES]).values_list("slug", flat=True))
        context |= {
            "cards": sources.cards(reader, newest),
            "examples": [one for one in SEARCHES if one.slug in present],
        }
        return render_page(request, "home.html", {**context, "coverage": _coverage(reader)})
    try:
        found = asked.search(size=_PAGE_SIZE, hit_limit=_HITS_SHOWN)
    except QueryError as error:
        return render_page(request, "results.html", {**context, "problem": error}, status=400)
    last_page = math.ceil(min(found.total, DEEPEST_RESULT) / _PAGE_SIZE)
    marking = urlencode({name: asked.get(name) for name in request.GET if asked.get(name)})
    context |= {
        "found": found,
        "results": [_shown(result, marking) for result in found.results],
        "first": (asked.page - 1) * _PAGE_SIZE + 1,
        "last_page": last_page,
        "is_cut_off": found.total > DEEPEST_RESULT and asked.page == last_page,
        "is_filtered": any(asked.get(name) for name in ("periodFrom", "periodTo", "source", "archive", "undated")),
        "coverage": None if found.results else _coverage(reader),
    }
    return render_page(request, "results.html", context)


def _shown(result: Result, marking: str) -> dict[str, Any]:
    scan = Scan.find(result.page_id, result.shown[0].transcript.canvas, result.has_local_scan, result.remote_scan)
    return {
        "page": result,
        "url": f"{reverse('page', args=[result.slug, result.number])}?{marking}",
        "hits": [(hit, strips(scan, transcript, match) if scan else []) for transcript, match, hit in result.shown],
        "more": result.hit_count - len(result.shown),
        "has_scan": scan is not None,
    }


def _source_choices(asked: Asked) -> list[tuple[str, str]]:
    """All sources while they are few. Among many, one is chosen from its own page."""
    choices = list(asked.reader.sources().values_list("slug", "title")[: _MOST_CHOICES + 1])
    if len(choices) <= _MOST_CHOICES:
        return sorted(choices, key=lambda choice: choice[1].lower())
    return [(asked.source.slug, asked.source.title)] if asked.source else []


def _coverage(reader: Reader) -> dict[str, Any]:
    return reader.sources().aggregate(
        sources=Count("id"), pages=Sum("page_count"), first=Min("year_from"), last=Max("year_to")
    )
