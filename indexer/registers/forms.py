"""Reads a filled-in form into an entry. The words that it shares with the sample tell how it lies."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

import numpy as np
from django.db import transaction
from msgspec.structs import replace
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from indexer.locking import lock_sources
from indexer.registers import grids
from indexer.registers.dating import period_of
from indexer.registers.grids import Slot
from indexer.registers.rows import Carry, RowReader
from indexer.sorting.models import Look
from search import folding
from search.models import Page, RegisterRow, Text
from search.registers import entries, forms
from search.registers.entries import Entry
from search.registers.forms import Form
from search.transcript import MASK, Box, Transcript

Matrix = NDArray[np.float64]
_MOST_LANDMARKS, _FEWEST_LANDMARKS = 400, 3
_SLACK = 0.012  # of the sample's width
_LEADERS = "._…-—|"
# A printed label or a dotted line that has been read as one word with the answer. An initial keeps its one dot.
_RULING = re.compile(r"^(?:[^\W\d]{3,}:)?[._…|]*|(?:[._…|]{2,}|[_…|])$")
_QUARTER = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]])  # Clockwise, on a page measured from 0 to 1.


def build(page_ids: Iterable[int]) -> dict[int, str]:
    """The stage of work."""
    with transaction.atomic():
        lock_sources(*set(Page.objects.filter(id__in=page_ids).values_list("source", flat=True)))
        for page_id in page_ids:
            follow(page_id)
    return {}


def follow(page_id: int) -> None:
    """Call it with the source's row locked, whenever the page's served text has been written."""
    texts = Text.objects.filter(page=page_id, page__kind__form__isnull=False)
    if (text := texts.select_related("page__kind", "page__source").first()) and (kind := text.page.kind):
        RegisterRow.objects.filter(page=page_id, is_of_form=True).delete()
        if entry := read(forms.parse(kind.form), text.page, text.transcript):
            row = entries.as_row(entry, text.page)
            row.is_of_form = True
            row.save()


def read(form: Form, page: Page, transcript: Transcript) -> Entry | None:
    """None if it names nobody."""
    if not form.has_name:
        return None
    reader = RowReader([one.column for one in form.fields], period_of(page), Carry(), fills_dates=False)
    return reader.entry(filled_in(form, page, transcript))


def filled_in(form: Form, page: Page, transcript: Transcript) -> grids.Row:
    words, boxes = transcript.words(), _boxes(transcript)
    middles = np.array([(x + width / 2, y + height / 2, 1) for x, y, width, height in boxes.values()]).reshape(-1, 3)
    x, y, _ = _to_sample(form, page, transcript) @ middles.T
    row = {}
    for number, (left, top, width, height) in enumerate(one.box for one in form.fields):
        is_inside = (left <= x) & (x <= left + width) & (top <= y) & (y <= top + height)
        own = [word for word, is_in in zip(boxes, is_inside, strict=True) if is_in and words[word].strip(_LEADERS)]
        if own := list(takewhile(lambda word: not words[word].endswith(":"), reversed(own)))[::-1]:  # After its label.
            line, text = transcript.line_of(own[0]), " ".join(_RULING.sub("", words[word]) for word in own)
            place = transcript.details.line_ids[line], transcript.line_box(line), grids.around(map(boxes.get, own))
            row[number] = Slot(text, page.id, line, *place)
    return row


def on(page: Page, transcript: Transcript, form: Form | None) -> Form:
    """The form with this page for its sample, and its fields where they lie here."""
    new = Form(page.id, (page.width, page.height), _turn(page), _landmarks(transcript), [])
    if form and (form.sample_id, form.canvas) == (new.sample_id, new.canvas):
        new.fields = form.fields
    elif form:
        back = np.linalg.inv(_to_sample(form, page, transcript)).astype(np.float64)
        new.fields = [replace(one, box=_moved(one.box, back)) for one in form.fields]
    return new


def _to_sample(form: Form, page: Page, transcript: Transcript) -> Matrix:
    """With too few words in common, as where only the handwriting is read, the page is taken to be cropped alike."""
    import cv2

    there = {word: (x, y) for word, x, y in form.landmarks}
    pairs = np.array([((x, y), there[word]) for word, x, y in _landmarks(transcript) if word in there], np.float32)
    if len(pairs) >= _FEWEST_LANDMARKS:
        ours, theirs = pairs[:, 0].copy(), pairs[:, 1].copy()
        fit, agree = cv2.estimateAffinePartial2D(ours, theirs, ransacReprojThreshold=_SLACK * form.canvas[0])
        if fit is not None and agree.sum() >= _FEWEST_LANDMARKS and np.linalg.det(fit[:, :2]) > 1e-3:
            return np.vstack([fit, [0, 0, 1]])
    turn = np.linalg.matrix_power(_QUARTER, (_turn(page) - form.turn) % 360 // 90)
    return np.asarray(np.diag([*form.canvas, 1]) @ turn @ np.diag([1 / page.width, 1 / page.height, 1]), np.float64)


def _landmarks(transcript: Transcript) -> list[tuple[int, float, float]]:
    words = ["" if MASK in word else "".join(folding.cut(word)) for word in transcript.words()]
    counts = Counter(words)
    return [
        (xxh32_intdigest(words[word].encode()), x + width / 2, y + height / 2)
        for word, (x, y, width, height) in _boxes(transcript).items()
        if counts[words[word]] == 1 and len(words[word]) > 2 and words[word].isalpha()
    ][:_MOST_LANDMARKS]


def _boxes(transcript: Transcript) -> dict[int, Box]:
    return {word: box for word in range(transcript.word_count) if (box := transcript.box(word, word))}


def _turn(page: Page) -> int:
    return Look.objects.filter(page=page).values_list("turn", flat=True).first() or 0


def _moved(box: Box, by: Matrix) -> Box:
    """It keeps its size on a page that is a little askew."""
    x, y, width, height = box
    middle = by[:2] @ (x + width / 2, y + height / 2, 1)
    linear = np.abs(by[:2, :2])
    sides = (linear * (linear == linear.max(axis=1, keepdims=True))) @ (width, height)
    left, top, width, height = map(round, (*(middle - sides / 2).tolist(), *sides.tolist()))
    return left, top, width, height
