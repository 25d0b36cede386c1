"""What a source's page and the page view say of the name register."""

from typing import NamedTuple

from django import template
from django.db.models import Q
from django.http import HttpRequest

from search.gate import reader_of
from search.models import Page, Source, TableLayout, TablePage
from search.registers import finding

register = template.Library()


class Standing(NamedTuple):
    is_described: bool
    has_rows: bool = False
    misfits: int = 0
    """Counted for staff only."""


@register.simple_tag
def register_standing(request: HttpRequest, source: Source, page: Page | None = None) -> Standing:
    reader = reader_of(request)
    rows = finding.visible(reader).filter(source_id=source.id)
    misfits = TablePage.objects.filter(source_id=source.id, fit=TablePage.Fit.MISFIT)
    if page:
        rows, misfits = rows.filter(Q(page=page) | Q(draws_on__contains=[page.id])), misfits.filter(page=page)
    if not TableLayout.objects.filter(source=source).exists():
        return Standing(False, bool(not page or page.kind_id) and rows.exists())
    return Standing(True, rows.exists(), misfits.count() if reader.is_staff else 0)
