import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.cache import get_conditional_response
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from iiif import addresses, image, image_request, pyramid, storage
from search.gate import reader_of
from search.models import Page

logger = logging.getLogger(__name__)
View = Callable[..., HttpResponse]


def open_to_viewers(view: View) -> View:
    """Any site may read the answer. Browsers send no cookies on such terms, so it is the public's."""

    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "OPTIONS"])
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = HttpResponse() if request.method == "OPTIONS" else view(request, **arguments)
        except Http404:
            response = _plain("There is nothing at this address.", 404)
        response["Access-Control-Allow-Origin"] = response["Access-Control-Allow-Headers"] = "*"
        return response

    return wrapped


@open_to_viewers
def manifest(request: HttpRequest, slug: str) -> HttpResponse:
    from iiif import presentation  # iiif-prezi3 is slow to load, and most processes never need it.

    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    if source.slug != slug:
        return redirect(addresses.manifest(source.slug), permanent=True)
    pages = reader.pages().filter(source=source).order_by("number")
    content_type = f'application/ld+json;profile="{presentation.CONTEXT}"'
    return HttpResponse(presentation.manifest(source, pages), content_type=content_type)


@open_to_viewers
def image_service(request: HttpRequest, page_id: int) -> HttpResponse:
    _scanned_page(request, page_id)
    return HttpResponseRedirect(f"{addresses.image_service(page_id)}/info.json", status=303)


@open_to_viewers
def image_information(request: HttpRequest, page_id: int) -> HttpResponse:
    information = image.information(_scanned_page(request, page_id), settings.BASE_URL)
    response = JsonResponse(information, headers={"Vary": "Accept"})
    if "ld+json" in request.headers.get("Accept", ""):
        response["Content-Type"] = f'application/ld+json;profile="{information["@context"]}"'
    return response


@open_to_viewers
def image_pixels(request: HttpRequest, page_id: int, **parameters: str) -> HttpResponse:
    page = _scanned_page(request, page_id)
    try:
        wanted = image_request.parse((page.width, page.height), **parameters)
        name = pyramid.ensure(page, recheck=bool(page.pyramid) and not storage.exists(page.pyramid))
    except image_request.BadRequest as error:
        return _plain(str(error), 400)
    except pyramid.ScanUnavailable as error:
        logger.warning("No scan to show: %s", error)
        return _plain("The scan of this page cannot be read.", 503)
    etag = f'"{name.rpartition("/")[2]}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(
        image.encode(name, wanted), content_type=f"image/{wanted.format.lower()}"
    )
    response["ETag"] = etag
    return response


def _scanned_page(request: HttpRequest, page_id: int) -> Page:
    return get_object_or_404(reader_of(request).pages().exclude(scan_origin=""), id=page_id)


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")
