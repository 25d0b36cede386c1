"""Reads print and typescript with Tesseract."""

from typing import NamedTuple

import numpy as np

from indexer.ocr import cleaning, mending, tesseract, trying
from indexer.ocr.cleaning import Grey, Matrix
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line, Reading, Rectangle, around
from search.transcript import Box


class Read(NamedTuple):
    reading: Reading
    engine: str
    turn: int | None = None
    confidence: float | None = None
    """None for a blank page."""


def read(scan: Grey, language: str = "", script: str = "") -> Read:
    """The boxes are in the scan's own pixels, however it had to be turned."""
    page, trial = trying.upright(cleaning.clean(scan), language, script)
    model = trying.best_model(page, trial, language, script)
    ink = cleaning.without_rules(page.ink)
    found = [] if page.is_blank else tesseract.read(ink, model)
    if not found and trial.sure:  # Its search for the layout gives up on a page with only a word or two.
        found = tesseract.read(ink, model, is_one_block=True)
    lines = [
        Line([word.text for word in words], [_on_scan(word.box, page.to_scan) for word in words], None, block)
        for words, block in mending.mended(found, model)
    ]
    confidence = None if page.is_blank else tesseract.confidence(found)
    return Read(assemble(Draft(lines, (scan.shape[1], scan.shape[0]))), model, page.turn, confidence)


def _on_scan(box: Box, to_scan: Matrix) -> Rectangle:
    x, y, width, height = box
    corners = to_scan[:2] @ np.array([[x, x + width, x, x + width], [y, y, y + height, y + height], [1, 1, 1, 1]])
    return around(corners.T.ravel().tolist()) or box
