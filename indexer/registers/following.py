"""Lets a register follow a page's served text."""

from django.db.models import F, Q

from search import packing
from search.models import RegisterRow, TablePage, Text
from search.registers import asking
from search.transcript import MASK


def before_writing(page_id: int, packed: bytes) -> None:
    """Rows that a new mask may touch go at once. Others stand until their successors are made."""
    if not (known := TablePage.objects.filter(page=page_id).only("source_id").first()):
        return
    lines = packing.unpack(packed).lines
    if any(MASK in line for line in lines) and lines != Text.objects.get(page=page_id).transcript.lines:
        withdrawn = RegisterRow.objects.filter(Q(page=page_id) | Q(draws_on__contains=[page_id]))
        TablePage.objects.filter(page__in=withdrawn.values("page")).update(stamp="")
        withdrawn.delete()
    TablePage.objects.filter(page=page_id).update(edition=F("edition") + 1)
    asking.refresh(known.source_id)
