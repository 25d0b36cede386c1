"""Works toward an answer. The model only chooses among the tools and proposes claims; code decides what is shown."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.utils.translation import get_language, get_language_info

from portal.answers import checking, endpoint, phrasing, references
from portal.answers.endpoint import Move
from portal.answers.records import Answer, Claim, Step
from portal.answers.references import Quotation
from portal.answers.tools import Outcome, Tools
from search.meaning import finding
from search.meaning.passages import Leaf
from search.query import QueryError

logger = logging.getLogger(__name__)
MOST_MOVES = 6
_MOST_SEARCHES, _MOST_CLAIMS, _MOST_FOLLOW_UPS, _MOST_PASSAGES = 3, 6, 3, 36
_INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text("utf-8")
_PAGES_ON = {"previous": -1, "same": 0, "next": 1}


@dataclass
class Agent:
    question: str
    history: list[dict[str, str]]
    """The earlier questions and answers."""
    tools: Tools
    shown: dict[str, Quotation] = field(default_factory=dict)
    _has_searched: bool = False
    _complaints: set[str] = field(default_factory=set)
    """The actions that it has been asked to make again. Each has one such chance."""

    def work(self, first: Outcome) -> Iterator[Step | Answer]:
        """Yields each step as it is taken; and last the answer, unless the model is of no use."""
        deadline = time.monotonic() + settings.LLM_SECONDS
        language = get_language_info(get_language() or settings.LANGUAGE_CODE)["name"]
        said: dict[str, Any] = {"earlier": self.history, "question": self.question, "language_if_unclear": language}
        said["results"] = [self._show(first)]
        messages = [{"role": "system", "content": _INSTRUCTIONS}]
        best: Answer | None = None
        for left in range(MOST_MOVES, 0, -1):
            said["moves_left"] = left if left > 1 else "This is the last: answer, or say unknown."
            messages.append({"role": "user", "content": msgspec.json.encode(said).decode()})
            try:
                move = endpoint.next_move(messages, deadline)
            except endpoint.Away as away:
                logger.warning("The language model is not used: %s", str(away))
                break
            messages.append({"role": "assistant", "content": msgspec.json.encode(move).decode()})
            if move and move.action in ("search", "read"):
                said = {"results": []}
                for outcome in self._look(move, deadline) if left > 1 else ():
                    said["results"].append(outcome if isinstance(outcome, str) else self._show(outcome))
                    if not isinstance(outcome, str):
                        yield outcome.step
                continue
            answer, problem = self._end(move, is_last=left == 1)
            if answer and len(answer.claims) >= len(best.claims if best else ()):
                best = answer
            if not problem or (kind := move.action if move else "") in self._complaints:
                break
            self._complaints.add(kind)
            said = {"problem": problem}
        if best:
            yield best

    @property
    def _asked(self) -> list[str]:
        return [self.question, *(turn["question"] for turn in self.history)]

    @property
    def _given(self) -> list[str]:
        return [*self._asked, *(one.text for one in self.shown.values())]

    def _look(self, move: Move, deadline: float) -> Iterator[Outcome | str]:
        if move.action == "read":
            passage = self.shown.get(move.passage)
            yield (passage and self.tools.read(passage, _PAGES_ON[move.page])) or "There is no such passage or page."
        for one in move.searches[:_MOST_SEARCHES] if move.action == "search" else ():
            if time.monotonic() < deadline:
                yield self._search(one)

    def _search(self, search: endpoint.Search) -> Outcome | str:
        if fault := phrasing.fault_in_a_search(text := phrasing.tidy(search.query), self._given):
            return fault
        try:
            finding.check(text)
            outcome = self.tools.search(search.by, text, (search.year_from or 0, search.year_to or 0))
        except QueryError as error:
            return str(error)
        self._has_searched = True
        text = phrasing.as_quoted(text, [*self._given, *(one.text for one in outcome.passages)])
        return outcome._replace(step=msgspec.structs.replace(outcome.step, text=text))

    def _show(self, outcome: Outcome) -> dict[str, Any]:
        known, listed = {references.to(one): name for name, one in self.shown.items()}, list[Any]()
        for passage in outcome.passages:
            if name := known.get(references.to(passage)):
                listed.append({"passage": name, "text": "(as above)"})
            elif len(self.shown) < _MOST_PASSAGES:
                self.shown[name := f"P{len(self.shown) + 1}"] = passage
                listed.append({"passage": name, "from": _origin(passage), "text": passage.text})
        is_full = {"problem": "There is no room for more passages."} if len(listed) < len(outcome.passages) else {}
        return {outcome.step.by: outcome.step.text, "passages": listed, **is_full}

    def _end(self, move: Move | None, *, is_last: bool) -> tuple[Answer | None, str]:
        """As much of an answer as may be shown, and what is wrong with the move."""
        if not move:
            return None, "That was not one JSON object with one of the actions."
        if move.action == "unknown":
            is_sure = self._has_searched or is_last or "unknown" in self._complaints
            return (Answer("unknown"), "") if is_sure else (None, "Search first, with words of the period.")
        if move.action == "clarify":
            if question := checking.question(move.question, self._given):
                return Answer("unclear", asked_back=question), ""
            return None, "Ask one short question, with no name or number that you have not been given."
        checked = [checking.claim(one, self.shown, self._asked) for one in move.claims[:_MOST_CLAIMS]]
        kept = list({one.text: one for one in checked if not isinstance(one, str)}.values())
        faults = [f"Claim {n}: {one}" for n, one in enumerate(checked, 1) if isinstance(one, str)]
        if not kept:
            return None, " ".join([*faults, "Answer again, or say unknown."])
        given = [*self._asked, *(quotation.text for one in kept for quotation in one.quotations)]
        follow_ups = dict.fromkeys(filter(None, (checking.question(one, given) for one in move.follow_ups[:10])))
        claims = [Claim(one.text, list(map(references.to, one.quotations))) for one in kept]
        problem = " ".join([*faults, "Give the whole answer again."]) if faults else ""
        return Answer("claims", claims, follow_ups=list(follow_ups)[:_MOST_FOLLOW_UPS]), problem


def _origin(passage: Quotation) -> str:
    if not isinstance(passage.within, Leaf):
        return f"The archive's guidance: {passage.within.title}"
    page = passage.within.page
    return f"{page.source.title[:100]}, {page.period or page.source.period or 'undated'}, page {page.number}"
