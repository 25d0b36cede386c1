"""Finds which way up a page is, and which model reads it best, by trying them on a few of its lines."""

from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from indexer.describing import language as languages
from indexer.ocr import cleaning, tesseract
from indexer.ocr.cleaning import LETTER, Cleaned, Grey
from indexer.ocr.tesseract import FRAKTUR

_MODELS = {
    **{"no": "nor", "nb": "nor", "nn": "nor", "da": "dan", "sv": "swe", "fi": "fin", "is": "isl", "fo": "fao"},
    **{"de": "deu", "nl": "nld", "en": "eng", "fr": "fra", "la": "lat", "it": "ita", "es": "spa", "pl": "pol"},
    **{"et": "est", "ru": "rus"},
}
_FIRST_GUESS = "dan"
_SAMPLE_LETTERS, _WIDEST = 320, 60 * LETTER
_SURE = 70
_LEGIBLE, _CLEAR = 12, 0.6  # So many sure letters, and such a share of them.
_PLAIN = 0.88  # The roman models read much of Fraktur, but not so much.


class Trial(NamedTuple):
    turn: int
    model: str
    text: str = ""
    sure: int = 0
    """How many letters are in words that Tesseract is sure of."""

    @property
    def is_legible(self) -> bool:
        return self.sure >= _LEGIBLE

    @property
    def is_clear(self) -> bool:
        return self.sure >= 2 * _LEGIBLE and self.share >= _CLEAR

    @property
    def share(self) -> float:
        return self.sure / (sum(map(str.isalpha, self.text)) or 1)


def upright(page: Cleaned, language: str = "", script: str = "") -> tuple[Cleaned, Trial]:
    """A page that cannot be read any way up is left as it was scanned."""
    roman = _MODELS.get(language, _FIRST_GUESS)
    models = {"roman": [roman], "fraktur": [FRAKTUR]}.get(script, [roman, FRAKTUR])
    as_scanned = -page.turn % 360
    best = Trial(as_scanned, models[0])
    for axis in (0, 90) * (not page.is_blank):
        sample = _sample(page.turned(axis).ink)
        for model, turn in ((model, axis + flip) for model in models for flip in (0, 180)):
            trial = _tried(sample, turn, model)
            # Each later guess is less likely beforehand.
            if trial.sure > best.sure * (1.1 if turn == best.turn else 1.3):
                best = trial
            if best.is_clear:
                break
        if best.sure >= 2 * _LEGIBLE:
            break
    if not best.is_legible:
        best = best._replace(turn=as_scanned)
    return page.turned(best.turn), best


def best_model(page: Cleaned, trial: Trial, language: str, script: str) -> str:
    """Of an upright page. The model for Fraktur is German, so the language's own reads along with it."""
    tried = cache(partial(_tried, _sample(page.ink), 0))
    roman = _MODELS.get(language or languages.detect(trial.text), _FIRST_GUESS)
    if trial.model == FRAKTUR:
        return f"{FRAKTUR}+{roman}"
    if roman != trial.model and tried(roman).sure >= trial.sure:
        trial = tried(roman)
    is_fraktur = not script and trial.is_legible and trial.share < _PLAIN and tried(FRAKTUR).sure > _PLAIN * trial.sure
    return f"{FRAKTUR}+{trial.model}" if is_fraktur else trial.model


def _tried(sample: Grey, turn: int, model: str) -> Trial:
    lines = tesseract.read(sample[::-1, ::-1] if turn >= 180 else sample, model, is_one_block=True)
    words = [word for line in lines for word in line.words]
    sizes = (sum(map(str.isalpha, word.text)) for word in words if word.confidence >= _SURE)
    return Trial(turn, model, " ".join(word.text for word in words), sum(size for size in sizes if size > 2))


def _sample(ink: Grey) -> Grey:
    """The longest runs of writing, one below the other."""
    ink = cleaning.without_rules(ink)
    runs = cleaning.grown((ink > 128).astype(np.uint8), 1, LETTER * 3 // 2)
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(runs)
    # Lines that touch make one tall run, which is taken only for want of others.
    order = sorted(range(1, len(boxes)), key=lambda n: -boxes[n, 2] * (1 if 0.7 < boxes[n, 3] / LETTER < 3 else 0.1))
    strips, left = [np.zeros((LETTER, _WIDEST + 2 * LETTER), np.uint8)], _SAMPLE_LETTERS * LETTER
    for number in order[:20]:
        x, y, width, height, _ = np.minimum(boxes[number], [2**30, 2**30, _WIDEST, 6 * LETTER, 0])
        area = np.s_[max(y - LETTER // 3, 0) : y + height + 2, x : x + width]
        own = cleaning.grown((numbers[area] == number).astype(np.uint8), LETTER // 2, 3)
        strips.append(np.pad(ink[area] * own, ((0, LETTER), (LETTER, _WIDEST + LETTER - width))))
        if (left := left - width * max(height // (2 * LETTER), 1)) < 0:
            break
    return np.vstack(strips)
