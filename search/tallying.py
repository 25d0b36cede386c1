"""Counts the pages that a search would find if one of its words had just one form."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from search import compiling, queueing, retrieval
from search.compiling import Clause
from search.gate import Gate
from search.query import All, Forms, Node, Phrase, Word, words_of
from search.retrieval import Filters
from search.searching import Search

MOST_FORMS = 400
_MOST_IN_PLACE = 80
_COUNTED_ALONE = 2000  # pages. A shared request tries each of its forms on every page that has any of them.

Pair = tuple[Word, str]


class Tally(NamedTuple):
    pages: dict[Pair, int]
    """Word by word, the commonest first. Forms on no page are left out."""
    is_partial: bool


class _Request(NamedTuple):
    forms: Forms
    counted: dict[Pair, Clause | None]
    """With None, the one pair is on all the pages that the forms find."""


def count(search: Search, offered: dict[Word, tuple[str, ...]], filters: Filters, gate: Gate) -> Tally:
    share, root = max(MOST_FORMS // max(len(offered), 1), 1), search.query.root
    offered = {word: forms[:share] for word, forms in offered.items() if forms}
    wide = search.with_forms(
        {word: tuple(dict.fromkeys(own + offered.get(word, ()))) for word, own in search.forms.items()}
    )

    def ask(requests: Iterable[_Request]) -> Tally:
        return _ask(wide, [one for one in requests if one.counted], filters, gate)

    with queueing.turn(is_heavy=wide.is_heavy):
        if len(search.forms) == 1 or all(_stands_alone(word, root) for word in offered):
            tally = ask(one for word, forms in offered.items() for one in _by_word(search, word, forms))
        else:  # The form may stand elsewhere on a page that matches.
            pairs = [(word, form) for word, forms in offered.items() for form in forms]
            first = ask([_Request(wide.forms, {pair: _anywhere(*pair) for pair in pairs})])
            second = ask([_Request(wide.forms, _in_place(search, set(pairs), first))])
            tally = second._replace(is_partial=first.is_partial or second.is_partial)
    order = list(offered)
    return tally._replace(pages=dict(sorted(tally.pages.items(), key=lambda one: order.index(one[0][0]))))


def _stands_alone(word: Word, root: Node) -> bool:
    """Whether any page that matches and has a form of the word would match by that form."""
    parts = root.parts if isinstance(root, All) else (root,)
    return [part for part in parts if word in words_of(part)] == [Phrase((word,))]


def _by_word(search: Search, word: Word, forms: tuple[str, ...]) -> Iterator[_Request]:
    is_only = len(search.forms) == 1
    common = [form for form in forms if is_only and search.pages.get(form, 0) >= _COUNTED_ALONE]
    for form in common:
        yield _Request({word: (form,)}, {(word, form): None})
    rest = tuple([form for form in forms if form not in common])
    yield _Request({**search.forms, word: rest}, {(word, form): _anywhere(word, form) for form in rest})


def _anywhere(word: Word, form: str) -> Clause:
    return {"term": {"text": word.tokens((form,))[0]}}


def _in_place(search: Search, tried: set[Pair], first: Tally) -> dict[Pair, Clause | None]:
    """Forms that were on none of the pages need not be looked up again for each of the others."""
    absent = tried - first.pages.keys()
    forms = {word: tuple([one for one in own if (word, one) not in absent]) for word, own in search.forms.items()}
    return {
        (word, form): {
            "bool": {"filter": [_anywhere(word, form), compiling.clause(search.query.root, {**forms, word: (form,)})]}
        }
        for word, form in list(first.pages)[:_MOST_IN_PLACE]
    }


def _ask(search: Search, requests: list[_Request], filters: Filters, gate: Gate) -> Tally:
    bodies = []
    for forms, counted in requests:
        clauses = list(filter(None, counted.values()))
        aggregations: Clause = {"forms": {"filters": {"filters": clauses}}} if clauses else {}
        bodies.append(retrieval.counting(search.query.root, forms, filters, gate, aggregations))
    answers, pages = retrieval.ask_each(search, bodies), dict[Pair, int]()
    for request, answer in zip(requests, answers, strict=True):
        if "aggregations" in answer:
            counts = [one["doc_count"] for one in answer["aggregations"]["forms"]["buckets"]]
        else:
            counts = [answer["hits"]["total"]["value"]]
        pages.update(zip(request.counted, counts, strict=True))
    found = sorted((one for one in pages.items() if one[1]), key=lambda one: -one[1])
    return Tally(dict(found), any(map(retrieval.is_partial, answers)))
