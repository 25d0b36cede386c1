"""The JSON API. The schemas describe the answers; msgspec writes them, several times faster than validating."""

from typing import Any
from urllib.parse import quote_plus

import msgspec
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Schema

from portal.asking import Asked
from search.gate import reader_of
from search.models import public_id
from search.query import QueryError
from search.transcript import Box, Transcript

api = NinjaAPI(title="Kildesøk", version="1", docs_url=None)
HEADERS = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*"}
_MOST = 100
_SEARCH_PARAMETERS = {
    "s": ("string", 'Words and "phrases".'),
    "periodFrom": ("integer", "A page's period must overlap the years from this one on."),
    "periodTo": ("integer", "A page's period must overlap the years up to this one."),
    "undated": ("integer", "1: only pages with no date."),
    "source": ("string", "The slug of a source."),
    "archive": ("string", "The slug of an archive or series."),
    "exact": ("integer", "1: accents that are left out are not forgiven."),
    "page": ("integer", "The page of results, from 1."),
    "size": ("integer", f"Results a page: 20, at most {_MOST}."),
    "hits": ("integer", f"Hits shown for each result: 3, at most {_MOST}."),
}


class Problem(Schema):
    detail: str


class Hit(Schema):
    before: str
    match: str
    after: str
    boxes: list[Box]


class Result(Schema):
    source: str
    title: str
    period: str
    page: int
    id: str
    url: str
    hit_count: int
    hits: list[Hit]


class Results(Schema):
    total: int
    undated: int
    partial: bool
    results: list[Result]


class Word(Schema):
    text: str
    box: Box | None


class Line(Word):
    id: str
    words: list[Word]


class Entity(Schema):
    type: str
    text: str
    boxes: list[Box]
    place: None


class Page(Schema):
    id: str
    source: str
    page: int
    original_number: int | None
    period: str
    width: int
    height: int
    lines: list[Line]
    entities: list[Entity]


@api.exception_handler(QueryError)
def bad_query(request: HttpRequest, error: Any) -> HttpResponse:
    return _answer({"detail": str(error)}, 400)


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
            for name, (kind, text) in _SEARCH_PARAMETERS.items()
        ]
    },
)
def search(request: HttpRequest) -> HttpResponse:
    """Finds pages, and the hits on each with their boxes."""
    return _answer(search_answer(Asked(reader_of(request), request.GET.dict())))


def search_answer(asked: Asked) -> dict[str, Any]:
    size = asked.number("size", f"The size must be a number from 0 to {_MOST}.", 0, _MOST)
    hits = asked.number("hits", f"The number of hits must be from 0 to {_MOST}.", 0, _MOST)
    found = asked.search(size=20 if size is None else size, hit_limit=3 if hits is None else hits)
    base, marking = settings.BASE_URL, f"s={quote_plus(asked.text)}{'&exact=1' * asked.is_on('exact')}"
    results = [
        {
            "source": one.slug,
            "title": one.title,
            "period": one.period,
            "page": one.number,
            "id": public_id(one.page_id),
            "url": f"{base}/sources/{one.slug}/{one.number}/?{marking}",
            "hit_count": one.hit_count,
            "hits": [shown.hit for shown in one.shown],
        }
        for one in found.results
    ]
    return {"total": found.total, "undated": found.undated, "partial": found.is_partial, "results": results}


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
