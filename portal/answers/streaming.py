"""Sends an answer's progress as server-sent events, to the browser and to programs alike."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain

import msgspec
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext as _

from portal.answers.models import Turn
from portal.answers.records import Step
from portal.middleware import OUTAGES
from search.query import QueryError

logger = logging.getLogger(__name__)
_TYPE = "text/event-stream"


def is_wanted(request: HttpRequest) -> bool:
    return _TYPE in request.headers.get("Accept", "")


def response(events: Generator[Step | Turn], as_json: Callable[[Step | Turn], object]) -> StreamingHttpResponse:
    def written() -> Iterator[bytes]:
        with closing(events):  # A reader who leaves gives their place back at once.
            first = next(events)
            yield b""
            try:
                for event in chain([first], events):
                    yield _event("step" if isinstance(event, Step) else "answer", as_json(event))
            except QueryError as error:
                yield _event("error", {"detail": str(error)})
            except OUTAGES as error:
                logger.error("A service is away: %s", type(error).__name__)
                yield _event("error", {"detail": _("Search is not available just now.")})

    next(stream := written())  # Up to the first step, so that a refusal can have its status.
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(stream, content_type=_TYPE, headers=headers)


def _event(name: str, data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(data))
