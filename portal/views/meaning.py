"""Lists of passages: those that a search by meaning finds, and those that are like a page."""

import math
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.http import urlencode

from portal.asking import NARROWING, Asked
from portal.citing import references
from portal.views import listing, narrowing
from portal.views.rendering import render_page
from search.gate import reader_of
from search.meaning import finding, passages, vectors
from search.meaning.scope import Scope

PAGE_SIZE = 10


def in_context(request: HttpRequest) -> dict[str, Any]:
    return {"has_meaning": SimpleLazyObject(lambda: bool(vectors.model()))}


def results(asked: Asked) -> dict[str, Any]:
    found = asked.passages(size=PAGE_SIZE)
    marking = urlencode({name: asked.get(name) for name in asked.parameters if asked.get(name)})
    filters = {name: asked.get(name) for name in NARROWING if asked.get(name)}
    return {
        "found": found,
        "results": [listing.shown(result, marking) for result in found.results],
        "first": (asked.page - 1) * PAGE_SIZE + 1,
        "last_page": math.ceil(found.total / PAGE_SIZE),
        "chosen": narrowing.chosen(asked),
        "by_words": narrowing.address(asked, meaning=None),
        "ask": "" if asked.names or asked.pins else reverse("ask", query={"q": asked.text, **filters}),
    }


def similar(request: HttpRequest, page_id: int) -> HttpResponse:
    scope = Scope(reader_of(request))
    if not (vectors.model() and (leaf := passages.leaves(scope.reader, [page_id]).get(page_id))):
        raise Http404
    found = finding.similar(leaf, scope)
    context = {
        "page": leaf.page,
        "number": references.page_number(leaf.page),
        "is_unread": found is None,
        "is_partial": scope.is_partial,
        "results": [listing.shown(passages.result_of(one.passage), "") for one in (found or [])[:PAGE_SIZE]],
        "first": 1,
    }
    return render_page(request, "similar.html", context)
