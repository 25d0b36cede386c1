"""A query together with the forms that each of its words may take in this archive."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from math import factorial
from typing import NamedTuple, Self, assert_never

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from search.gate import Reader
from search.query import (
    All,
    Condition,
    Forms,
    HasTable,
    Near,
    Node,
    OneOf,
    Phrase,
    Query,
    QueryError,
    Word,
    leaves,
    share_forms,
    words_of,
)
from search.spellings import choosing, expansion, vocabulary

MOST_SPELLINGS = 100
MOST_OF_A_PATTERN = 500
_MOST_SURE = 12
_MOST_CLAUSES = 750  # OpenSearch allows 1,024, and ranking by closeness may take 216.
_MOST_FORMS = 3000
_HEAVY_FORMS, _HEAVY_PAGES = 700, 600_000  # No search for a person has that many forms.


class Choices(NamedTuple):
    """What the reader has said of spellings."""

    is_exact: bool = False
    on: Collection[str] = ()
    off: Collection[str] = ()


@dataclass(frozen=True)
class Search:
    query: Query
    forms: Forms
    likelihoods: Mapping[Word, Mapping[str, float]] = field(default_factory=dict)
    """Of each form that was considered, used or not."""
    is_cut_off: bool = False
    pages: Mapping[str, int] = field(default_factory=dict)
    """In a large archive, roughly how many pages have each of its common forms."""

    @cached_property
    def as_typed(self) -> Forms:
        return {word: forms if word.is_pattern else (word.form,) for word, forms in self.forms.items()}

    @cached_property
    def sure(self) -> Forms:
        """Without the likely misreadings, and few enough to rank by."""
        return {
            word: tuple(
                [form for form in own if self.likelihoods.get(word, {}).get(form, 1) >= choosing.SURE][:_MOST_SURE]
            )
            for word, own in self.forms.items()
        }

    @cached_property
    def is_heavy(self) -> bool:
        """What takes time is reading the places of many forms, or going through very many pages."""
        positioned = (leaf for leaf in leaves(self.query.root) if len(leaf.words) > 1)
        if sum(len(self.forms[word]) for leaf in positioned for word in leaf.words) > _HEAVY_FORMS:
            return True
        return bool(self.pages) and self._reads(self.query.root) > _HEAVY_PAGES

    def _reads(self, node: Node) -> int:
        """Where several words must be there, the rarest leads."""
        match node:
            case Phrase(words) | Near(words):
                rarest = min(sum(self.pages.get(form, 0) for form in self.forms[word]) for word in words)
                return rarest * len(words) ** 2
            case All(parts):
                own = [self._reads(part) for part in parts if not isinstance(part, Condition)]
                return min(own, default=0) * len(parts)
            case OneOf(parts):
                return sum(map(self._reads, parts))
            case Condition() | HasTable():
                return 0
        assert_never(node)

    def with_forms(self, forms: Forms) -> Self:
        """Cut down, from the least likely, to what the limits allow."""
        most = MOST_OF_A_PATTERN
        kept = {word: own[: most if word.is_pattern else MOST_SPELLINGS] for word, own in forms.items()}
        while _clauses(self.query, kept) > _MOST_CLAUSES or sum(map(len, kept.values())) > _MOST_FORMS:
            if not (most := most * 3 // 4):
                raise QueryError(_("That search is too intricate. Ask for fewer words near each other."))
            kept = {word: own[:most] for word, own in kept.items()}
        return replace(self, forms=kept, is_cut_off=kept != forms)


def of(query: Query, reader: Reader, choices: Choices) -> Search:
    words = words_of(All((query.root, *query.preferred)))
    likelihoods = expansion.of(words, reader, is_exact=choices.is_exact)
    forms = {}
    for word, weighed in likelihoods.items():
        asked_for = [form for form in choices.on if form in weighed]
        likely = [form for form, likelihood in weighed.items() if likelihood >= choosing.LIKELY]
        chosen = dict.fromkeys([*likely[:1], *asked_for, *likely])
        forms[word] = tuple([form for form in chosen if form not in choices.off])
    return Search(query, {}, likelihoods, pages=common_among(likelihoods.values())).with_forms(forms)


def common_among(forms: Iterable[Iterable[str]]) -> dict[str, int]:
    return vocabulary.pages(chain(*forms)) if vocabulary.size() >= vocabulary.LARGE else {}


def _clauses(query: Query, forms: Forms) -> int:
    """A query is also asked as typed and in its sure spellings, to rank by. What it prefers is asked once."""
    once = {word: len(own) for word, own in forms.items()}
    thrice = {word: n + min(n, _MOST_SURE) + (n if word.is_pattern else 1) for word, n in once.items()}
    count = 0
    for node, sizes in ((query.root, thrice), (All(query.preferred), once)):
        for leaf in leaves(node):
            if isinstance(leaf, Near):
                orders = factorial(len(leaf.words)) if share_forms(leaf, forms) else 1
                count += orders * sum(sizes[word] for word in leaf.words)
            else:
                count += 3 * len(leaf.words)
    return count
