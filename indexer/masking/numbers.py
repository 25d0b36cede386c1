"""Finds identity numbers in a page's text, and says which characters to hide."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.masking import candidates, checks, labels, remnants
from indexer.masking.candidates import DIGIT, Form
from indexer.masking.labels import Cue, Label
from indexer.masking.layout import Layout
from indexer.masking.passages import NEW_LINE, Passages
from indexer.masking.weighing import Weight, weigh
from search.transcript import Transcript

# Five digits together, some perhaps misread; or four soon after the end of a label such as "CPR" or "personnr.".
_WORTH_READING = re.compile(
    rf"[0-9](?:(?:{DIGIT}|\W{{1,3}}[0-9]){{4}}|(?<={DIGIT}.){DIGIT}{{3}}|(?<={DIGIT}{{2}}.){DIGIT}{{2}}|\d?\w\d\d\w"
    r"|(?:(?<=[rR]\W\W.)|(?<=(?:PR|pr|nr) .)|(?<=(?:mer|nus|etu)\W.)|(?<=(?:nus|etu)\W\W.))\w{3})"
)
_HOLDING = re.compile(r"(?:\bbr?\W{0,2}nr|bruksnr|bruksnummer)\W{0,3}\d{1,4}\W{0,3}$", re.IGNORECASE)
_MOST_HEADINGS = 40
_MANY_FAILING = 3


class Piece(NamedTuple):
    """Characters to hide, in `transcript.words()[word]`."""

    word: int
    start: int
    end: int


class Found(NamedTuple):
    kind: str
    pieces: tuple[Piece, ...]
    """The secret part only: the birth date stays readable."""
    is_labelled: bool
    is_sure: bool


class _Weighed(NamedTuple):
    weight: Weight
    passes: bool
    found: Found
    date_word: int = -1


def find(transcript: Transcript) -> list[Found]:
    """In reading order, and no character twice. The page's date plays no part."""
    readings = [*transcript.lines, *[span.value for span in transcript.details.alternatives]]
    if not _WORTH_READING.search(" ".join(readings)):
        return []
    layout = Layout(transcript)
    passages = Passages(transcript, layout)
    page_labels = labels.find(passages.text)
    headings = [label for label in page_labels if _is_heading(passages, label)]
    columns = _columns(passages, layout, headings)
    inline = {label.value: label for label in page_labels if _leads_to_value(passages.text, label)}
    weighed = _best([*_dated(passages, inline, columns), *_undated(passages, inline, columns)])
    return sorted(_believed(weighed, page_labels, headings), key=lambda found: found.pieces)


def _is_heading(passages: Passages, label: Label) -> bool:
    if passages.token_at(label.start) >= len(passages.words) or label.end - label.start < 2:
        return False
    is_last_in_line = any(gap in passages.text[label.end : label.value] for gap in "\n\t\0")
    return is_last_in_line or not re.match(r"\w?[0-9]|█", passages.text[label.value : label.value + 2])


def _leads_to_value(text: str, label: Label) -> bool:
    """A heading such as "Beløp" at the end of its line says nothing of the first number in the next."""
    return label.cue in (Cue.IDENTITY, Cue.BIRTH) or not {NEW_LINE, "\t"} & set(text[label.end : label.value])


def _columns(passages: Passages, layout: Layout, headings: list[Label]) -> dict[int, Cue]:
    """What the heading above each word says of it. Of two headings, that of an identity number counts."""
    columns: dict[int, Cue] = {}
    for label in reversed(sorted(headings, key=lambda label: label.cue.value)[:_MOST_HEADINGS]):
        first, last = passages.word_at(label.start), passages.word_at(label.end - 1)
        columns |= dict.fromkeys(layout.column_under(first, last, passages.words), label.cue)
    return columns


