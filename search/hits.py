"""Finds where on a page a search matches, by position in the page's stored tokens."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple, assert_never

from search.postings import PARTS, Occurrence, Postings
from search.query import All, Condition, Forms, HasTable, Near, Node, OneOf, Phrase, share_forms
from search.searching import Search

_Span = tuple[int, int]


class Match(NamedTuple):
    """From one part of a word to a part of the same or a later word."""

    first_word: int
    first_part: int
    last_word: int
    last_part: int
    number: int
    """Among the page's matches in reading order, from 1."""


class Matches(NamedTuple):
    total: int
    first: list[Match]


def find(search: Search, tokens: bytes, limit: int | None = None) -> Matches:
    """All of a page's matches in reading order; or up to a limit, the best first."""
    page, root = Postings(tokens), search.query.root
    spans = _outermost(_spans(root, search.forms, page) or [])
    chosen = list(enumerate(spans, 1))
    # Sorting is stable, so the last of these counts most.
    for node, forms in ((root, search.sure), (search.query.close, search.sure), (root, search.as_typed)):
        if node and limit and len(spans) > 1 and (node is not root or forms != search.forms):
            chosen.sort(key=partial(_lies_outside, _outermost(_spans(node, forms, page) or [])))
    return Matches(
        len(spans), [Match(*divmod(start, PARTS), *divmod(end, PARTS), n) for n, (start, end) in chosen[:limit]]
    )


def _lies_outside(better: list[_Span], numbered: tuple[int, _Span]) -> bool:
    start = numbered[1][0]
    at = bisect_left(better, (start + 1,))
    return not at or better[at - 1][1] < start


def _spans(node: Node, forms: Forms, page: Postings) -> list[_Span] | None:
    """What to mark; None if the page does not match."""
    match node:
        case Phrase(words):
            return _phrase([word.tokens(forms[word]) for word in words], page) or None
        case Near(words, distance):
            places = [sorted(page.of(word.tokens(forms[word]))) for word in words]
            return list(_near(places, distance, are_apart=share_forms(node, forms))) or None
        case All(parts) | OneOf(parts):
            found = [spans for part in parts if (spans := _spans(part, forms, page)) is not None]
            is_met = len(found) == len(parts) if isinstance(node, All) else found
            return [span for spans in found for span in spans] if is_met else None
        case Condition(part, holds):
            return [] if holds == (_spans(part, forms, page) is not None) else None
        case HasTable():
            return []  # The index has seen to that, and it marks nothing.
    assert_never(node)


def _phrase(positions: list[tuple[str, ...]], page: Postings) -> list[_Span]:
    if len(positions) == 1:
        return [(start, end) for _, start, end in page.of(positions[0])]
    # Most phrases have a word such as "og", whose hundred places are not worth unpacking.
    firsts = set.intersection(*(page.positions(forms, less=number) for number, forms in enumerate(positions)))
    if not firsts:
        return []
    last = len(positions) - 1
    ends = {position: end for position, _, end in page.of(positions[-1], at={first + last for first in firsts})}
    return [(start, ends[position + last]) for position, start, _ in page.of(positions[0], at=firsts)]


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
