"""What is known of who has read a page's text."""

from django.db.models import F

from indexer.correcting.models import CorrectedLine
from indexer.describing import fields
from search.models import Page, Source


def reading(source: Source) -> str | None:
    """Who read it, if the archive has said: machine or people."""
    return fields.merged(source.descriptions).get("reading")


def corrected_lines(page: Page) -> set[int]:
    """The lines that people have made to differ from the delivered file."""
    lines = CorrectedLine.objects.filter(sheet__page=page, is_adrift=False).exclude(text=F("original"))
    return set(lines.values_list("index", flat=True))
