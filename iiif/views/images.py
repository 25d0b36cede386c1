import logging

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from iiif import addresses, image, image_request
from iiif.borrowing import ScanUnavailable
from iiif.views.common import json_ld, open_to_viewers, plain
from search.gate import reader_of

logger = logging.getLogger(__name__)


@open_to_viewers
def service(request: HttpRequest, version: int, page_id: int) -> HttpResponse:
    _scan(request, page_id)
    return HttpResponseRedirect(
        addresses.absolute(f"{addresses.image_service(page_id, version)}/info.json"), status=303
    )


@open_to_viewers
def information(request: HttpRequest, version: int, page_id: int) -> HttpResponse:
    response = json_ld(image.information(_scan(request, page_id), version))
    response["Vary"] = "Accept"
    if "ld+json" not in request.headers.get("Accept", ""):
        response["Content-Type"] = "application/json"
    return response


@open_to_viewers
def pixels(request: HttpRequest, version: int, page_id: int, parameters: str) -> HttpResponse:
    scan = _scan(request, page_id)
    try:
        wanted = image_request.parse((scan.width, scan.height), parameters, version)
        headers, body = image.answer(scan, wanted, request.headers.get("If-None-Match", ""))
    except image_request.BadRequest as error:
        return plain(str(error), error.status)
    except (ScanUnavailable, OSError) as error:
        logger.warning("No scan to show: %s", error)
        return plain("The scan of this page cannot be read.", 503)
    return HttpResponse(body or b"", status=304 if body is None else 200, headers=headers)


def _scan(request: HttpRequest, page_id: int) -> image.Scan:
    if not (scan := image.scan_of(page_id, reader_of(request))):
        raise Http404
    return scan
