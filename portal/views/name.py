"""One name: its spellings, its mentions, its years, and the names that stand on the same pages."""

import math

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from portal.asking import Asked
from portal.views import listing, narrowing
from portal.views.rendering import render_page
from search import facets, names
from search.gate import reader_of
from search.models import public_id
from search.query import QueryError
from search.retrieval import DEEPEST_RESULT

_PAGE_SIZE = 10
_MOST_SPELLINGS = 30
_TYPES = {
    "person": _("Person"),
    "place": _("Place"),
    "organisation": _("Organisation"),
    "holding": _("Holding number"),
    "date": _("Date"),
    "event": _("Event"),
    "work": _("Work"),
    "product": _("Product"),
}


def show(request: HttpRequest, name_id: int) -> HttpResponse:
    reader, own = reader_of(request), public_id(name_id)
    if not (name := names.describe(reader, [name_id]).get(name_id)):
        raise Http404
    asked = Asked(reader, {"name": own, "sort": "date", "page": request.GET.get("page", "")})
    try:
        found = asked.results(size=_PAGE_SIZE, hit_limit=listing.HITS_SHOWN)
    except QueryError as error:
        raise Http404 from error
    counted = facets.count(asked.search, asked.filters, reader.gate(), reader)
    beside = (
        (title, [one for one in counted.values[field] if one.value != own]) for field, title in facets.OF_NAMES.items()
    )
    context = {
        "name": name,
        "id": own,
        "type": _TYPES[name.type],
        "found": found,
        "is_partial": found.is_partial or counted.is_partial,
        "source_count": counted.sources,
        "spellings": names.spellings(reader, name_id, _MOST_SPELLINGS),
        "decades": narrowing.decades(asked, counted),
        "beside": [(title, values) for title, values in beside if values],
        "results": [listing.shown(result, f"name={own}") for result in found.results],
        "first": (asked.page - 1) * _PAGE_SIZE + 1,
        "number": asked.page,
        "last": math.ceil(min(found.total, DEEPEST_RESULT) / _PAGE_SIZE),
    }
    return render_page(request, "name.html", context)
