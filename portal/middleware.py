import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from opensearchpy import OpenSearchException

from iiif.views.common import CORS
from search.gate import is_identified

logger = logging.getLogger(__name__)
_OUTAGES = (OpenSearchException, OperationalError, InterfaceError)
_POLICY = "default-src 'self'; img-src * data: blob:; connect-src *; style-src 'self' 'unsafe-inline'; base-uri 'none'"


class PortalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # A source can be closed at any moment, so every cache must ask again, and none may share what is not public.
        is_public = not is_identified(request)
        response.setdefault("Cache-Control", "no-cache" if is_public else "private, no-cache")
        if response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = _POLICY
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, _OUTAGES):
            return None
        logger.error("A service is away: %s", type(exception).__name__)
        detail = (
            "Search is not available just now."
            if isinstance(exception, OpenSearchException)
            else "The archive is not available just now."
        )
        if request.path.startswith(("/api/", "/iiif/")):
            return JsonResponse({"detail": f"{detail} Try again in a minute."}, status=503, headers=CORS)
        return HttpResponse(render_to_string("500.html", {"heading": detail}), status=503)
