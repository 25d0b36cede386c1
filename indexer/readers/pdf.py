"""Reads the text layer of a PDF's page."""

import math
from collections.abc import Iterator
from itertools import groupby, starmap
from pathlib import Path
from typing import Any, NamedTuple

from pypdfium2 import PdfPosConv, raw

from iiif import leaves
from indexer.limits import MOST_CHARACTERS, Refusal
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line, Reading, around

OWN_LINE = "pdf-"
"""How the ids of its lines begin."""
_FEWEST_WORDS, _LEAST_SHARE = 30, 0.05  # Less, on top of a scan, is a stamp or a footer.
_BREAKS = "\x02\ufffe\xad"  # What stands for the hyphen at the end of a line.
_COVERED, _DARK, _FAINTEST = 0.9, 70, 12
_SHORTEST_COVER = 3  # letters. A single one may be all stem, or too small to be seen.


class _Letter(NamedTuple):
    text: str
    left: int
    top: int
    right: int
    bottom: int


_Word = list[_Letter]


class Layer(NamedTuple):
    reading: Reading
    is_whole: bool
    """If not, the page also has pictures, which may show words."""


def read(leaf: Path) -> Layer | None:
    """Nothing, if the page has no text of its own worth trusting."""
    if not (leaves.is_leaf(leaf) and leaves.is_pdf(leaf.parent)):
        return None
    with leaves.pdf_page(leaf) as page, leaves.text_of(page, int(leaf.name)) as text:
        size = leaves.size_of(page)
        if text.count_chars() > MOST_CHARACTERS:
            raise Refusal(f"it has more than {MOST_CHARACTERS:,} characters on one page, which is the limit")
        lines = list(_lines(text, PdfPosConv(page, (0, 0, *size, 0))))
        words = [word for line in lines for word in line]
        if sum(letter.text.isalnum() for word in words for letter in word) <= sum(map(len, words)) / 3:
            return None  # Its font does not say which letters it draws.
        is_hidden, pictured = _has_hidden_text(page), leaves.pictured(page)
        if not is_hidden and _is_a_stamp(words, size, pictured):
            return None
        shown = leaves.rendered(page, leaves.scale_of(page) / 2, is_grey=True)
    kept = ([part for word in line for part in _uncovered(word, shown, is_hidden=is_hidden)] for line in lines)
    return Layer(assemble(Draft(list(starmap(_drafted, enumerate(kept, 1))), size)), is_hidden or not pictured)


def _lines(text: Any, to_canvas: Any) -> Iterator[list[_Word]]:
    line: list[_Word] = []
    is_in_word = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        char = chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
        if not char.isspace():
            left, bottom, right, top = text.get_charbox(index, loose=True)
            (x0, y0), (x1, y1) = to_canvas.to_bitmap(left, top), to_canvas.to_bitmap(right, bottom)
            written = "-" if char in _BREAKS else char if char.isprintable() else "\ufffd"
            if not is_in_word:
                line.append([])
            line[-1].append(_Letter(written, min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)))
        is_in_word = not char.isspace()
        if char in "\n\x02\ufffe" and line:
            yield line
            line, is_in_word = [], False
    if line:
        yield line


def _drafted(number: int, words: list[_Word]) -> Line:
    boxes = [around([side for letter in word for side in letter[1:]]) or () for word in words]
    return Line(["".join(letter.text for letter in word) for word in words], boxes, None, 0, f"{OWN_LINE}{number}")


def _has_hidden_text(page: Any) -> bool:
    parts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return any(raw.FPDFTextObj_GetTextRenderMode(part) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for part in parts)


def _is_a_stamp(words: list[_Word], size: tuple[int, int], pictured: float) -> bool:
    written = sum((one.right - one.left) * (one.bottom - one.top) for word in words for one in word) / math.prod(size)
    return (len(words) < _FEWEST_WORDS and pictured >= 1 / 4) or (written < _LEAST_SHARE and pictured >= 1 / 2)


def _uncovered(word: _Word, shown: Any, *, is_hidden: bool) -> list[_Word]:
    """What is cropped away, or lies under a box, was not meant to be read. A box may cover part of a word."""
    if not _shows(word, shown, is_hidden=is_hidden):
        return []
    parts: list[_Word] = [[]]
    for shows, own in groupby(word, lambda letter: _shows([letter], shown, is_hidden=is_hidden)):
        run = list(own)
        if shows or sum(letter.text.isalnum() for letter in run) < _SHORTEST_COVER:
            parts[-1] += run
        else:
            parts.append([])
    return list(filter(None, parts))


def _shows(letters: _Word, shown: Any, *, is_hidden: bool) -> bool:
    """Hidden text may lie beside its ink, so bare paper does not tell that it is covered."""
    _, lefts, tops, rights, bottoms = zip(*letters, strict=True)
    left, top, right, bottom = min(lefts) / 2, min(tops) / 2, max(rights) / 2, max(bottoms) / 2
    margin = min(right - left, bottom - top) / 5
    rows, columns = (  # A box is often drawn tighter than the font's own.
        slice(max(int(a + margin), 0), max(int(b - margin) + 1, 0)) for a, b in ((top, bottom), (left, right))
    )
    area = shown[rows, columns]
    if not area.size or (area < _DARK).mean() >= _COVERED:
        return False
    return bool(is_hidden or area.max() - area.min() >= _FAINTEST)
