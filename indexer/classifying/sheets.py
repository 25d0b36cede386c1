"""Reads labelled texts from a CSV or Excel file."""

from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from indexer.classifying import acts
from indexer.classifying.models import Classifier, Example
from indexer.describing import tables
from indexer.describing.words import by_synonym, plain
from indexer.limits import Refusal

_HEADINGS = by_synonym(
    {
        "text": "tekst content innhold indhold innehall comment kommentar",
        "class": "label category subject tone klasse klass kategori etikett etiket emne amne",
        "document": "dokument doc source kilde kalla",
    }
)


def examples(name: str, opener: tables.Opener, classifier: Classifier) -> list[Example]:
    """From every sheet that has the headings, and at most one more than a classifier can hold."""
    every = tables.read(name, opener, lambda cells: len(set(_named(cells)) - {None}))
    headed = [table for table in every if {"text", "class"} <= set(_named(table.headings))] or every[:1]
    if not (found := list(islice((one for table in headed for one in _of(table, classifier)), acts.MOST_EXAMPLES + 1))):
        raise Refusal(_("It has no rows below its headings."))
    if len(found) > acts.MOST_EXAMPLES:  # Said here, as texts that are given twice count once later.
        raise acts.too_many()
    return found


def _of(table: tables.Table, classifier: Classifier) -> Iterator[Example]:
    headings = _named(table.headings)
    if headings.count("text") != 1 or headings.count("class") != 1:
        raise Refusal(_("It needs one column headed “text” and one headed “class”, and may have “document”."))
    for number, cells in table.rows:
        if not any(texts := list(map(tables.text, cells))):
            continue
        row = dict(zip(headings, texts, strict=False))
        if any(texts[len(headings) :]):
            raise Refusal(_("Row %(number)s has more cells than there are headings.") % {"number": number})
        if not (row.get("text") and row.get("class")):
            raise Refusal(_("Row %(number)s lacks its text or its class.") % {"number": number})
        try:
            label = acts.checked(classifier, row["class"])
        except Refusal as refusal:
            raise Refusal(_("Row %(number)s: %(fault)s") % {"number": number, "fault": refusal}) from refusal
        yield acts.of_text(row["text"], label, row.get("document", "").replace("\0", ""))


def _named(cells: tables.Cells) -> list[str | None]:
    return [_HEADINGS.get(plain(tables.text(cell))) for cell in cells]
