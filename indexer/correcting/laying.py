"""Lays a page's corrections over its delivered reading, and stores the result. Call with the source's row locked."""

from collections.abc import Mapping

from django.db.models import F

from indexer.correcting.amending import Amendment, amend, with_work_of
from indexer.correcting.models import CorrectedPage
from indexer.masking import keeping, numbers
from indexer.masking.fitting import Fitting
from indexer.masking.numbers import Piece
from indexer.models import Mask
from indexer.serving import serve
from indexer.work import queue
from search import packing
from search.models import Page, Text, Work
from search.transcript import MASK, Transcript

Went = Mapping[int, Mapping[int, range]]
"""For each changed line, and each place in it that a mask holds, the places of the words that stand for it now."""
Shifts = Mapping[int, Mapping[int, Mapping[int, int]]]
"""Likewise, where its hidden characters stand now, if it is the same word."""


def corrected(sheet: CorrectedPage) -> Transcript:
    lines = sheet.lines.filter(is_adrift=False).values_list("index", "text", "pins")
    return amend(packing.unpack(sheet.packed), {line: Amendment(text, pins) for line, text, pins in lines})


def store(page: Page, reading: Transcript) -> None:
    served = serve(reading)
    keeping.replace_reading(page.id, served, has_numbers=bool(numbers.find(reading)))
    pages = Page.objects.filter(id=page.id)
    pages.update(version=F("version") + 1)
    queue.ask(pages, Work.Stage.INDEX)
    queue.ask(pages, Work.Stage.ANALYSE)
    if served.wants_alignment and page.has_scan:
        queue.ask(pages, Work.Stage.ALIGN)


def relay(page: Page, sheet: CorrectedPage, went: Went, shifts: Shifts) -> None:
    """After some lines have got other words. All that was hidden stays hidden, in the text and on the scan."""
    earlier = packing.unpack(keeping.packed_reading(page.id))
    reading = with_work_of(earlier, corrected(sheet))
    before, after = Fitting(page, earlier), Fitting(page, reading)

    def followed(pieces: list[Piece]) -> list[Piece]:
        found = []
        for piece in pieces:
            line = earlier.line_of(piece.word)
            place = piece.word - earlier.starts[line]
            shift = shifts.get(line, {}).get(place, {})
            for now in went[line].get(place, ()) if line in went else [place]:
                text = after.words[word := reading.starts[line] + now]
                if piece.start in shift and piece.end - 1 in shift:
                    found.append(Piece(word, shift[piece.start], shift[piece.end - 1] + 1))
                else:
                    is_same = text == before.words[piece.word]
                    found.append(Piece(word, piece.start, piece.end) if is_same else Piece(word, 0, len(text)))
        return list(dict.fromkeys(found))

    standing: list[tuple[Mask, list[Piece]]] = []
    for mask in page.masks.order_by("id"):
        pieces = before.pieces(mask)
        if any(earlier.line_of(piece.word) in went for piece in pieces):
            # The ink has not moved, whatever a new estimate of the words' boxes may say.
            mask.held_areas = mask.held_areas or (mask.areas if earlier.transform else [])
            mask.anchors = after.anchors(followed(before.anchored(mask) if mask.kind else pieces))
            mask.save()
        if not mask.is_lifted:
            standing.append((mask, followed(pieces)))
    store(page, reading)
    if standing:
        _hide_what_came_out(page, after, standing)


def _hide_what_came_out(page: Page, fitting: Fitting, standing: list[tuple[Mask, list[Piece]]]) -> None:
    """A number is no longer taken for one if, say, its label has been changed."""
    shown = Text.objects.get(page=page).transcript.words()
    left = set(page.masks.values_list("id", flat=True))
    bare = [
        fitting.new(pieces, held_areas=mask.areas, is_checked=mask.is_checked, doubt=mask.doubt)
        for mask, pieces in standing
        if mask.id not in left or any(shown[word][start:end].strip(MASK) for word, start, end in pieces)
    ]
    if Mask.objects.bulk_create(bare):
        keeping.redo(page.id)
