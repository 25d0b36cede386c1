"""A stored answer as this reader may see it now."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from iiif.addresses import local
from portal.answers import guidance, references
from portal.answers.guidance import Guide
from portal.answers.models import Turn
from portal.answers.records import Answer, Reference, Step
from portal.answers.references import Quotation
from portal.templatetags.wording import pages
from portal.views import listing
from search.gate import Reader
from search.meaning import passages
from search.meaning.passages import Leaf, Passage


class Citation(NamedTuple):
    number: int
    quote: str
    title: str
    url: str
    listed: dict[str, Any] | None
    """A page's passage, as a list of results shows it."""


class Link(NamedTuple):
    label: str
    text: str
    url: str
    found: str


@dataclass
class Shown:
    turn: Turn
    answer: Answer
    has_changed: bool
    """Something that it drew on is closed, changed or gone."""
    claims: list[tuple[str, list[int]]]
    citations: list[Citation]

    @property
    def kind(self) -> str:
        return "changed" if self.has_changed else self.answer.kind

    @property
    def text(self) -> str:
        """All that it says in words of its own."""
        written = " ".join(text + "".join(f" [{n}]" for n in numbers) for text, numbers in self.claims)
        return written or self.opening

    @property
    def cited_claims(self) -> list[tuple[str, list[Citation]]]:
        return [(text, [self.citations[number - 1] for number in numbers]) for text, numbers in self.claims]

    @property
    def quotes_sources(self) -> bool:
        return any(one.listed for one in self.citations)

    @property
    def opening(self) -> str:
        return {
            "claims": "",
            "passages": _("These passages come nearest to your question. Read them to see whether they answer it."),
            "unknown": _("I do not know. I found nothing in the archive that answers this."),
            "unclear": self.answer.asked_back or _("What would you like to know? Name a person, a place or a subject."),
            "changed": _("Some pages behind this answer have changed or been closed. Ask again for a new answer."),
        }[self.kind]

    @property
    def steps(self) -> list[Step]:
        """The first is of the reader's own words."""
        return self.answer.steps[:1] if self.has_changed else self.answer.steps

    @property
    def searches(self) -> list[Link]:
        return list(map(link_to, self.steps))

    @property
    def follow_ups(self) -> list[str]:
        return [] if self.has_changed else self.answer.follow_ups


def shown(turns: Iterable[Turn], reader: Reader) -> list[Shown]:
    answers = [(turn, turn.answer) for turn in turns]
    resolved = references.resolve({one for _, answer in answers for one in _drawn_on(answer)}, reader)
    return [_shown(turn, answer, resolved) for turn, answer in answers]


def link_to(step: Step) -> Link:
    labels = {"meaning": _("By meaning"), "words": _("By words"), "name": _("By name"), "reading": _("Read")}
    return Link(labels[step.by], step.text, local(step.route), pages(step.pages) * (step.by in ("words", "name")))


def _drawn_on(answer: Answer) -> set[Reference]:
    return {*answer.seen, *(one for claim in answer.claims for one in claim.quotations)}


def _shown(turn: Turn, answer: Answer, resolved: dict[Reference, Quotation]) -> Shown:
    has_changed = not _drawn_on(answer) <= resolved.keys()
    cited = dict.fromkeys(one for claim in answer.claims for one in claim.quotations if one in resolved)
    numbers = {one: number for number, one in enumerate(cited, 1)}
    claims = [
        (claim.text, [numbers[one] for one in claim.quotations])
        for claim in answer.claims
        if claim.text and not has_changed
    ]
    return Shown(turn, answer, has_changed, claims, [_citation(n, resolved[one]) for one, n in numbers.items()])


def _citation(number: int, quotation: Quotation) -> Citation:
    within, first, last = quotation.within, quotation.first, quotation.last
    if isinstance(within, Guide):
        return Citation(number, quotation.text, within.title, guidance.address_of(Passage(within, first, last)), None)
    on_a_page: Passage[Leaf] = Passage(within, first, last)
    listed = listing.shown(passages.result_of(on_a_page), "")
    return Citation(number, quotation.text, within.page.source.title, listed["hits"][0]["url"], listed)
