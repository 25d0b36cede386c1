"""What staff do to a page's masks. Each act takes effect at once, and is logged."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.masking.fitting import Fitting
from indexer.masking.numbers import Piece
from indexer.models import Mask, MaskAct
from search import changes, folding, packing
from search.models import Page
from search.transcript import BROKEN, Box


class Stale(Exception):
    """The page has changed since it was shown."""


class Editor:
    def __init__(self, page: Page, user: str) -> None:
        self.page, self.user = page, user

    def draw(self, box: Box) -> None:
        with self._editing() as fitting:
            mask = fitting.new((), is_placed=True, is_checked=True)
            fitting.place(mask, [box])
            mask.anchors = fitting.anchors(fitting.beneath(mask))
            mask.save()
            self.log(MaskAct.Kind.DRAW, [box])

    def hide_words(self, text: str) -> int:
        """Wherever they stand together on the page. Returns in how many places."""
        with self._editing() as fitting:
            wanted, forms = _plain(text.split()), _plain(fitting.words)
            reading = fitting.reading
            halves = {end - 1 for end, flags in zip(reading.starts[1:], reading.flags, strict=True) if flags & BROKEN}
            places = [run for at in range(len(forms)) if any(wanted) and (run := _run(forms, halves, at, wanted))]
            for words in places:
                fitting.new([Piece(word, 0, len(fitting.words[word])) for word in words], is_checked=True).save()
                self.log(MaskAct.Kind.DRAW, reading.boxes(words[0], words[-1]))
        return len(places)

    def move(self, mask_id: int, area: int, box: Box) -> None:
        with self._editing() as fitting:
            mask = self._mask(mask_id)
            if not 0 <= area < len(boxes := fitting.boxes(mask)):
                raise Stale
            self.log(MaskAct.Kind.MOVE, [boxes[area], box])
            # Words that no box was seen to cover were hidden by name, and the text may have no positions at all.
            covered = {piece.word for piece in fitting.beneath(mask)} if fitting.reading.transform else set()
            named = [piece for piece in fitting.pieces(mask) if piece.word not in covered]
            fitting.place(mask, [*boxes[:area], box, *boxes[area + 1 :]])
            if mask.is_placed and not mask.kind:  # A number that is found stays hidden wherever its mask goes.
                mask.anchors = fitting.anchors(dict.fromkeys(named + fitting.beneath(mask)))
            mask.is_placed, mask.is_checked, mask.doubt = True, True, ""
            mask.save()

    def lift(self, mask_id: int, *, is_lifted: bool = True) -> None:
        """The mask is kept, so that it can be put back, and so that a number is not found anew."""
        with self._editing() as fitting:
            mask = self._mask(mask_id)
            self.log(MaskAct.Kind.LIFT if is_lifted else MaskAct.Kind.RESTORE, fitting.boxes(mask))
            mask.is_lifted, mask.is_checked, mask.doubt = is_lifted, True, ""
            mask.save()

    @transaction.atomic
    def check(self, last_report: int) -> None:
        """Reports that came after the page was shown stay open."""
        self.page.masks.update(is_checked=True, doubt="")
        self.page.mask_reports.filter(id__lte=last_report).update(is_open=False)
        self.log(MaskAct.Kind.CHECK)

    def log(self, kind: MaskAct.Kind, boxes: list[Box] | None = None) -> None:
        place = f"{self.page.source.slug}, page {self.page.number}"
        MaskAct.objects.create(user=self.user, kind=kind, page_id=self.page.id, place=place, boxes=boxes or [])

    def _mask(self, mask_id: int) -> Mask:
        if not (mask := self.page.masks.filter(id=mask_id).first()):
            raise Stale
        return mask

    @contextmanager
    def _editing(self) -> Iterator[Fitting]:
        with transaction.atomic():
            lock_sources(self.page.source_id)
            same = Page.objects.filter(id=self.page.id, text_digest=self.page.text_digest)
            if not (page := same.first()):
                raise Stale
            yield Fitting(page, packing.unpack(keeping.packed_reading(page.id)))
            keeping.redo(page.id)
            changes.record_on(page)


def _plain(words: list[str]) -> list[list[str]]:
    return list(map(folding.cut, words))


def _run(forms: list[list[str]], halves: set[int], first: int, wanted: list[list[str]]) -> range | None:
    """The words from `first` on, if they are those wanted. One that is broken over two lines counts whole too."""
    at = first
    for word in wanted:
        if forms[at : at + 1] == [word]:
            at += 1
        elif at in halves and "".join(map("".join, forms[at : at + 2])) == "".join(word):
            at = min(at + 2, len(forms))
        else:
            return None
    return range(first, at)
