"""The JSON API's addresses."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from portal.answers import api as asking
from portal.api import analysing, mapping, searching
from portal.api.schemas import Page, Problem, Results, Suggestions
from portal.api.writing import answer
from portal.asking import MARKING, NARROWING, Asked
from portal.correcting import provenance
from search import models, offers, results
from search.gate import Reader, reader_of
from search.meaning import finding, passages
from search.models import public_id
from search.query import QueryError
from search.transcript import Named, Transcript

api = NinjaAPI(title="Kildesøk", version="1", docs_url=None)
api.add_router("", analysing.router)
api.add_router("", asking.router)


@api.exception_handler(QueryError)
def bad_query(request: HttpRequest, error: Any) -> HttpResponse:
    return answer({"detail": str(error)}, error.status)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return answer({"detail": "There is nothing at this address."}, 404)


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    return answer({"detail": "The call could not be read. Send JSON in UTF-8."}, 400)


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    return answer({"detail": f"{'.'.join(map(str, first['loc'][2:])) or 'The body'}: {first['msg']}."}, 400)


@api.exception_handler(Exception)
def unforeseen(request: HttpRequest, error: Any) -> HttpResponse:
    raise error  # The middleware tells an outage from a fault.


def _described(*names: str) -> dict[str, Any]:
    """The search's parameters, which `Asked` reads."""
    known = searching.PARAMETERS
    listed = [
        {"in": "query", "name": name, "description": known[name][1], "schema": {"type": known[name][0]}}
        for name in names
    ]
    return {"parameters": listed}


@api.get("/search", response={200: Results, 400: Problem}, openapi_extra=_described(*searching.PARAMETERS))
def search(request: HttpRequest) -> HttpResponse:
    """Finds pages, and the hits on each with their boxes."""
    return answer(searching.answer(Asked(reader_of(request), request.GET.dict())))


@api.get("/suggest", response={200: Suggestions, 400: Problem})
def suggest(request: HttpRequest, s: str = "") -> HttpResponse:
    """Completes the last word of `s` from the pages that the reader may see. It takes the search's filters too."""
    asked = Asked(reader_of(request), request.GET.dict())
    return answer({"suggestions": searching.counted(offers.completions(asked.text, asked.filters, asked.reader))})


@api.get(
    "/map", response={200: mapping.Map, 400: Problem}, openapi_extra=_described(*dict.fromkeys(MARKING + NARROWING))
)
def map_of_a_search(request: HttpRequest, view: str = "", zoom: str = "") -> HttpResponse:
    """The places on the pages that a search finds, in `view` (west,south,east,north)."""
    return answer(mapping.answer(Asked(reader_of(request), request.GET.dict(), is_for_map=True)))


@api.get("/sources/{slug:slug}/pages/{int:number}", response={200: Page, 404: Problem})
def page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """One page's lines and words, with their boxes."""
    found = _page(reader_of(request), slug, number)
    source, transcript = found.source, found.text.transcript
    about = {
        "id": found.public_id,
        "source": source.slug,
        "page": number,
        "original_number": found.original_number,
    }
    size = {"period": found.period or source.period, "width": found.width, "height": found.height}
    corrected = provenance.corrected_lines(found)
    read = {"reading": provenance.reading(found), "corrected_lines": len(corrected)}
    return answer({**about, **size, **read, "lines": _lines(transcript, corrected), "entities": _entities(transcript)})


@api.get("/sources/{slug:slug}/pages/{int:number}/similar", response={200: Results, 404: Problem})
def similar(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The pages that are most like this one in meaning. It takes the search's filters."""
    scope = Asked(reader_of(request), request.GET.dict()).scope
    found = finding.similar(passages.Leaf(_page(scope.reader, slug, number)), scope)
    listed = [passages.result_of(one.passage) for one in found or ()]
    return answer(searching.whole(results.Results(listed, len(listed), 0, scope.is_partial, None)))


def _page(reader: Reader, slug: str, number: int) -> models.Page:
    if not (source := reader.source_named(slug)):
        raise Http404
    return get_object_or_404(reader.pages().filter(source=source, number=number).select_related("text", "source")[:1])


def _entities(transcript: Transcript) -> list[dict[str, Any]]:
    """Until the page has been analysed, the file's own tags."""
    words = transcript.words()
    tags = [
        Named(tag.word, tag.count, tag.value, " ".join(words[tag.word : tag.word + tag.count]).strip(".,;:"), "", 0)
        for tag in transcript.details.mentions
    ]
    return [
        {
            "type": one.type,
            "text": one.text,
            "name": public_id(one.name) if one.name else None,
            "boxes": transcript.boxes(one.word, one.word + one.count - 1),
            "place": one.pin and {"id": one.pin.place_id, "name": one.pin.name, "lat": one.pin.lat, "lon": one.pin.lon},
        }
        for one in transcript.details.named or tags
    ]


def _lines(transcript: Transcript, corrected: set[int]) -> list[dict[str, Any]]:
    return [
        {
            "id": transcript.details.line_ids[number],
            "text": text,
            "corrected": number in corrected,
            "box": transcript.line_box(number),
            "words": [
                {"text": word, "box": transcript.box(n, n)}
                for n, word in enumerate(text.split(), transcript.starts[number])
            ],
        }
        for number, text in enumerate(transcript.lines)
    ]
