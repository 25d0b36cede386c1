"""The home page, and the results of a search."""

import math
from functools import lru_cache
from typing import Any

from django.db.models import Count, Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode

from portal import examples
from portal.asking import NARROWING, Asked
from portal.branding.looks import branding_of
from portal.views import listing, meaning, narrowing, sharing, sources
from portal.views.rendering import render_page
from search import database, queueing
from search.gate import Reader, reader_of
from search.models import public_id
from search.query import QueryError, words_of
from search.retrieval import DEEPEST_RESULT

_PAGE_SIZE = 20
_LONGEST_RUN = 3
_MOST_CHOICES = 200
_NEWEST_SHOWN = 8
_KEPT_BY_A_NEW_SEARCH = ("archive", "kind", "place", "language", "name", "pin", "area", "sort", "group")


def search(request: HttpRequest) -> HttpResponse:
    if state := request.GET.get("iiif-content"):
        return sharing.open_state(request, state)
    reader = reader_of(request)
    asked = Asked(reader, request.GET.dict())
    context = _form(asked)
    if not asked.is_search:
        newest = list(reader.sources().order_by("-id")[:_NEWEST_SHOWN])[::-1]
        context |= {
            "cards": sources.cards(reader, newest),
            "examples": examples.for_the_front_page(reader, branding_of(request)),
        }
        return render_page(request, "home.html", {**context, "coverage": _coverage(reader)})
    try:
        if asked.is_by_meaning:
            return render_page(request, "passages.html", context | meaning.results(asked))
        with queueing.turn(is_heavy=asked.search.is_heavy):  # One for all its parts, lest the last be refused.
            context |= _results(asked)
        return render_page(request, "results.html", context)
    except QueryError as error:
        return render_page(request, "results.html", {**context, "problem": error}, status=error.status)


def _form(asked: Asked) -> dict[str, Any]:
    return {
        "asked": asked,
        "choices": _source_choices(asked),
        "is_exact": asked.is_on("exact"),
        "is_by_meaning": asked.is_on("meaning"),
        "kept": [(name, asked.get(name)) for name in _KEPT_BY_A_NEW_SEARCH if asked.get(name)],
    }


def _results(asked: Asked) -> dict[str, Any]:
    # A name of three words is three hits, which are shown as one.
    word_count = min(max(len(words_of(asked.search.query.root, only_marked=True)), 2), _LONGEST_RUN)
    overview = asked.begin_overview()
    found = asked.results(size=_PAGE_SIZE, hit_limit=listing.HITS_SHOWN * word_count)
    facets, spellings = overview()
    listed = min(facets.sources, DEEPEST_RESULT) if asked.is_grouped else found.total
    last_page, by_source = math.ceil(listed / _PAGE_SIZE), asked.pages_by_source(found)
    marking = urlencode({name: asked.get(name) for name in asked.parameters if asked.get(name)})
    is_narrowed = any(map(asked.get, NARROWING)) and any(map(asked.get, ("s", "name", "pin")))
    context = {
        "found": found,
        "results": [
            listing.shown(result, marking) | {"source_pages": by_source.get(result.slug, 0)} for result in found.results
        ],
        "source_count": facets.sources,
        "is_partial": found.is_partial or facets.is_partial,
        "first": (asked.page - 1) * _PAGE_SIZE + 1,
        "last_page": last_page,
        "after": public_id(found.after) if found.after and asked.page * _PAGE_SIZE >= DEEPEST_RESULT else None,
        "is_deep": (asked.page - 1) * _PAGE_SIZE > DEEPEST_RESULT,
        "is_cut_off": asked.is_grouped and facets.sources > DEEPEST_RESULT and asked.page == last_page,
        "spellings": narrowing.spellings(asked, spellings),
        "related": [
            narrowing.Link(word, narrowing.address(asked, s=word, on=None, off=None), pages)
            for word, pages in asked.related_words()
        ],
        "chosen": narrowing.chosen(asked),
        "orders": narrowing.orders(asked),
        "regrouped": narrowing.address(asked, group=None if asked.is_grouped else "source"),
        "decades": narrowing.decades(asked, facets),
        "groups": narrowing.groups(asked, facets),
        "map": reverse("map") + narrowing.query(asked),
        "strip": narrowing.strip(asked),
        "last_number": asked.source and asked.reader.last_number(asked.source),
        "unfiltered": is_narrowed and narrowing.address(asked, **dict.fromkeys(NARROWING)),
    }
    if not found.total:
        near = [
            narrowing.Link(text, narrowing.address(asked, s=text, off=None), n) for text, n in asked.near_searches()
        ]
        context |= {"near": near, "coverage": _coverage(asked.reader)}
    return context


def _source_choices(asked: Asked) -> list[tuple[str, str]]:
    """All sources while they are few. Among many, one is chosen from its own page."""
    choices = database.rows(*_choices_query(asked.reader))
    if len(choices) <= _MOST_CHOICES:
        return sorted(choices, key=lambda choice: choice[1].lower())
    return [(asked.source.slug, asked.source.title)] if asked.source else []


@lru_cache(maxsize=64)
def _choices_query(reader: Reader) -> tuple[str, tuple[Any, ...]]:
    """Writing it takes longer than running it."""
    return reader.sources().values_list("slug", "title")[: _MOST_CHOICES + 1].query.sql_with_params()


def _coverage(reader: Reader) -> dict[str, Any]:
    return reader.sources().aggregate(
        sources=Count("id"), pages=Sum("pages_shown"), first=Min("year_from"), last=Max("year_to")
    )
