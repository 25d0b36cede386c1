"""Finds the passages that a question is about, by meaning and by words at once; and the pages that are like one."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from search import queueing
from search.meaning import embedder, passages, vectors
from search.meaning.embedder import Embedder
from search.meaning.passages import Leaf, Passage
from search.meaning.scope import ANY_PAGE, Scope
from search.meaning.vectors import Stored
from search.meaning.wording import Wording
from search.query import QueryError

logger = logging.getLogger(__name__)
LONGEST_QUESTION = 500
MOST_FOUND = 40
_NEAREST, _BEST_BY_WORDS = 120, 60
# What a passage's likeness in meaning is added to. Fitted on the tuning half of benchmarks/sets/questions.txt.
_PAGES_WORDS, _OWN_WORDS = 0.8, 0.2
_BY_CHANCE, _BY_A_TENFOLD, _NEVER_BY_CHANCE = 0.34, 0.1, 0.72


class Finding(NamedTuple):
    passage: Passage[Leaf]
    score: float


class Off(QueryError):
    status = 404

    def __init__(self) -> None:
        super().__init__(_("This archive has not turned on search by meaning."))


def model() -> Embedder | None:
    """None if this machine cannot load it."""
    if not (name := vectors.model()):
        raise Off
    try:
        return embedder.load(name)
    except embedder.Unavailable as error:
        logger.warning("%s", str(error))
        return None


def check(question: str) -> None:
    if len(question) > LONGEST_QUESTION:
        raise QueryError(_("That search is too long. Use at most %(most)s characters.") % {"most": LONGEST_QUESTION})
    if not any(map(str.isalnum, question)):
        raise QueryError(_("Type a word or a number to search for. Punctuation alone cannot be found."))


def find(question: str, scope: Scope) -> list[Finding]:
    """One passage of each page, the best first. Pages that have no vectors yet are found by their words."""
    check(question)
    embedded = embedder.aside.submit(encoder.question, question) if (encoder := model()) else None
    wording = Wording(question, scope, encoder)
    scope.is_partial |= not encoder
    with queueing.turn(is_heavy=wording.search.is_heavy):
        vector = embedded.result() if embedded else None
        near = [] if vector is None else scope.nearest(vector, _NEAREST)
        by_words = wording.scores(_BEST_BY_WORDS, {one.page_id for one in near})
    stored = _by_page([] if vector is None else vectors.on_pages(vector, by_words))

    def likeness(one: Stored) -> float:
        return encoder.likeness(one.cosine) if encoder else 0

    # A page that is yet to be embedded is taken to be as near as the middle one.
    unknown = float(np.median([likeness(own[0]) for own in stored.values()] or 0))

    def promise(page_id: int) -> float:
        return (likeness(stored[page_id][0]) if page_id in stored else unknown) + _PAGES_WORDS * by_words[page_id]

    findings = []
    for page_id, leaf in passages.leaves(scope.reader, sorted(by_words, key=promise)[-MOST_FOUND:]).items():
        places = wording.places(leaf)
        rated = [(passage, likeness(one)) for passage, one in _current(leaf, stored.get(page_id, []))]
        if not rated and any(places):
            rated = [(passage, unknown) for passage in leaf.passages()]
        own = [
            Finding(passage, near + _OWN_WORDS * _share(passage, places) + _PAGES_WORDS * by_words[page_id])
            for passage, near in rated
        ]
        findings += sorted(own, key=lambda one: one.score)[-1:]
    return _best_first(findings)


def least_score(scope: Scope) -> float:
    """Below it, the best passage is likely there by chance, which gives more the more pages there are."""
    return min(_BY_CHANCE + _BY_A_TENFOLD * math.log10(max(scope.pages, 1)), _NEVER_BY_CHANCE)


def similar(leaf: Leaf, scope: Scope) -> list[Finding] | None:
    """The passages nearest to the page as a whole, but for those of the pages beside it. None if it has no vectors."""
    if not vectors.model():
        raise Off
    own = vectors.of_page(leaf.page.id)
    if not own or any(Passage(leaf, first, last).digest != one for one, (first, last, _) in own.items()):
        return None
    mean = np.mean([vector for *_, vector in own.values()], axis=0)
    stored = _by_page(scope.nearest(mean / np.linalg.norm(mean), _NEAREST + len(own)))
    [allowed] = scope.ask(ANY_PAGE, [{"query": scope.among(stored), "size": len(stored), "sort": "page"}])
    page_ids = sorted((hit["sort"][0] for hit in allowed["hits"]["hits"]), key=lambda one: stored[one][0].cosine)
    return _best_first(
        Finding(passage, one.cosine)
        for other in passages.leaves(scope.reader, page_ids[-MOST_FOUND:]).values()
        if other.page.source_id != leaf.page.source_id or abs(other.page.number - leaf.page.number) > 1
        for passage, one in _current(other, stored[other.page.id][:1])
    )


def _by_page(stored: list[Stored]) -> dict[int, list[Stored]]:
    by_page = defaultdict(list)
    for one in sorted(stored, key=lambda one: -one.cosine):
        by_page[one.page_id].append(one)
    return dict(by_page)


def _current(leaf: Leaf, stored: list[Stored]) -> list[tuple[Passage[Leaf], Stored]]:
    """None of them once the text has changed: a vector must not tell of what a mask now hides."""
    pairs = [(Passage(leaf, one.first, one.last), one) for one in stored]
    return pairs if all(passage.digest == one.digest for passage, one in pairs) else []


def _share(passage: Passage[Leaf], places: list[list[tuple[int, float]]]) -> float:
    return sum(max([weight for word, weight in own if passage.first <= word <= passage.last] or [0]) for own in places)


def _best_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (-one.score, one.passage.within.page.id))
