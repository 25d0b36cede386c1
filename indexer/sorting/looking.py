"""The stage of work that finds a page's layout, and whether it is blank or upside down."""

from collections.abc import Iterable

import numpy as np
from django.db import transaction

from iiif import pixels
from indexer.describing import fields
from indexer.locking import lock_sources
from indexer.ocr import cleaning, trying
from indexer.ocr.models import MachineReading
from indexer.sorting import asking, layouts
from indexer.sorting.models import Look
from search.models import Page

MOST_PIXELS = 12_000_000


def look(page_ids: Iterable[int]) -> dict[int, str]:
    for page in Page.objects.filter(id__in=page_ids, scan_digest__isnull=False).select_related("source"):
        if scan := pixels.at_most(page, MOST_PIXELS):
            _store(page, _upright(page, cleaning.clean(np.asarray(scan))))
    return {}


def _upright(page: Page, cleaned: cleaning.Cleaned) -> cleaning.Cleaned:
    known = MachineReading.objects.filter(page=page).values_list("turn", flat=True).first()
    if known is not None:
        return cleaned.turned((known - cleaned.turn) % 360)
    script = fields.for_reading(page.source.descriptions)[1]
    if script == "handwriting":  # Tesseract cannot tell.
        return cleaned.turned(-cleaned.turn % 360)
    return trying.upright(cleaned, page.source.language, script)[0]


def _store(page: Page, seen: cleaning.Cleaned) -> None:
    found = {"layout": layouts.pack(layouts.of(seen.ink)), "turn": seen.turn, "is_blank": seen.is_blank}
    with transaction.atomic():
        lock_sources(page.source_id)
        if (now := Page.objects.filter(id=page.id, scan_digest=page.scan_digest)).exists():
            own = {"source_id": page.source_id, "scan_digest": page.scan_digest, "cluster": None}
            Look.objects.update_or_create(page=page, defaults=found | own)
            asking.sort(page.source_id)
            asking.read_forms(now)
