"""Takes a question in a conversation, answers it, and stores the turn."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from portal.answers import conversations, endpoint, records, references, showing
from portal.answers.agent import Agent
from portal.answers.models import Conversation, Turn
from portal.answers.records import Answer, Claim, Step
from portal.answers.tools import Outcome, Tools
from search import folding
from search.gate import reader_for
from search.meaning import finding, wording
from search.query import QueryError

MOST_TURNS = 12
# Of a web process's eight threads.
_answering, _with_the_model = BoundedSemaphore(3), BoundedSemaphore(2)
_NEAR_THE_BEST = 0.12
_MOST_QUOTED, _REMEMBERED = 3, 4
_POINTING_BACK = frozenset(
    """og och and men but han ham hans hun hon henne hende hennes hendes honom he him his she her de dem deres deras
    they them their der där there da då then så dette detta this that""".split()
)


class Busy(QueryError):
    status = 429

    def __init__(self) -> None:
        super().__init__(_("Many questions are being answered just now. Try again in a minute."))


def ask(
    user: Any, question: str, conversation: Conversation | None, revised: int | None, filters: Mapping[str, str]
) -> Generator[Step | Turn]:
    """Yields each step, and last the turn. What is wrong with the question is raised before the first."""
    reader, question = reader_for(user), " ".join(conversations.storable(question).split())
    finding.model()
    finding.check(question)
    conversation = conversation or Conversation(filters=conversations.filters_in(filters))
    turns = list(Turn.objects.filter(conversation=conversation.id).order_by("number"))
    if revised is not None and not 1 <= revised <= len(turns):
        raise QueryError(_("The conversation has no such question."))
    earlier = turns[: revised - 1] if revised else turns
    if len(earlier) >= MOST_TURNS:
        raise QueryError(
            _("A conversation can have at most %(most)s questions. Begin a new one.") % {"most": MOST_TURNS}
        )
    with _one_of(_answering) as is_let_in:
        if not is_let_in:
            raise Busy
        remembered = showing.shown(earlier[-_REMEMBERED:], reader)
        answer = yield from _answer(question, remembered, Tools(reader, conversation.filters))
    yield conversations.add(conversation, user, revised, question, answer)


def _answer(question: str, earlier: list[showing.Shown], tools: Tools) -> Generator[Step, None, Answer]:
    whole = _with_its_subject(question, earlier[-1]) if earlier else question
    first = tools.search("meaning", whole)
    steps, answer, seen = [first.step], None, set[records.Reference]()
    yield first.step
    with _one_of(_with_the_model) as is_let_in:
        if is_let_in and endpoint.is_set():
            agent = Agent(question, [{"question": one.turn.question, "answer": one.text} for one in earlier], tools)
            for event in agent.work(first):
                if isinstance(event, Answer):
                    answer = event
                else:
                    steps.append(event)
                    yield event
            seen = {*map(references.to, agent.shown.values())}
            seen.update(one for turn in earlier if not turn.has_changed for one in turn.answer.seen)
    answer = answer or msgspec.structs.replace(_passages(whole, first), is_fallback=endpoint.is_set())
    return msgspec.structs.replace(answer, steps=steps, seen=list(seen), is_partial=tools.is_partial)


def _with_its_subject(question: str, before: showing.Shown) -> str:
    """A question such as "And his wife?" means nothing alone, nor does the reply to a question back."""
    telling, points_back = len(wording.telling_words(question)), not _POINTING_BACK.isdisjoint(folding.cut(question))
    if telling >= (3 if points_back or before.answer.asked_back else 2):
        return question
    return f"{before.steps[0].text} {question}"[-finding.LONGEST_QUESTION :]


def _passages(question: str, found: Outcome) -> Answer:
    if not wording.telling_words(question):
        return Answer("unclear")
    least = max(max(found.scores, default=0) - _NEAR_THE_BEST, 0)
    best = [one for one, score in zip(found.passages, found.scores, strict=True) if score >= least][:_MOST_QUOTED]
    return Answer("passages", [Claim("", [references.to(one)]) for one in best]) if best else Answer("unknown")


@contextmanager
def _one_of(places: BoundedSemaphore) -> Iterator[bool]:
    has_one = places.acquire(blocking=False)
    try:
        yield has_one
    finally:
        if has_one:
            places.release()