def _dated(passages: Passages, inline: dict[int, Label], columns: dict[int, Cue]) -> Iterator[_Weighed]:
    for one in candidates.find(passages.text):
        date_word = passages.word_at(one.start)
        before_date = inline[one.start].cue if one.start in inline else columns.get(date_word)
        over_secret = columns.get(passages.word_at(one.secret[0]))
        if weight := weigh(passages.text, one, before_date, over_secret):
            is_labelled = Cue.IDENTITY in (before_date, over_secret)
            pieces = _pieces(passages, *one.secret)
            found = Found(one.kind or checks.UNKNOWN, pieces, is_labelled, is_labelled or one.passes)
            yield _Weighed(weight, one.passes, found, date_word if one.gap and one.form is Form.COMPACT else -1)


def _undated(passages: Passages, inline: dict[int, Label], columns: dict[int, Cue]) -> Iterator[_Weighed]:
    text = passages.text
    starts = [
        start
        for start, label in inline.items()
        # After "bnr. 3", "fnr. 1234" is the number of a leased plot.
        if label.cue is Cue.IDENTITY
        and not (_HOLDING.search(text[max(label.start - 24, 0) : label.start]) and text[start + 4 : start + 5] < "0")
    ]
    starts += [
        start
        for word, cue in columns.items()
        if cue is Cue.IDENTITY and (start := _first_sign(passages, word)) not in inline
        if not (columns.get(word - 1) is cue and passages.tokens[word].gap == " " and len(passages.words[word]) < 4)
    ]
    for start in starts:
        if secret := remnants.secret_at(text, start):
            yield _Weighed(Weight.DOUBTFUL, False, Found(checks.UNKNOWN, _pieces(passages, *secret), True, True))


def _first_sign(passages: Passages, word: int) -> int:
    text = passages.words[word]
    return passages.starts[word] + len(text) - len(text.lstrip("|[(‘'\"_-—."))


def _pieces(passages: Passages, start: int, end: int) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    for at in range(passages.token_at(start), passages.token_at(end - 1) + 1):
        token, offset = passages.tokens[at], passages.starts[at]
        if token.replaces:
            words = range(token.word, token.word + token.replaces)
            pieces += [Piece(word, 0, len(passages.words[word])) for word in words]
        else:
            pieces.append(Piece(token.word, max(start - offset, 0), min(end - offset, len(token.text))))
    return tuple(pieces)


def _best(weighed: list[_Weighed]) -> list[_Weighed]:
    """Of those that claim the same characters, the weightiest."""

    def rank(one: _Weighed) -> tuple[Weight, bool, bool, int]:
        size = sum(end - start for _, start, end in one.found.pieces)
        return one.weight, one.found.is_labelled, size == 5, size

    taken: set[tuple[int, int]] = set()
    best = []
    for one in sorted(weighed, key=rank, reverse=True):
        characters = {(word, at) for word, start, end in one.found.pieces for at in range(start, end)}
        if taken.isdisjoint(characters):
            best.append(one)
            taken |= characters | {(one.date_word, 0)}
    return best


def _believed(weighed: list[_Weighed], page_labels: list[Label], headings: list[Label]) -> Iterator[Found]:
    """Doubtful numbers are judged together: among amounts beside dates, only the odd one passes its check."""
    doubtful = [one for one in weighed if one.weight is Weight.DOUBTFUL and not one.found.is_labelled]
    passing = sum(one.passes for one in doubtful)
    failing = len(doubtful) - passing
    known = sum(one.weight is Weight.CERTAIN or one.found.is_labelled for one in weighed)
    has_numbers = (known or passing > 1) and 2 * (known + passing) >= failing
    has_label = any(label.cue is Cue.IDENTITY for label in page_labels)
    lists_amounts = failing >= _MANY_FAILING or any(label.cue is Cue.AMOUNT for label in headings)
    for one in weighed:
        if (
            one.weight >= Weight.LIKELY
            or one.found.is_labelled
            or has_numbers
            or (
                one.weight is Weight.DOUBTFUL
                and (has_label or not lists_amounts or (one.passes and 4 * passing > failing))
            )
        ):
            yield one.found
