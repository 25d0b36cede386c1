"""Finds identity numbers in a page's text, and says which characters to hide."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.masking import candidates, checks, remnants
from indexer.masking.believing import Claim, believed
from indexer.masking.candidates import DIGIT, Form
from indexer.masking.context import Context
from indexer.masking.labels import Cue
from indexer.masking.layout import Layout
from indexer.masking.passages import Passages, Piece
from indexer.masking.weighing import Weight, weigh
from search.transcript import Transcript

__all__ = ["Found", "Piece", "find"]

# Five digits together, some perhaps misread; or four soon after the end of a label such as "CPR" or "personnr.".
_WORTH_READING = re.compile(
    rf"[0-9](?:(?:{DIGIT}|\W{{1,3}}[0-9]){{4}}|(?<={DIGIT}.){DIGIT}{{3}}|(?<={DIGIT}{{2}}.){DIGIT}{{2}}|\d?\w\d\d\w"
    r"|(?:(?<=[rR]\W\W.)|(?<=(?:PR|pr|nr) .)|(?<=(?:mer|nus|etu)\W.)|(?<=(?:nus|etu)\W\W.))\w{3})"
)
_MOST_ROUNDS = 3


class Found(NamedTuple):
    kind: str
    pieces: tuple[Piece, ...]
    """The secret part only: the birth date stays readable."""
    is_labelled: bool
    is_sure: bool


def find(transcript: Transcript) -> list[Found]:
    """In reading order, and no character twice. The page's date plays no part."""
    readings = [*transcript.lines, *[span.value for span in transcript.details.alternatives]]
    if not _WORTH_READING.search(" ".join(readings)):
        return []
    found: list[Found] = []
    # Hiding one number can free its neighbour from a wrong pairing, and what is hidden must give nothing more.
    for _ in range(_MOST_ROUNDS):
        if not (more := _one_round(transcript)):
            break
        found += more
        transcript = transcript.blanked(piece for one in more for piece in one.pieces)
    return sorted(found, key=lambda one: one.pieces)


def _one_round(transcript: Transcript) -> list[Found]:
    layout = Layout(transcript)
    passages = Passages(transcript, layout)
    context = Context(passages, layout)
    claims = believed([*_with_dates(passages, context), *_without_dates(passages, context)], context)
    return [Found(one.kind, one.secret, one.is_labelled, one.is_labelled or one.passes) for one in claims]


def _with_dates(passages: Passages, context: Context) -> Iterator[Claim]:
    for one in candidates.find(passages.text):
        start, end = one.secret
        before_date, over_secret = context.before(one.start) or context.above(one.start), context.above(start)
        if passages.is_news(one.start, end) and (weight := weigh(passages.text, one, before_date, over_secret)):
            secret, date = passages.pieces(start, end), passages.pieces(one.start, start - len(one.gap))
            yield Claim(
                one.kind or checks.UNKNOWN,
                secret,
                weight,
                is_labelled=Cue.IDENTITY in (before_date, over_secret),
                passes=one.passes,
                date=() if date[0] in secret else date,  # Another reading may hold both.
                is_dated=one.form is Form.DATED,
                is_spaced=before_date is not Cue.BIRTH and bool(one.gap) and not one.gap.strip(" \t\n|."),
            )


def _without_dates(passages: Passages, context: Context) -> Iterator[Claim]:
    for start, end, cue in remnants.find(passages, context):
        if passages.is_news(start, end):
            weight = Weight.LIKELY if cue is Cue.BIRTH else Weight.DOUBTFUL
            yield Claim(checks.UNKNOWN, passages.pieces(start, end), weight, is_labelled=cue is Cue.IDENTITY)
