"""Answers the API's search by the public without Django's request cycle, which would add a tenth to its time."""

from collections.abc import Iterable
from contextlib import suppress
from http.client import responses
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec

from portal.api import routes, searching
from portal.asking import Asked
from search.gate import PUBLIC
from search.query import QueryError

_HEADERS = [*routes.HEADERS.items(), ("Cache-Control", "no-cache"), ("X-Content-Type-Options", "nosniff")]


def with_search_shortcut(django: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_search = environ["PATH_INFO"] == "/api/v1/search" and environ["REQUEST_METHOD"] == "GET"
        if is_search and "HTTP_COOKIE" not in environ and (query := environ.get("QUERY_STRING", "")).isascii():
            # Whatever goes wrong, Django tries again, and knows how to answer and to mend a lost connection.
            with suppress(Exception):
                try:
                    status, answer = 200, searching.answer(Asked(PUBLIC, dict(parse_qsl(query))))
                except QueryError as error:  # It may have taken its time, and must not take it twice.
                    status, answer = error.status, {"detail": str(error)}
                body = msgspec.json.encode(answer)
                start_response(f"{status} {responses[status]}", _HEADERS)
                return [body]
        return django(environ, start_response)

    return application
