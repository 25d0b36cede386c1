"""The JSON API's part in asking."""

from functools import partial
from typing import Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Router, Schema

from iiif.addresses import absolute
from portal.answers import answering, conversations, showing, streaming
from portal.answers.models import Turn
from portal.answers.records import Step
from portal.api.schemas import Problem
from portal.api.writing import HEADERS, answer
from portal.asking import NARROWING
from search.gate import Reader, reader_of
from search.models import public_id
from search.query import QueryError
from search.transcript import Box

router = Router()


class Question(Schema):
    question: str
    conversation: str | None = None
    revise: int | None = None
    filters: dict[str, str | int] = {}


class Rating(Schema):
    rating: Literal["good", "bad"]
    comment: str = ""


class Claim(Schema):
    text: str
    citations: list[int]


class Citation(Schema):
    number: int
    quote: str
    title: str
    url: str
    source: str | None
    page: int | None
    id: str | None
    boxes: list[Box]


class Search(Schema):
    by: Literal["meaning", "words", "name", "reading"]
    query: str
    url: str


class Answer(Schema):
    conversation: str
    number: int
    url: str
    question: str
    kind: Literal["claims", "passages", "unknown", "unclear", "changed"]
    machine_made: bool
    fallback: bool
    partial: bool
    answer: str
    claims: list[Claim]
    citations: list[Citation]
    searches: list[Search]
    follow_ups: list[str]
    rating: str | None


@router.post("/ask", response={200: Answer, 400: Problem, 404: Problem, 429: Problem})
def ask(request: HttpRequest, given: Question) -> HttpResponseBase:
    """Answers a question. With `Accept: text/event-stream`, each `step` comes as an event, and last the `answer`."""
    conversation = conversations.opened(request.user, given.conversation) if given.conversation else None
    if not given.filters.keys() <= {*NARROWING}:  # An answer from the whole archive would look like one from a part.
        raise QueryError(f"The filters of a question are {', '.join(NARROWING)}.")
    filters = {name: str(value) for name, value in given.filters.items()}
    events = answering.ask(request.user, given.question, conversation, given.revise, filters)
    if streaming.is_wanted(request):
        response = streaming.response(events, partial(_as_json, reader_of(request)))
        response["Access-Control-Allow-Origin"] = HEADERS["Access-Control-Allow-Origin"]
        return response
    *_, turn = events
    return answer(_as_json(reader_of(request), turn))


@router.get("/ask/{slug:conversation}", response={200: list[Answer], 404: Problem})
def turns(request: HttpRequest, conversation: str) -> HttpResponseBase:
    """A conversation's questions and answers."""
    own = conversations.opened(request.user, conversation).turns.order_by("number")
    return answer(list(map(_turn, showing.shown(own, reader_of(request)))))


@router.post("/ask/{slug:conversation}/{int:number}/rating", response={200: Rating, 400: Problem, 404: Problem})
def rate(request: HttpRequest, conversation: str, number: int, given: Rating) -> HttpResponseBase:
    """Rates an answer. Staff can then read it and its question."""
    conversations.rate(conversations.opened(request.user, conversation), number, given.rating, given.comment)
    return answer({"rating": given.rating, "comment": conversations.storable(given.comment)})


def _as_json(reader: Reader, event: Step | Turn) -> dict[str, Any]:
    return _search(event) if isinstance(event, Step) else _turn(*showing.shown([event], reader))


def _search(step: Step) -> dict[str, Any]:
    return {"by": step.by, "query": step.text, "url": absolute(showing.link_to(step).url)}


def _turn(shown: showing.Shown) -> dict[str, Any]:
    turn = shown.turn
    assert turn.conversation
    return {
        "conversation": turn.conversation.id,
        "number": turn.number,
        "url": absolute(turn.conversation.get_absolute_url()),
        "question": turn.question,
        "kind": shown.kind,
        "machine_made": True,
        "fallback": shown.answer.is_fallback,
        "partial": shown.answer.is_partial,
        "answer": shown.text,
        "claims": [{"text": text, "citations": numbers} for text, numbers in shown.claims],
        "citations": list(map(_citation, shown.citations)),
        "searches": list(map(_search, shown.steps)),
        "follow_ups": shown.follow_ups,
        "rating": turn.rating or None,
    }


def _citation(citation: showing.Citation) -> dict[str, Any]:
    page = citation.listed and citation.listed["page"]
    return {
        "number": citation.number,
        "quote": citation.quote,
        "title": citation.title,
        "url": absolute(citation.url),
        "source": page and page.slug,
        "page": page and page.number,
        "id": page and public_id(page.page_id),
        "boxes": page.shown[0].hit.boxes if page else [],
    }
