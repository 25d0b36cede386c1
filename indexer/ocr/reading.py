"""The stage of work that reads a page that came as a scan alone."""

from collections.abc import Iterable

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from iiif import pixels
from indexer.correcting import laying, reloading
from indexer.correcting.models import CorrectedPage
from indexer.describing import applying, fields
from indexer.geometry.placing import Canvas, place
from indexer.loading.preparing import digest_of_reading
from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.ocr import completing, outside, printed
from indexer.ocr.models import LEAST_CONFIDENCE, MachineReading
from indexer.ocr.printed import Read
from search import changes, packing
from search.models import Page
from search.transcript import NO_FILE, UNREAD

_MOST_PIXELS = 40_000_000


def read(page_ids: Iterable[int]) -> dict[int, str]:
    for page in _readable().filter(id__in=page_ids):
        _store(page, _read(page))
    return {}


def _readable() -> QuerySet[Page]:
    """A delivered transcription, or a PDF's own text, is never replaced."""
    ours = Q(text_digest=UNREAD) | Q(machine_reading__isnull=False)
    return Page.objects.filter(ours, file_digest=NO_FILE).select_related("source")


def _read(page: Page) -> Read:
    language, script = fields.for_reading(page.source.descriptions)
    scan = pixels.at_most(page, _MOST_PIXELS, "RGB")
    assert scan
    if script != "handwriting":
        done = printed.read(np.asarray(scan.convert("L")), language, script)
        if script or not settings.OCR_COMMAND or done.confidence is None or done.confidence >= LEAST_CONFIDENCE:
            return done
    return outside.read(scan, language or page.source.language)


@transaction.atomic
def _store(seen: Page, done: Read) -> None:
    lock_sources(seen.source_id)
    if not (page := _readable().filter(id=seen.id, scan_digest=seen.scan_digest).first()):
        return
    transcript, _ = place(done.reading, Canvas(page.width, page.height))
    corrected = CorrectedPage.objects.filter(page=page).first()
    delivered = corrected.packed if corrected else keeping.packed_reading(page.id)
    transcript = completing.completed(packing.unpack(delivered), transcript)
    page.text_digest, page.blackouts = digest_of_reading(transcript), None  # Its masks are laid with its text.
    page.save(update_fields=["text_digest", "blackouts"])
    MachineReading(page=page, engine=done.engine, turn=done.turn, confidence=done.confidence).save()
    if corrected:
        reloading.reload(page.id, transcript)
    else:
        laying.store(page, transcript)
    if not page.source.language and not Page.objects.filter(text_digest=UNREAD, source=page.source).exists():
        applying.detect_language(page.source)
    changes.record_on(page)
