import io
import logging
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from PIL import Image

from iiif.borrowing import ScanUnavailable
from iiif.scans import Scan
from portal.asking import MARKING, NARROWING
from portal.citing import clippings, pictures, records, references, unfurling
from portal.citing.spots import Spot
from portal.views.rendering import render_page
from search.gate import PUBLIC, Reader, reader_of

logger = logging.getLogger(__name__)
_SHOWN_WIDTH = 1400


def cite(request: HttpRequest, page_id: int) -> HttpResponse:
    spot = _spot(request, page_id, reader_of(request))
    if "n" in request.GET:  # The address bar is to hold one that lasts.
        return redirect(spot.path("cite"))
    page, frame = spot.page, clippings.frame(spot)
    scan = Scan.of(page) if spot.is_placed else None
    context = {
        "spot": spot,
        "page": page,
        "source": page.source,
        "back": _way_back(request, spot),
        "place": references.place(spot),
        "reference": references.plain(spot),
        "card": unfurling.card(spot),
        "frame_box": frame,
        "seen_size": clippings.as_seen(frame[2:], spot),
        "pieces": scan.pieces((page.width, page.height), frame, _SHOWN_WIDTH) if scan else [],
        "files": {name: spot.path(name) for name in ("ris", "gedcom", "clipping")},
    }
    return render_page(request, "citing/cite.html", context)


def ris(request: HttpRequest, page_id: int) -> HttpResponse:
    spot = _spot(request, page_id, reader_of(request))
    response = HttpResponse(records.ris(spot), "application/x-research-info-systems; charset=utf-8")
    return _attached(response, spot, "ris")


def gedcom(request: HttpRequest, page_id: int) -> HttpResponse:
    spot = _spot(request, page_id, reader_of(request))
    return _attached(HttpResponse(records.gedcom(spot), "application/x-gedcom; charset=utf-8"), spot, "ged")


def clipping(request: HttpRequest, page_id: int) -> HttpResponse:
    reader = reader_of(request)
    spot = _spot(request, page_id, reader)
    response = _drawn(request, spot, lambda: pictures.captioned(spot, reader))
    return _attached(response, spot, "jpg") if response.status_code == 200 else response


def preview(request: HttpRequest, page_id: int) -> HttpResponse:
    spot = _spot(request, page_id, PUBLIC)
    return _drawn(request, spot, lambda: pictures.preview(spot))


def _way_back(request: HttpRequest, spot: Spot) -> str:
    """To the spot, with the search that the reader came by."""
    came_by = QueryDict(request.headers.get("Referer", "")[:1000].partition("?")[2])
    search = {name: came_by[name] for name in (*MARKING, *NARROWING, "hit") if name in came_by}
    return reverse("permanent", args=[spot.page.id], query=search | spot.parameters)


def _spot(request: HttpRequest, page_id: int, reader: Reader) -> Spot:
    page = get_object_or_404(reader.pages().select_related("source", "text", "rule"), id=page_id)
    return Spot.parse(page, request.GET.dict())


def _drawn(request: HttpRequest, spot: Spot, draw: Callable[[], Image.Image]) -> HttpResponse:
    try:
        picture = draw()
    except (ScanUnavailable, OSError) as error:
        logger.warning("No scan to cut: %s", error)
        return render_page(request, "citing/no_scan.html", {"back": spot.path("cite")}, status=503)
    picture.save(encoded := io.BytesIO(), "JPEG", quality=90)
    return HttpResponse(encoded.getvalue(), "image/jpeg")


def _attached(response: HttpResponse, spot: Spot, suffix: str) -> HttpResponse:
    """Named so that several clippings of one page can lie in one folder."""
    within = [spot.line + 1] if spot.line is not None else spot.region[:2] if spot.region else []
    name = "-".join(map(str, [spot.page.source.slug, references.page_number(spot.page), *within]))
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name}.{suffix}"))
    return response
