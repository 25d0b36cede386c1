"""Runs Tesseract on cleaned ink."""

import os
import subprocess
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import cv2
from django.conf import settings
from django.utils.module_loading import import_string

from indexer.ocr.cleaning import Grey
from search.transcript import Box

FRAKTUR = "frk"
_ONE_BLOCK, _ANY_LAYOUT = "6", "3"


@dataclass
class Word:
    text: str
    box: Box
    confidence: float


class Line(NamedTuple):
    words: list[Word]
    block: int


def folder() -> Path:
    """Of the program and its models, fetched if need be."""
    return Path(import_string(settings.TESSERACT)())


def read(ink: Grey, model: str, *, is_one_block: bool = False) -> list[Line]:
    command = [str(folder() / "bin" / "tesseract"), "-", "-", "--tessdata-dir", str(folder() / "share" / "tessdata")]
    command += ["-l", model, "--dpi", "250", "--psm", _ONE_BLOCK if is_one_block else _ANY_LAYOUT]
    done = subprocess.run(
        [*command, "-c", "tessedit_do_invert=0", "tsv"],
        input=cv2.imencode(".pgm", 255 - ink)[1].tobytes(),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Pages are read side by side, which is faster.
        timeout=settings.PAGE_SECONDS,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(f"Tesseract failed: {done.stderr.decode(errors='replace')[-300:]}")
    rows = (row.split("\t") for row in done.stdout.decode().split("\n")[1:])
    words = [row for row in rows if row[0] == "5" and row[11].strip()]
    return [
        Line([_word(row) for row in own], int(block) * 1000 + int(paragraph))
        for (block, paragraph, _), own in groupby(words, lambda row: row[2:5])
    ]


def confidence(lines: list[Line]) -> float:
    """The mean over its letters and digits, from 0 to 100."""
    weighed = [(sum(map(str.isalnum, word.text)), word.confidence) for line in lines for word in line.words]
    return sum(size * own for size, own in weighed) / (sum(size for size, _ in weighed) or 1)


def _word(row: list[str]) -> Word:
    x, y, width, height = map(int, row[6:10])
    return Word(row[11].strip(), (x, y, width, height), float(row[10]))
