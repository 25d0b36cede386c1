"""Reads labelled texts from a CSV or Excel file."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from indexer.classifying import acts
from indexer.classifying.models import Example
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


def examples(name: str, opener: tables.Opener) -> Iterator[Example]:
    table = tables.read(name, opener, lambda cells: len(set(_named(cells)) - {None}))[0]
    headings = _named(table.headings)
    if headings.count("text") != 1 or headings.count("class") != 1:
        raise Refusal(_("It needs one column headed “text” and one headed “class”, and may have “document”."))
    count = 0
    for number, cells in table.rows:
        if not any(texts := list(map(tables.text, cells))):
            continue
        row = dict(zip(headings, texts, strict=False))
        if any(texts[len(headings) :]):
            raise Refusal(_("Row %(number)s has more cells than there are headings.") % {"number": number})
        if not (row.get("text") and row.get("class")):
            raise Refusal(_("Row %(number)s lacks its text or its class.") % {"number": number})
        yield acts.of_text(row["text"], row["class"], row.get("document", "").replace("\0", ""))
        if (count := count + 1) > acts.MOST_EXAMPLES:
            return  # Enough to be refused.


def _named(cells: tables.Cells) -> list[str | None]:
    return [_HEADINGS.get(plain(tables.text(cell))) for cell in cells]
