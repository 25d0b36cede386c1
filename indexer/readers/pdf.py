"""Reads the text layer of a PDF's page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pypdfium2 import PdfPosConv, raw

from iiif import leaves
from indexer.limits import MOST_CHARACTERS, Refusal
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line, Reading, around

_FEWEST_WORDS = 30  # Fewer, on top of a scan, are a stamp or a footer.
_BREAKS = "\x02\ufffe\xad"  # What stands for the hyphen at the end of a line.
_COVERED, _DARK = 0.9, 70

_Word = tuple[str, list[float]]


def read(leaf: Path) -> Reading | None:
    """Nothing, if the page has no text of its own worth trusting."""
    if not (leaves.is_leaf(leaf) and leaves.is_pdf(leaf.parent)):
        return None
    with leaves.pdf_page(leaf) as page:
        size, text = leaves.size_of(page), page.get_textpage()
        if text.count_chars() > MOST_CHARACTERS:
            raise Refusal(f"it has more than {MOST_CHARACTERS:,} characters on one page, which is the limit")
        lines = list(_lines(text, PdfPosConv(page, (0, 0, *size, 0))))
        words = [word for line in lines for word, _ in line]
        letters = "".join(words)
        if sum(map(str.isalnum, letters)) <= len(letters) / 3:
            return None  # Its font does not say which letters it draws.
        if len(words) < _FEWEST_WORDS and leaves.large_images(page) and not _has_hidden_text(page):
            return None
        shown = leaves.rendered(page, leaves.scale_of(page) / 2, is_grey=True)
    kept = ([one for one in line if _shows(one[1], shown)] for line in lines)
    drafted = [Line([word for word, _ in line], [around(box) or () for _, box in line], None, 0) for line in kept]
    return assemble(Draft(drafted, size))


def _lines(text: Any, to_canvas: Any) -> Iterator[list[_Word]]:
    line: list[_Word] = []
    is_in_word = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        char = chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
        if not char.isspace():
            left, bottom, right, top = text.get_charbox(index, loose=True)
            corners = [*to_canvas.to_bitmap(left, top), *to_canvas.to_bitmap(right, bottom)]
            word, earlier = line.pop() if is_in_word else ("", [])
            line.append(
                (word + ("-" if char in _BREAKS else char if char.isprintable() else "\ufffd"), earlier + corners)
            )
        is_in_word = not char.isspace()
        if char in "\n\x02\ufffe" and line:
            yield line
            line, is_in_word = [], False
    if line:
        yield line


def _has_hidden_text(page: Any) -> bool:
    parts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return any(raw.FPDFTextObj_GetTextRenderMode(part) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for part in parts)


def _shows(corners: list[float], shown: Any) -> bool:
    """What is cropped away, or lies under a black box, was not meant to be read."""
    points = np.reshape(corners, (-1, 2)) / 2
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    margin = min(right - left, bottom - top) / 5  # A box is often drawn tighter than the font's own.
    rows, columns = (
        slice(max(int(a + margin), 0), max(int(b - margin) + 1, 0)) for a, b in ((top, bottom), (left, right))
    )
    return bool(shown[rows, columns].size and (shown[rows, columns] < _DARK).mean() < _COVERED)
