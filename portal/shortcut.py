"""Answers the public's API searches and images without Django's request cycle, which takes longer than a tile."""

import re
from collections.abc import Iterable
from contextlib import suppress
from http.client import responses
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from django.conf import settings

from iiif import image, image_request
from iiif.views.common import CORS
from portal.api import searching, writing
from portal.asking import Asked
from portal.middleware import IDENTIFYING_HEADERS
from portal.proxies import came_in_the_clear
from search.gate import PUBLIC
from search.models import PUBLIC_ID
from search.query import QueryError

_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff", "Vary": ", ".join(IDENTIFYING_HEADERS)}
_IMAGE = re.compile(rf"/iiif/image/([23])/({PUBLIC_ID})/(.+/.+)")

_Answer = tuple[int, dict[str, str], bytes]


def with_shortcuts(django: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if _is_plain_and_public(environ):
            # Whatever goes wrong, Django tries again, and knows how to answer and to mend a lost connection.
            with suppress(Exception):
                if answer := _image(environ) or _search(environ):
                    status, headers, body = answer
                    start_response(f"{status} {responses[status]}", list((headers | _HEADERS).items()))
                    return [body]
        return django(environ, start_response)

    return application


def _is_plain_and_public(environ: WSGIEnvironment) -> bool:
    return (
        environ["REQUEST_METHOD"] == "GET"
        and settings.SESSION_COOKIE_NAME not in environ.get("HTTP_COOKIE", "")
        and not environ.get("HTTP_AUTHORIZATION", "").lower().startswith("bearer")
        and not (settings.SECURE_SSL_REDIRECT and came_in_the_clear(environ))
    )


def _image(environ: WSGIEnvironment) -> _Answer | None:
    if not (path := _IMAGE.fullmatch(environ["PATH_INFO"])) or not (scan := image.scan_of(int(path[2], 16), PUBLIC)):
        return None
    wanted = image_request.parse((scan.width, scan.height), path[3], int(path[1]))
    headers, body = image.answer(scan, wanted, environ.get("HTTP_IF_NONE_MATCH", ""))
    return 304 if body is None else 200, headers | CORS, body or b""


def _search(environ: WSGIEnvironment) -> _Answer | None:
    if environ["PATH_INFO"] != "/api/v1/search" or not (query := environ.get("QUERY_STRING", "")).isascii():
        return None
    try:
        return 200, writing.HEADERS, msgspec.json.encode(searching.answer(Asked(PUBLIC, dict(parse_qsl(query)))))
    except QueryError as error:  # It may have taken its time, and must not take it twice.
        return error.status, writing.HEADERS, msgspec.json.encode({"detail": str(error)})
