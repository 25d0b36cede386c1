"""Carries corrections through a load. Call these with the source's row locked."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from indexer.correcting import anchoring, laying
from indexer.correcting.amending import pairing
from indexer.correcting.models import CorrectedLine, CorrectedPage, Correction
from indexer.finding.likeness import likeness
from indexer.masking import keeping
from indexer.mentions.asking import relink
from indexer.models import Mask
from search import packing
from search.models import Page, Source
from search.transcript import Transcript

_LEAST_LIKENESS = 0.6


def corrected_among(page_ids: list[int]) -> set[int]:
    return set(CorrectedPage.objects.filter(page__in=page_ids).values_list("page", flat=True))


def to_review() -> QuerySet[CorrectedLine]:
    return CorrectedLine.objects.filter(needs_review=True, sheet__page__isnull=False)


def reload(page_id: int, delivered: Transcript) -> None:
    page, sheet = Page.objects.get(id=page_id), CorrectedPage.objects.get(page=page_id)
    _anchor(sheet, page, delivered)
    laying.store(page, laying.corrected(sheet))
    relink(page.source_id)


def put_away(page_ids: list[int]) -> None:
    """Before the pages are removed. The masks go along, as the corrections hold words that only they hide."""
    sheets = CorrectedPage.objects.filter(page__in=page_ids)
    for page_id, stem in sheets.values_list("page", "page__stem"):
        masks = list(Mask.objects.filter(page=page_id).order_by("id").values(*keeping.MASK_FIELDS))
        CorrectedPage.objects.filter(page=page_id).update(stem=stem, masks=masks, page=None)


def bring_back(source: Source, new_ids: Collection[int]) -> bool:
    """Gives pages that were left out for a while their corrections and masks again. True if there were any."""
    has_any = False
    for sheet in CorrectedPage.objects.filter(source=source, page=None).order_by("-id").iterator(chunk_size=20):
        if not (page := _returned(sheet, new_ids)):
            continue
        delivered = packing.unpack(keeping.packed_reading(page.id))
        masks, sheet.masks = [Mask(page=page, **fields) for fields in sheet.masks], []
        _anchor(sheet, page, delivered)
        went = {
            line.index: {
                place: run.new
                for run in pairing(line.original.split(), line.text.split(), line.pins)
                for place in run.old
            }
            for line in sheet.lines.filter(is_adrift=False).exclude(text=F("original"))
        }
        laying.relay(page, sheet, went, {})
        if masks:
            page.masks.filter(is_checked=False).exclude(kind="").delete()  # These numbers are found again.
            Mask.objects.bulk_create(masks)
            keeping.redo(page.id)
        has_any = True
    return has_any


def _returned(sheet: CorrectedPage, new_ids: Collection[int]) -> Page | None:
    """A name alone is not enough: the history of one page must never be shown with another."""
    free = Page.objects.filter(source=sheet.source_id)
    free = free.exclude(id__in=CorrectedPage.objects.filter(source=sheet.source_id, page__isnull=False).values("page"))
    named = free.filter(stem=sheet.stem).first()
    if named and named.text_digest == sheet.text_digest:
        return named
    for field in ("text_digest", "scan_digest"):
        if (digest := getattr(sheet, field)) is not None:
            same = list(free.filter(**{field: digest})[:2])
            if len(same) == 1 and same[0].id in new_ids:
                return same[0]
    if named and likeness(packing.unpack(sheet.packed), named.text.transcript) >= _LEAST_LIKENESS:
        return named
    return None


def _anchor(sheet: CorrectedPage, page: Page, delivered: Transcript) -> None:
    new, is_same_scan = anchoring.Reading(delivered), page.has_scan and sheet.scan_digest == page.scan_digest
    move = anchoring.Move(anchoring.Reading(packing.unpack(sheet.packed)), new, is_same_scan=is_same_scan)
    lines = list(sheet.lines.order_by("is_adrift", "-id"))
    pending = Correction.objects.filter(line__sheet=sheet, state=Correction.State.PENDING)
    awaited, taken = set(pending.values_list("line", flat=True)), set[int]()
    for line in lines:
        is_changed = line.text != line.original
        there = _returns_to(line, new, page) if line.is_adrift else move.of(line.index)
        if there is None or there in taken or (is_changed and new.lines[there] not in (line.original, line.text)):
            line.needs_review = line.needs_review if line.is_adrift else is_changed or line.id in awaited
            line.index = new.likeliest(line.original, line.box) if there is None else there
            line.is_adrift = True
            continue
        taken.add(there)
        if new.lines[there] != line.original:  # The file has caught up, or there was nothing to keep.
            line.original = line.text = new.lines[there]
            line.pins = []
        line.index, line.line_id, line.box = there, new.ids[there], new.boxes[there]
        line.text_digest, line.is_adrift, line.needs_review = page.text_digest, False, False
    sheet.lines.update(is_adrift=True)  # Else two lines might have one index for a moment.
    CorrectedLine.objects.bulk_update(lines, [one.name for one in CorrectedLine._meta.fields[2:]], batch_size=200)
    sheet.page, sheet.packed = page, packing.pack(delivered)[0]
    sheet.text_digest, sheet.scan_digest = page.text_digest, page.scan_digest
    sheet.save()


def _returns_to(line: CorrectedLine, new: anchoring.Reading, page: Page) -> int | None:
    """A line that staff have not yet dealt with goes back when its own text is in its own place again."""
    if not line.needs_review:
        return None
    if line.text_digest == page.text_digest:
        same = [n for n, own in enumerate(zip(new.ids, new.lines, strict=True)) if own == (line.line_id, line.original)]
        return same[0] if len(same) == 1 else None
    there = new.by_text.get(line.original)
    return there if there is not None and there == new.at(line.box) else None
