"""What can be done to find an answer. All of it is the reader's own searching, with their rights and filters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.utils.http import urlencode

from portal.answers import guidance
from portal.answers.records import Step
from portal.answers.references import Quotation
from portal.asking import Asked
from search import folding
from search.gate import Reader
from search.meaning import finding, passages
from search.meaning.passages import Leaf, Passage

_SHOWN = 5
_GUIDANCE_BY_CHANCE = 0.5
_AROUND_A_HIT = 25  # words
_READ_ON_EACH_SIDE = 3  # passages
_OF_A_PERIOD = ("periodFrom", "periodTo", "undated")


class Outcome(NamedTuple):
    step: Step
    passages: list[Quotation]
    scores: tuple[float, ...] = ()
    """Of a search by meaning: how far each is above what chance would give."""


@dataclass
class Tools:
    reader: Reader
    filters: Mapping[str, str]
    is_partial: bool = False

    def search(self, by: Literal["meaning", "words", "name"], text: str, years: tuple[int, int] = (0, 0)) -> Outcome:
        parameters = {"s": _for_a_name(text) if by == "name" else text, **self.filters}
        if not any(name in parameters for name in _OF_A_PERIOD):
            parameters |= {name: str(year) for name, year in zip(_OF_A_PERIOD, years, strict=False) if year}
        asked = Asked(self.reader, parameters | ({"meaning": "1"} if by == "meaning" else {}))
        route = f"/?{urlencode(asked.parameters)}"
        if by == "meaning":
            rated = self._by_meaning(asked)
            return Outcome(Step(by, text, route, 0), [one for one, _ in rated], tuple(score for _, score in rated))
        found = asked.results(size=_SHOWN, hit_limit=1)
        self.is_partial |= found.is_partial
        leaves, around = passages.leaves(self.reader, [one.page_id for one in found.results]), list[Quotation]()
        for result in found.results:
            match = result.shown[0].match
            if (leaf := leaves.get(result.page_id)) and match.last_word < len(leaf.words):
                last = min(match.last_word + _AROUND_A_HIT, match.first_word + 3 * _AROUND_A_HIT, len(leaf.words) - 1)
                around.append(Passage(leaf, max(match.first_word - _AROUND_A_HIT, 0), last))
        return Outcome(Step(by, text, route, found.total), around)

    def read(self, passage: Quotation, pages_on: int) -> Outcome | None:
        """What stands around it; or the start of the next page, or the end of the one before."""
        within = passage.within
        if pages_on and isinstance(within, Leaf):
            beside = self.reader.pages().filter(source=within.page.source_id, number=within.page.number + pages_on)
            if not (leaves := passages.leaves(self.reader, list(beside.values_list("id", flat=True)))):
                return None
            [within] = leaves.values()
        every: list[Quotation] = list(within.passages())
        middle = (
            sum(one.last < passage.first for one in every) if within is passage.within else len(every) * (pages_on < 0)
        )
        around = every[max(middle - _READ_ON_EACH_SIDE, 0) : middle + _READ_ON_EACH_SIDE + 1]
        if isinstance(within, Leaf):
            page = within.page
            return Outcome(Step("reading", page.source.title, f"/p/{page.public_id}", 1), around)
        return Outcome(Step("reading", within.title, within.route, 1), around)

    def _by_meaning(self, asked: Asked) -> list[tuple[Quotation, float]]:
        found, by_chance = finding.find(asked.text, asked.scope), finding.least_score(asked.scope)
        rated: list[tuple[Quotation, float]] = [(one, score - by_chance) for one, score in found[:_SHOWN]]
        self.is_partial |= asked.scope.is_partial
        if not self.filters and (model := finding.model()):
            rated += [(one, score - _GUIDANCE_BY_CHANCE) for one, score in guidance.find(asked.text, model)]
        return sorted(rated, key=lambda one: -one[1])[:_SHOWN]


def _for_a_name(text: str) -> str:
    words = folding.PART.findall(text)
    if len(words) > 1:
        return f'person({words[0]}, {words[-1]}) OR "{" ".join(words)}"'
    return " OR ".join(f"{kind}:{word}" for word in words for kind in ("person", "place"))
