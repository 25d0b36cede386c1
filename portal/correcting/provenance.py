"""What is known of who has read a page's text."""

from django.db.models import F

from indexer.correcting.models import CorrectedLine
from indexer.describing import fields
from indexer.ocr.models import MachineReading
from search.models import Page
from search.transcript import NO_FILE


def reading(page: Page) -> str | None:
    """Who read it, if that is known: machine or people."""
    if page.file_digest == NO_FILE and MachineReading.objects.filter(page=page).exists():
        return "machine"
    return fields.merged(page.source.descriptions).get("reading")


def corrected_lines(page: Page) -> set[int]:
    """The lines that people have made to differ from the delivered file."""
    lines = CorrectedLine.objects.filter(sheet__page=page, is_adrift=False).exclude(text=F("original"))
    return set(lines.values_list("index", flat=True))
