"""The map of a search. The page holds the list of places; its script asks the API for the pins in view."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from iiif.addresses import local
from indexer.gazetteer import lookup
from portal.asking import MARKING, NARROWING, Asked
from portal.views import narrowing
from search import pins
from search.gate import reader_of
from search.geography import Area
from search.models import Place
from search.query import QueryError

_LISTED = 50
_KEPT = sorted({*MARKING, *NARROWING} - {"s", "on", "off", "periodFrom", "periodTo", "undated"})
_NORDIC = Area(4, 54, 31, 70)
_SHARE_IN_SIGHT = 0.9
_NEAR = 9  # degrees
_WORDING = {
    "page": _("%(n)s page"),
    "pages": _("%(n)s pages"),
    "other": _("%(name)s and %(n)s more place"),
    "others": _("%(name)s and %(n)s more places"),
    "place": _("%(n)s place in view."),
    "places": _("%(n)s places in view."),
    "countless": _("More than %(n)s places in view."),
    "listed": _("These are the %(n)s on most pages; zoom in for more."),
    "none": _("No place in view has a pin. Zoom out, or try other words or years."),
    "partial": _("The search could not be finished, so some may be missing."),
    "failed": _("The places could not be fetched. Move the map to try again."),
    "outlines": _("Outlines: Natural Earth"),
    "contributors": _("OpenStreetMap contributors"),
    "in": _("Zoom in"),
    "out": _("Zoom out"),
    "close": _("Close"),
}


def show(request: HttpRequest) -> HttpResponse:
    parameters = request.GET.dict()
    at = parameters.pop("at", "")
    asked = Asked(reader_of(request), parameters, is_for_map=True)
    context: dict[str, Any] = {"asked": asked, "kept": [(name, asked.get(name)) for name in _KEPT if asked.get(name)]}
    try:
        context |= _places(asked, Place.objects.filter(id=int(at)).first() if at.isdecimal() and len(at) < 11 else None)
    except QueryError as error:
        return render(request, "map.html", context | {"problem": error}, status=error.status)
    return render(request, "map.html", context)


def _places(asked: Asked, at: Place | None) -> dict[str, Any]:
    found = pins.find(asked.search, asked.filters, asked.reader.gate(), None, _LISTED * 10)
    return {
        "places": [(one, _pages_at(asked, one.pin.place_id)) for one in found.places[:_LISTED]],
        "is_partial": found.is_partial,
        "chosen": narrowing.chosen(asked),
        "list": asked.is_search and local("/") + narrowing.query(asked),
        "credits": lookup.credits(),
        "setup": {
            "query": narrowing.query(asked),
            "search": local("/"),
            "pins": asked.pins,
            "wording": _WORDING,
            "tiles": settings.MAP_TILES,
            "attribution": settings.MAP_ATTRIBUTION,
            "at": at and {"id": at.id, "name": at.name, "lat": at.lat, "lon": at.lon},
            "view": asked.filters.area or _view(found.places),
        },
    }


def _pages_at(asked: Asked, place_id: int) -> str:
    return local("/") + narrowing.query(asked, pin=",".join(map(str, dict.fromkeys([*asked.pins, place_id]))))


def _view(places: list[pins.Counted]) -> Area:
    """Around them all, unless a few that lie far off would make the rest a speck."""
    if not places:
        return _NORDIC
    first = places[0].pin
    near = [one for one in places if abs(one.pin.lat - first.lat) < _NEAR and abs(one.pin.lon - first.lon) < 2 * _NEAR]
    is_most = sum(one.pages for one in near) >= _SHARE_IN_SIGHT * sum(one.pages for one in places)
    lats, lons = zip(*((one.pin.lat, one.pin.lon) for one in (near if is_most else places)), strict=True)
    return Area(min(lons), min(lats), max(lons), max(lats))
