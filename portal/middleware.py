"""What every answer says to browsers and caches, and what is answered while a service is away."""

import json
import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.template.loader import render_to_string
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from opensearchpy import OpenSearchException

from iiif.storage import StoreUnavailable
from iiif.views.common import CORS
from search.gate import is_identified
from search.index import IndexingError

logger = logging.getLogger(__name__)
OUTAGES = (OpenSearchException, OperationalError, InterfaceError, IndexingError, StoreUnavailable)
FOR_PROGRAMS = ("/api/", "/iiif/")
FOR_MONITORS = ("/livez", "/readyz", "/healthz", "/metrics")
NOTHING_HERE = "There is nothing at this address."
IDENTIFYING_HEADERS = ("Cookie", "Authorization")
_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "font-src 'self'",
        "connect-src 'self'",
        # Other archives' servers may redirect to any other, and Leaflet cancels a tile with an empty data: image.
        "img-src 'self' http: https: data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


class PortalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code >= 400 and request.path_info.startswith("/api/"):
            _put_in_json(response)
        for cookie in response.cookies.values():  # Not all of Django's have a setting for it.
            if cookie["path"] == "/":
                cookie["path"] = settings.SUB_PATH or "/"
        # A source can be closed at any moment, so every cache must ask again, and none may share what is not public.
        if "immutable" in response.get("Cache-Control", ""):
            return response
        if "no-store" in response.get("Cache-Control", ""):
            response["Cache-Control"] = "private, no-store"
        else:
            is_personal = is_identified(request) or response.cookies
            response["Cache-Control"] = "private, no-cache" if is_personal else "no-cache"
        patch_vary_headers(response, IDENTIFYING_HEADERS)
        if response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = _POLICY
            return GZipMiddleware(self.get_response).process_response(request, response)  # type: ignore[return-value]
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return outage_notice(request, exception) if isinstance(exception, OUTAGES) else None


def _put_in_json(response: HttpResponse) -> None:
    """Django answers an unknown address, a wrong method and a fault in HTML."""
    if response.get("Content-Type", "").startswith("text/html"):
        detail = NOTHING_HERE if response.status_code == 404 else f"{response.reason_phrase}."
        response.content = json.dumps({"detail": detail})
        for name, value in {
            **CORS,
            "Content-Type": "application/json",
            "Content-Length": len(response.content),
        }.items():
            response[name] = str(value)


def outage_notice(request: HttpRequest, exception: Exception) -> HttpResponse:
    logger.error("A service is away: %s", type(exception).__name__)
    detail = (
        _("Search is not available just now.")
        if isinstance(exception, OpenSearchException)
        else _("The archive is not available just now.")
    )
    if request.path_info.startswith(FOR_PROGRAMS):
        return JsonResponse({"detail": f"{detail} Try again in a minute."}, status=503, headers=CORS)
    # The frame asks the database for the reader and the archive's name.
    framed = request if isinstance(exception, OpenSearchException) else None
    return HttpResponse(render_to_string("500.html", {"heading": detail}, framed), status=503)
