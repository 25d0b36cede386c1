"""This feature's part of the outsider's walk in test_canaries."""

import msgspec

from indexer.registers import describing
from search.models import Page, Source, TableLayout
from search.registers import entries
from search.registers.columns import Column, Role
from search.registers.entries import Entry, Place, Value

ADDRESSES = """
    /registers/ /registers/?name=kanar* /registers/?any=kanarifugel /registers/?name=felles&sort=-date
    /registers/rows.csv /registers/{slug}/ /registers/{slug}/rows.csv /registers/{slug}/columns/
    /registers/{slug}/remove/ /registers/{slug}/pages/ /p/{id}/columns
"""
SEARCHING_ADDRESSES = ""


def plant():
    """A row for each page, and on an open page one that has its name from each of the others."""
    for source in Source.objects.filter(slug__in=["aapen", "gjemt-a"]):
        columns = msgspec.to_builtins([Column(Role.NAME)])
        describing.describe(TableLayout(source=source, columns=columns, sample_number=1), [])
    last = Page.objects.get(source__slug="aapen", number=3)
    for page in Page.objects.filter(source__table_layout__isnull=False).order_by("source", "number"):
        values = {"name": Value(page.text.transcript.lines[0])}
        for holder in (page, last):
            entries.as_row(Entry(values, [Place(holder.id, None, "", None)], frozenset([page.id])), holder).save()
