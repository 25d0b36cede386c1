from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from portal.citing import references
from portal.citing.spots import Spot
from portal.views.rendering import render_page
from search.gate import reader_of


def cite(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(reader_of(request).pages().select_related("source", "text"), id=page_id)
    spot = Spot.parse(page, request.GET.dict())
    return render_page(request, "citing/cite.html", {"spot": spot, "reference": references.plain(spot)})
