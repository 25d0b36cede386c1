"""This feature's part of the outsider's walk in test_canaries."""

import msgspec

from indexer.registers import forms
from indexer.sorting import kinds
from search.models import DocumentStart, Page
from search.registers.columns import Role
from search.registers.forms import Drawn

ADDRESSES = """
    /review/sorting/ /review/sorting/{slug}/ /review/sorting/{slug}/pages/?list=odd /review/sorting/{slug}/documents/
    /review/kinds/1/ /review/kinds/1/fields/ /?s=felles&page_kind=Lukket
"""
SEARCHING_ADDRESSES = ""


def plant():
    """The closed pages are a kind of form, and each begins a document."""
    kind = kinds.named("Gjemmeslag av side")
    for page in Page.objects.exclude(rule__audience="public").select_related("source"):
        kinds.give(page.source, Page.objects.filter(id=page.id), kind)
        DocumentStart.objects.create(page=page, source_id=page.source_id, label="Gjemt tittel")
    form = forms.on(page, page.text.transcript, None)
    form.fields = [Drawn(Role.NAME, "", (0, 0, 1000, 100)), Drawn(Role.OTHER, "Gjemmested", (0, 0, 1000, 800))]
    kinds.set_form(kind, msgspec.to_builtins(form))
