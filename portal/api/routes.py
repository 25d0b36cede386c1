"""The JSON API's addresses."""

from typing import Any

import msgspec
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI

from portal.api import analysing, searching
from portal.api.schemas import Page, Problem, Results, Suggestions
from portal.asking import Asked
from search import offers
from search.gate import reader_of
from search.query import QueryError
from search.transcript import Transcript

api = NinjaAPI(title="Kildesøk", version="1", docs_url=None)
api.add_router("", analysing.router)
HEADERS = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*"}


@api.exception_handler(QueryError)
def bad_query(request: HttpRequest, error: Any) -> HttpResponse:
    return _answer({"detail": str(error)}, error.status)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return _answer({"detail": "There is nothing at this address."}, 404)


@api.exception_handler(Exception)
def unforeseen(request: HttpRequest, error: Any) -> HttpResponse:
    raise error  # The middleware tells an outage from a fault.


@api.get(
    "/search",
    response={200: Results, 400: Problem},
    openapi_extra={
        "parameters": [
            {
                "in": "query",
                "name": name,
                "required": name == "s",
                "description": text,
                "schema": {"type": kind},
            }
            for name, (kind, text) in searching.PARAMETERS.items()
        ]
    },
)
def search(request: HttpRequest) -> HttpResponse:
    """Finds pages, and the hits on each with their boxes."""
    return _answer(searching.answer(Asked(reader_of(request), request.GET.dict())))


@api.get("/suggest", response={200: Suggestions, 400: Problem})
def suggest(request: HttpRequest, s: str = "") -> HttpResponse:
    """Completes the last word of `s` from the pages that the reader may see. It takes the search's filters too."""
    asked = Asked(reader_of(request), request.GET.dict())
    return _answer({"suggestions": searching.counted(offers.completions(asked.text, asked.filters, asked.reader))})


@api.get("/sources/{slug:slug}/pages/{int:number}", response={200: Page, 404: Problem})
def page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """One page's lines and words, with their boxes."""
    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    found = get_object_or_404(reader.pages().filter(source=source, number=number).select_related("text")[:1])
    transcript = found.text.transcript
    words = transcript.words()
    entities = [
        {
            "type": span.value,
            "text": " ".join(words[span.word : span.word + span.count]).strip(".,;:"),
            "boxes": transcript.boxes(span.word, span.word + span.count - 1),
            "place": None,
        }
        for span in transcript.details.mentions
    ]
    about = {
        "id": found.public_id,
        "source": source.slug,
        "page": number,
        "original_number": found.original_number,
    }
    size = {"period": found.period or source.period, "width": found.width, "height": found.height}
    return _answer({**about, **size, "lines": _lines(transcript), "entities": entities})


def _lines(transcript: Transcript) -> list[dict[str, Any]]:
    return [
        {
            "id": transcript.details.line_ids[number],
            "text": text,
            "box": transcript.line_box(number),
            "words": [
                {"text": word, "box": transcript.box(n, n)}
                for n, word in enumerate(text.split(), transcript.starts[number])
            ],
        }
        for number, text in enumerate(transcript.lines)
    ]


def _answer(body: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), status=status, headers=HEADERS)
