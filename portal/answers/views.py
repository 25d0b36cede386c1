from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from portal.answers import answering, conversations, endpoint, showing, streaming
from portal.answers.models import LONGEST_COMMENT, Conversation, Turn
from portal.answers.records import Step
from portal.asking import Asked
from portal.views import narrowing
from search.gate import reader_of
from search.meaning import finding, vectors
from search.query import QueryError

_EARLIER_LISTED = 10


def begin(request: HttpRequest) -> HttpResponse:
    return _page(request, None, request.GET.get("q") or request.GET.get("s", ""))


def show(request: HttpRequest, own_id: str) -> HttpResponse:
    return _page(request, conversations.opened(request.user, own_id))


@require_POST
def ask(request: HttpRequest) -> HttpResponseBase:
    given = request.POST.dict()
    conversation = None
    revised = int(given["revise"][:3]) if given.get("revise", "").isdecimal() else None
    try:
        conversation = conversations.opened(request.user, given["in"]) if given.get("in") else None
        events = answering.ask(request.user, given.get("q", ""), conversation, revised, given)
        if streaming.is_wanted(request):
            return streaming.response(events, _as_json)
        *_, turn = events
        return redirect(_as_json(turn)["url"])
    except QueryError as error:
        if streaming.is_wanted(request):
            return JsonResponse({"detail": str(error)}, status=error.status)
        return _page(
            request, None if isinstance(error, conversations.Gone) else conversation, given.get("q", ""), error
        )


@require_POST
def rate(request: HttpRequest, own_id: str, number: str) -> HttpResponse:
    conversation = conversations.opened(request.user, own_id)
    comment = request.POST.get("comment", "").replace("\r\n", "\n")
    try:
        conversations.rate(conversation, int(number), request.POST.get("rating", ""), comment)
    except QueryError as error:
        return _page(request, conversation, problem=error)
    return redirect(f"{conversation.get_absolute_url()}#rating-{number}")


@require_POST
def delete(request: HttpRequest, own_id: str) -> HttpResponse:
    conversations.delete(request.user, own_id)
    return redirect("ask")


def _as_json(event: Step | Turn) -> dict[str, Any]:
    if isinstance(event, Step):
        return showing.link_to(event)._asdict()
    assert event.conversation
    return {"url": f"{event.conversation.get_absolute_url()}#question-{event.number}"}


def _page(
    request: HttpRequest, conversation: Conversation | None, typed: str = "", problem: QueryError | None = None
) -> HttpResponse:
    reader, is_on = reader_of(request), bool(vectors.model())
    given = request.POST if request.method == "POST" else request.GET
    filters = conversation.filters if conversation else conversations.filters_in(given.dict())
    turns = showing.shown(conversation.turns.order_by("number"), reader) if conversation else []
    own = Turn.objects.filter(number=1, conversation__user=request.user.pk or 0).order_by("-conversation__changed")
    context = {
        "is_on": is_on,
        "has_model": endpoint.is_set(),
        "conversation": conversation,
        "turns": turns,
        "is_full": len(turns) >= answering.MOST_TURNS,
        "typed": typed,
        "problem": problem,
        "filters": filters,
        "limited_to": [one.label for one in narrowing.chosen(Asked(reader, filters))],
        "earlier": [] if conversation else own.defer("packed")[:_EARLIER_LISTED],
        "longest": finding.LONGEST_QUESTION,
        "longest_comment": LONGEST_COMMENT,
        "kept_days": conversations.KEPT_DAYS,
    }
    status = problem.status if problem else 200 if is_on or conversation else 404
    return render(request, "answers/ask.html", context, status=status)
