"""The rows that a search of a register finds, as CSV."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from iiif import addresses
from portal import spreadsheets
from portal.registers import showing
from portal.registers.asking import RegisterSearch
from search.query import QueryError
from search.registers import entries, finding

MOST_ROWS = 250_000


def download(request: HttpRequest, slug: str | None = None) -> HttpResponseBase:
    form = RegisterSearch(request, slug)
    try:
        found = finding.ids(form.wanted, form.reader, MOST_ROWS + 1) if form.is_valid() else []
        if len(found) > MOST_ROWS:
            complaint = _("A file holds at most %(most)s rows. Narrow the search, by date for instance.")
            raise QueryError(complaint % {"most": MOST_ROWS})
    except QueryError as error:
        form.add_error(None, str(error))
    if form.errors:
        return render(request, "registers/register.html", {"form": form, "source": form.source}, status=400)
    lines = spreadsheets.as_csv(_rows(form, _headings(form), found), spreadsheets.delimiter_for(request))
    name = f"{form.source.slug}-register.csv" if form.source else "register.csv"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(lines, content_type=spreadsheets.CONTENT_TYPE, headers=headers)


def _headings(form: RegisterSearch) -> list[str]:
    labels = [column.label for column in form.columns]
    written = [_("%(column)s, as written") % {"column": column.label} for column in form.columns if column.is_date]
    rest = [_("Carried from above"), _("Year supplied"), _("Source"), _("Reference"), _("Page"), _("Link")]
    return [*labels, *written, *rest]


def _rows(form: RegisterSearch, headings: list[str], found: list[int]) -> Iterator[spreadsheets.Row]:
    yield headings
    for rows in finding.batches(found, form.reader):
        for cells, [(page, address), *_more] in showing.shown(list(map(entries.of_row, rows)), form.columns):
            filled = [(field, value) for field, value in cells if value]
            yield [
                *(_text(value) if value else "" for _field, value in cells),
                *(value.written if value else "" for field, value in cells if field.is_date),
                ", ".join(field.label for field, value in filled if value.carried),
                ", ".join(field.label for field, value in filled if value.is_year_supplied),
                *(page.source.title, page.source.reference, page.original_number or page.number),
                addresses.absolute(address),
            ]


def _text(value: entries.Value) -> str:
    return value.day.iso if value.day and value.day.year else value.text
