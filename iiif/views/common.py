from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from search.query import QueryError

View = Callable[..., HttpResponse]
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "*, Authorization",
    "Access-Control-Expose-Headers": "ETag",
}


def open_to_viewers(view: View) -> View:
    """Any site may read the answer. Browsers send no cookies on such terms, so it is the public's."""

    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "OPTIONS"])
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = HttpResponse() if request.method == "OPTIONS" else view(request, **arguments)
        except Http404:
            response = plain("There is nothing at this address.", 404)
        except QueryError as error:
            response = plain(str(error), error.status)
        for name, value in CORS.items():
            response[name] = value
        return response

    return wrapped


@open_to_viewers
def nothing(request: HttpRequest) -> HttpResponse:
    raise Http404


def json_ld(document: dict[str, Any]) -> HttpResponse:
    context = document["@context"]
    return HttpResponse(
        msgspec.json.encode(document), content_type=ld_type(context if isinstance(context, str) else context[-1])
    )


def ld_type(context: str) -> str:
    return f'application/ld+json;profile="{context}"'


def plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")
