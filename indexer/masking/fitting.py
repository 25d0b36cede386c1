"""Fits a page's masks to its reading. In doubt, more is hidden and staff are asked to look."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.functional import cached_property
from django.utils.translation import gettext_noop

from indexer.masking import covering
from indexer.masking.numbers import Found, Piece
from indexer.models import Mask
from search.models import Page
from search.transcript import Box, Transcript

Anchor = tuple[str, int, str, int, int]
_TELLING = 4  # letters; a shorter word elsewhere on the page says nothing of the one that was masked
_UNSURE = gettext_noop("Its check digits do not fit, and it has no label.")
_UNPLACED = gettext_noop("Its place on the scan is not known, so the whole page is covered.")
_RELOADED = gettext_noop("The page has been loaded again, and no longer fits this mask.")


class Fitting:
    def __init__(self, page: Page, reading: Transcript) -> None:
        self.page, self.reading, self.words = page, reading, reading.words()

    def masks(self, stored: list[Mask], found: list[Found], *, is_old: bool) -> list[Mask]:
        """Those that the page should have now, each with its areas."""
        masks = [mask for mask in stored if not mask.kind]
        pairs, left = self._paired(found, [mask for mask in stored if mask.kind])
        for number, mask in pairs:
            if number.is_labelled or not is_old or (mask and mask.is_checked):
                masks.append(self._of_number(number, mask))
        numbered = {piece.word for number in found for piece in number.pieces}
        for mask in left:  # A worse reading must not lay bare what a better one found.
            is_read_anew = not mask.is_placed and self._has_same_text_beneath(mask, numbered)
            if not mask.is_lifted and not is_read_anew:
                mask.kind = ""
                masks.append(mask)
        for mask in masks:
            if (mask.text_digest, mask.scan_digest) != self._digests:
                self._find_again(mask)
            mask.text_digest, mask.scan_digest = self._digests
            if not mask.is_placed:
                self.place(mask, covering.boxes(self.reading, self.pieces(mask)))
                mask.areas += [area for area in mask.held_areas if area not in mask.areas]
        return masks

    def new(self, pieces: Iterable[Piece], **fields: object) -> Mask:
        text, scan = self._digests
        return Mask(page=self.page, anchors=self.anchors(pieces), text_digest=text, scan_digest=scan, **fields)

    def anchors(self, pieces: Iterable[Piece]) -> list[Anchor]:
        ids, starts = self.reading.details.line_ids, self.reading.starts
        lines = ((piece, self.reading.line_of(piece.word)) for piece in pieces)
        return [(ids[line], word - starts[line], self.words[word], start, end) for (word, start, end), line in lines]

    def pieces(self, mask: Mask) -> list[Piece]:
        return self.anchored(mask) + (self.beneath(mask) if mask.is_placed else [])

    def anchored(self, mask: Mask) -> list[Piece]:
        return [Piece(word, *anchor[3:]) for anchor in mask.anchors for word in self._at(anchor)]

    def beneath(self, mask: Mask) -> list[Piece]:
        return [piece for box in self.boxes(mask) for piece in covering.under(self.reading, box)]

    def boxes(self, mask: Mask) -> list[Box]:
        width, height = self.reading.canvas
        return [(round(x * width), round(y * height), round(w * width), round(h * height)) for x, y, w, h in mask.areas]

    def place(self, mask: Mask, boxes: list[Box]) -> None:
        width, height = self.reading.canvas
        mask.areas = [[x / width, y / height, w / width, h / height] for x, y, w, h in dict.fromkeys(boxes)]

    @property
    def _digests(self) -> tuple[int, int | None]:
        return self.page.text_digest, self.page.scan_digest

    def _paired(self, found: list[Found], stored: list[Mask]) -> tuple[list[tuple[Found, Mask | None]], list[Mask]]:
        """By the words; and of a number that stands twice, first by the line."""
        waiting = defaultdict(list)
        for mask in stored:
            waiting[tuple(tuple(anchor[2:]) for anchor in mask.anchors)].append(mask)
        masks: dict[int, Mask] = {}
        for by_line in (True, False):
            for place, number in enumerate(found):
                anchors = self.anchors(number.pieces)
                same = waiting[tuple(anchor[2:] for anchor in anchors)]
                fits = (mask for mask in same if not by_line or mask.anchors[0][0] == anchors[0][0])
                if place not in masks and (fit := next(fits, None)):
                    masks[place] = fit
                    same.remove(fit)
        left = [mask for same in waiting.values() for mask in same]
        return [(number, masks.get(place)) for place, number in enumerate(found)], left

    def _of_number(self, number: Found, mask: Mask | None) -> Mask:
        mask = mask or self.new((), doubt="" if number.is_sure else _UNSURE)
        mask.kind, mask.anchors = number.kind, self.anchors(number.pieces)
        if not mask.is_checked and self.page.has_scan and self.reading.transform is None:
            mask.doubt = _UNPLACED
        return mask

    def _has_same_text_beneath(self, mask: Mask, numbered: set[int]) -> bool:
        """Whether the numbers that are found now hide all the digits that lie under the mask."""
        digits = {word for word, _, _ in self.beneath(mask) if any(map(str.isdigit, self.words[word]))}
        return bool(digits) and digits <= numbered

    def _find_again(self, mask: Mask) -> None:
        beneath = self.beneath(mask)
        covered = {piece.word for piece in beneath}
        moved: list[Piece] = []
        is_lost = False
        for anchor in mask.anchors:
            alike = self._places.get(anchor[2], [])
            words = self._at(anchor) or [word for word in alike if word in covered]
            words = words or (alike if len(anchor[2]) >= _TELLING else [])
            moved += [Piece(word, *anchor[3:]) for word in words]
            is_lost |= not words
        mask.anchors = self.anchors(dict.fromkeys(moved))
        if mask.is_placed or is_lost:
            strays = [piece for piece in moved if piece.word not in covered]
            self.place(mask, self.boxes(mask) + (covering.boxes(self.reading, strays) if strays else []))
            mask.is_placed = True
            if not mask.is_lifted and (is_lost or strays or mask.scan_digest != self.page.scan_digest):
                mask.doubt, mask.is_checked = _RELOADED, False

    def _at(self, anchor: Anchor) -> list[int]:
        line_id, place, text, _, _ = anchor
        words = (self.reading.starts[line] + place for line in self._lines.get(line_id, ()))
        return [word for word in words if self.words[word : word + 1] == [text]]

    @cached_property
    def _lines(self) -> dict[str, list[int]]:
        return _numbered(self.reading.details.line_ids)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return _numbered(self.words)


def _numbered(names: list[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, name in enumerate(names):
        places[name].append(place)
    return places
