"""Stores a page's masks, and the text and blackouts that follow from them. Call these with the source's row locked."""

from django.db.models import F

from iiif import blackouts
from indexer import texts
from indexer.masking import numbers
from indexer.masking.fitting import Fitting
from indexer.mentions.asking import relink
from indexer.models import Mask, Unmasked
from indexer.serving import Served, serve
from indexer.work import queue
from search import packing
from search.meaning import vectors
from search.models import Page, Source, Text, Work
from search.transcript import Transcript

FIRST_MODERN_YEAR = 1900
MASK_FIELDS = [field.name for field in Mask._meta.fields if field.name not in ("id", "page")]


def is_old(last_year: int | None) -> bool:
    return last_year is not None and last_year < FIRST_MODERN_YEAR


def packed_reading(page_id: int) -> bytes:
    """With nothing hidden. Empty if the page is gone."""
    both = Text.objects.filter(page=page_id).values_list("page__unmasked__packed", "packed").first()
    return bytes(both[0] or both[1]) if both else b""


def store(page: Page, reading: Transcript, found: list[numbers.Found]) -> Served:
    """For a page that the index has not seen. `found`: the numbers in this reading."""
    fitting, stored = Fitting(page, reading), list(page.masks.order_by("id"))
    masks = fitting.masks(stored, found, is_old=is_old(page.year_to or page.source.year_to))
    if gone := {mask.id for mask in stored} - {mask.id for mask in masks}:
        Mask.objects.filter(id__in=gone).delete()
    Mask.objects.bulk_create(masks, update_conflicts=True, update_fields=MASK_FIELDS, unique_fields=["id"])
    unmasked = [Unmasked(page=page, packed=packing.pack(reading)[0])]
    Unmasked.objects.bulk_create(unmasked, update_conflicts=True, update_fields=["packed"], unique_fields=["page"])
    standing = [mask for mask in masks if not mask.is_lifted]
    served = serve(reading, {piece for mask in standing for piece in fitting.pieces(mask)})
    texts.write(page.id, served)
    had_masks = page.blackouts is not None
    page.blackouts = blackouts.pack([box for mask in standing for box in fitting.boxes(mask)]) if standing else None
    page.blackouts = blackouts.whole(page.width, page.height) if page.is_unread else page.blackouts
    page.save(update_fields=["blackouts"])
    if page.remote_scan and had_masks != bool(standing):
        queue.ask(Page.objects.filter(id=page.id), Work.Stage.PYRAMID)
    return served


def redo(page_id: int, reading: Transcript | None = None) -> None:
    """After its masks, its date or its reading have changed. Until the index knows, the page is not searched."""
    page = Page.objects.select_related("source", "text").get(id=page_id)
    unmasked = reading or packing.unpack(packed_reading(page_id))
    served = store(page, unmasked, numbers.find(unmasked))
    if served.stored.tokens != bytes(page.text.tokens):
        pages = Page.objects.filter(id=page_id)
        pages.update(version=F("version") + 1)
        is_other_text = packing.unpack(served.stored.packed).lines != page.text.transcript.lines
        queue.ask(pages, Work.Stage.INDEX, withholds=is_other_text)
        if is_other_text:
            queue.ask(pages, Work.Stage.ANALYSE)
            if vectors.model():
                vectors.replace(page_id, [])
            if reading is None:  # What is hidden now may have taught other pages a name.
                relink(page.source_id)


def redo_source(source: Source) -> None:
    for page_id in Unmasked.objects.filter(page__source=source, page__year_to=None).values_list("page", flat=True):
        redo(page_id)


def replace_reading(page_id: int, served: Served, *, has_numbers: bool = False) -> None:
    """`served` is the new reading with nothing hidden, which is all that most pages need."""
    if has_numbers or Unmasked.objects.filter(page=page_id).exists():
        redo(page_id, packing.unpack(served.stored.packed))
    else:
        texts.write(page_id, served)
