"""Lays a page out: its scan with invisible text on the ink, or else its text alone; and the reference beneath."""

import logging
from collections.abc import Iterator
from textwrap import shorten

from django.utils.translation import gettext as _

from iiif.borrowing import ScanUnavailable
from iiif.storage import StoreUnavailable
from iiif.text.files import KINDS
from portal.citing import references
from portal.citing.spots import Spot
from portal.downloads import wording
from portal.downloads.pdf import hidden_text, picture, typesetting
from portal.downloads.pdf.paper import Paper, Picture, Sheet, wrapped
from search.models import Page
from search.transcript import Box

logger = logging.getLogger(__name__)
_A4 = 595, 842
_EDGE, _MARGIN = 14, 56
_SMALL, _LEADING = 8, 1.35
_LONGEST_NOTE = 600


def of(page: Page) -> tuple[list[Sheet], bool]:
    """The page's sheets, and whether its scan should have been among them but could not be read."""
    transcript = page.text.transcript
    if not page.has_scan:
        return list(_typeset(page, _("There is no scan of this page, only its transcription."))), False
    try:
        scan = picture.of(page, transcript)
    except StoreUnavailable:
        raise  # The download waits for it.
    except (ScanUnavailable, OSError) as error:
        logger.warning("No scan for a PDF: %s", error)
        return list(_typeset(page, _("The scan of this page could not be read. This is its transcription."))), True
    lines = hidden_text.lines_of(transcript)
    sheets = [_facsimile(page, scan, [line for line in lines if line])]
    if None in lines:
        sheets += _typeset(page, _("The transcription of the scan on the sheet before."))
    return sheets, False


def _facsimile(page: Page, scan: Picture, lines: list[list[tuple[str, Box]]]) -> Sheet:
    """As wide as A4, upright or on its side, and as high as the scan needs."""
    width = _A4[page.width > page.height]
    scale = min(width / page.width, 2 * _A4[1] / page.height)
    foot = _foot(page, width - 2 * _EDGE)
    bottom, left = _height(foot) + 2 * _EDGE, (width - page.width * scale) / 2
    paper = Paper(width, bottom + page.height * scale)
    paper.paste(scan, left, bottom, page.width * scale, page.height * scale)
    for words in lines:
        boxes = [(left + x * scale, paper.height - (y + h) * scale, w * scale, h * scale) for _t, (x, y, w, h) in words]
        hidden_text.lay(paper, [text for text, _box in words], boxes)
    return _signed(paper, page, foot, _EDGE, _EDGE)


def _typeset(page: Page, note: str) -> Iterator[Sheet]:
    text = KINDS["text.txt"].write(page).decode() or _("No text has been read on this page.")
    (width, height), margin = (_A4[::-1], _MARGIN / 2) if typesetting.is_table(text) else (_A4, _MARGIN)
    size, room = typesetting.size_of(text), width - 2 * margin
    lines, foot, top = typesetting.lines(text, room), _foot(page, room), height - margin - 3 * _SMALL
    fitting = int((top - _height(foot) - _MARGIN / 2) / (size * _LEADING))
    for start in range(0, len(lines), fitting):
        paper = Paper(width, height)
        paper.write(note, margin, height - margin, _SMALL)
        for number, line in enumerate(lines[start : start + fitting]):
            baseline = top - number * size * _LEADING
            if line.is_ruled:
                paper.rule(margin, baseline + size * 0.95, room)
            for left, piece in line.pieces:
                paper.write(piece, margin + left, baseline, size)
        yield _signed(paper, page, foot, margin, _MARGIN / 2)


def _foot(page: Page, width: float) -> list[str]:
    notes = [references.without_link(Spot(page)), " · ".join(wording.terms(page.source)), wording.masks(page)]
    notes = [shorten(note, _LONGEST_NOTE, placeholder=" …") for note in notes if note]
    return [line for note in (*notes, Spot(page).address) for line in wrapped(note, _SMALL, width)]


def _height(foot: list[str]) -> float:
    return len(foot) * _SMALL * _LEADING


def _signed(paper: Paper, page: Page, foot: list[str], left: float, bottom: float) -> Sheet:
    for number, line in enumerate(foot, 1):
        paper.write(line, left, bottom + _height(foot[number:]), _SMALL)
    return paper.sheet(str(references.page_number(page)), Spot(page).address, bottom + _SMALL)
