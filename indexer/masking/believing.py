"""Decides between claims to be an identity number, by looking at all of a page's together."""

from typing import NamedTuple

from indexer.masking.context import Context
from indexer.masking.passages import Piece
from indexer.masking.weighing import Weight

_MANY_FAILING = 3


class Claim(NamedTuple):
    kind: str
    secret: tuple[Piece, ...]
    weight: Weight
    is_labelled: bool
    passes: bool = False
    date: tuple[Piece, ...] = ()
    is_dated: bool = False
    """Its date is written in parts."""
    is_spaced: bool = False
    """Only space or a rule stands between its parts, as between two columns."""


def believed(claims: list[Claim], context: Context) -> list[Claim]:
    """Among amounts beside dates only the odd one passes its check, and among identity numbers most do."""
    if not (claims := _weightiest(claims)):
        return []
    known = sum(one.weight is Weight.CERTAIN or one.is_labelled for one in claims)
    if known < 2 and not context.names_numbers:
        claims = _without_figures(claims, context)
    doubtful = [one for one in claims if one.weight is Weight.DOUBTFUL and not one.is_labelled]
    passing = sum(one.passes for one in doubtful)
    failing = sum(one.is_spaced and not one.passes for one in doubtful)
    has_numbers = (known > 0 or passing > 1) and 2 * (known + passing) >= failing
    has_few_faint = sum(one.weight is Weight.FAINT for one in claims) <= 2 * (known + passing)
    is_unsuspected = context.names_numbers or not (failing >= _MANY_FAILING or context.lists_amounts)
    # Where the page's own numbers pass, a column of dates and digits that never do is the journal's numbering.
    has_certain = context.has_masks or any(one.weight is Weight.CERTAIN for one in claims)
    is_journal = failing >= _MANY_FAILING and not passing and has_certain

    def is_believed(one: Claim) -> bool:
        if one.weight >= Weight.LIKELY or one.is_labelled:
            return True
        if is_journal and one.is_dated and one.is_spaced and not one.passes:
            return False
        if one.weight is Weight.FAINT:
            return has_numbers and has_few_faint
        return has_numbers or is_unsuspected or (one.passes and (known > 0 or 4 * passing > failing))

    return list(filter(is_believed, claims))


def _weightiest(claims: list[Claim]) -> list[Claim]:
    """No character belongs to two numbers."""

    def rank(one: Claim) -> tuple[Weight, bool, bool, bool, int]:
        size = len(_characters(one.secret))
        return one.weight, one.passes and size >= 5, one.is_labelled, size == 5, size

    taken, best = set[tuple[int, int]](), []
    for one in sorted(claims, key=rank, reverse=True):
        secret, date = _characters(one.secret), _characters(one.date)
        if taken.isdisjoint(secret | date):
            best.append(one)
            taken |= secret | date if len(date) > 5 else secret  # Five digits may be secret themselves.
    return best


def _without_figures(claims: list[Claim], context: Context) -> list[Claim]:
    """A page of statistics or a ledger is bound to have some neighbours that look like a number."""
    side_by_side = [one for one in claims if one.is_spaced and one.weight < Weight.CERTAIN]
    compact = [one for one in side_by_side if not one.is_dated and one.weight is Weight.LIKELY]
    if context.figures > 8 * len(compact) and context.is_mostly_figures:
        return [one for one in claims if one.weight >= Weight.LIKELY + one.is_spaced]
    if context.amounts_after_six_digits > max(len(compact), 2):
        return [one for one in claims if one.passes or one.is_dated or not one.is_spaced]
    return claims


def _characters(pieces: tuple[Piece, ...]) -> set[tuple[int, int]]:
    return {(word, at) for word, start, end in pieces for at in range(start, end)}
