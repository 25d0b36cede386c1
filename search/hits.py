"""Finds where on a page a search matches, by position in the page's stored tokens."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import assert_never

import msgspec

from search.postings import PARTS, Occurrence, Postings, Sought, occurrences, positions
from search.query import All, Condition, Forms, HasTable, Near, Node, OneOf, Phrase, share_forms
from search.searching import Search

_Span = tuple[int, int]
_Marker = Callable[[Postings], list[_Span] | None]
"""Gives what to mark; None if the page does not match."""


class Match(msgspec.Struct, frozen=True, order=True, gc=False):
    """From one part of a word to a part of the same or a later word."""

    first_word: int
    first_part: int
    last_word: int
    last_part: int
    number: int
    """Among the page's matches in reading order, from 1."""


class Finder:
    """A search, made ready to be run on page after page."""

    def __init__(self, search: Search) -> None:
        root, forms = search.query.root, search.forms
        self.sought = Sought({token for word, own in forms.items() for token in word.tokens(own)})
        self._marked = _marker(root, forms)
        # Sorting is stable, so the last of these counts most.
        better = (root, search.sure), (search.query.close, search.sure), (root, search.as_typed)
        self._better = [_marker(node, own) for node, own in better if node and (node is not root or own != forms)]

    def find(self, tokens: bytes, limit: int | None = None) -> tuple[int, list[Match]]:
        """How many matches a page has; and all of them in reading order, or up to a limit, the best first."""
        page = self.sought.on(tokens)
        spans = self._marked(page) or []
        if len(spans) > 1:
            spans = _outermost(spans)
        chosen = list(enumerate(spans, 1))
        if limit and len(spans) > 1 and len(page) > 1:
            for marker in self._better:
                if better := marker(page):
                    chosen.sort(key=partial(_lies_outside, _outermost(better)))
        return len(spans), [
            Match(start // PARTS, start % PARTS, end // PARTS, end % PARTS, n) for n, (start, end) in chosen[:limit]
        ]


def _lies_outside(better: list[_Span], numbered: tuple[int, _Span]) -> bool:
    start = numbered[1][0]
    at = bisect_left(better, (start + 1,))
    return not at or better[at - 1][1] < start


def _marker(node: Node, forms: Forms) -> _Marker:
    match node:
        case Phrase(words) | Near(words):
            tokens = [frozenset(word.tokens(forms[word])) for word in words]
            if isinstance(node, Near):
                distance, are_apart = node.distance, share_forms(node, forms)
                return lambda page: (
                    list(_near([sorted(occurrences(page, own)) for own in tokens], distance, are_apart=are_apart))
                    or None
                )
            return partial(_phrase, tokens) if len(tokens) > 1 else partial(_word, tokens[0])
        case All(parts) | OneOf(parts):
            return partial(_enough, [_marker(part, forms) for part in parts], len(parts) if type(node) is All else 1)
        case Condition(part, holds):
            inner = _marker(part, forms)
            return lambda page: [] if holds == (inner(page) is not None) else None
        case HasTable():
            return lambda page: []  # The index has seen to that, and it marks nothing.
    assert_never(node)


def _enough(markers: list[_Marker], least: int, page: Postings) -> list[_Span] | None:
    found = [spans for marker in markers if (spans := marker(page)) is not None]
    return [span for spans in found for span in spans] if len(found) >= least else None


def _word(forms: frozenset[str], page: Postings) -> list[_Span] | None:
    return [(start, end) for _, start, end in occurrences(page, forms)] or None


def _phrase(words: list[frozenset[str]], page: Postings) -> list[_Span] | None:
    # Most phrases have a word such as "og", whose hundred places are not worth unpacking.
    firsts = positions(page, words[0], 0)
    for last in range(1, len(words)):
        firsts &= positions(page, words[last], last)
    if not firsts:
        return None
    ends = {position: end for position, _, end in occurrences(page, words[last], {first + last for first in firsts})}
    return [(start, ends[position + last]) for position, start, _ in occurrences(page, words[0], firsts)] or None


def _near(places: list[list[Occurrence]], distance: int, *, are_apart: bool) -> Iterator[_Span]:
    """From each word's each place, the shortest run that holds the others after it. Runs do not overlap."""
    runs = []
    for first, *others in permutations(places):
        for start in first:
            run = [start]
            for own in others:
                if (at := bisect_left(own, (run[-1][0] + are_apart,))) < len(own):
                    run.append(own[at])
            if len(run) == len(places) and run[-1][0] - start[0] - len(others) <= distance:
                runs.append((max(end for *_, end in run), -min(begin for _, begin, _ in run)))
    reach = -1
    for end, negated_start in sorted(runs):
        if -negated_start > reach:
            yield -negated_start, (reach := end)


def _outermost(spans: list[_Span]) -> list[_Span]:
    """Sorts matches, and drops each that lies inside another."""
    kept, reach = [], -1
    for start, end in dict(sorted(spans)).items():
        if end > reach:
            kept.append((start, reach := end))
    return kept
