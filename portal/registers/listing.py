"""The name register of one source, or of all."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.registers import showing
from portal.registers.asking import RegisterSearch
from portal.views.rendering import redirect_with_query
from search.models import TableLayout
from search.query import QueryError
from search.registers import asking, entries, finding, forms

MOST_LISTED = 10_000
_ROWS_A_PAGE = 50
_MOST_REGISTERS = 50


def show(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    form = RegisterSearch(request, slug)
    source, reader = form.source, form.reader
    if source and source.slug != slug:
        return redirect_with_query(request, "register", source.slug, permanent=True)
    context: dict[str, Any] = {"form": form, "source": source}
    if source:
        context |= {"trail": source.trail(), "is_waiting": reader.is_staff and asking.is_waiting(source.id)}
        if reader.is_staff:
            context["form_kinds"] = forms.kinds_in(source, reader).only("name").order_by("name")
            context["has_tables"] = TableLayout.objects.filter(source=source).exists()
    elif not form.is_search:
        has_rows = Exists(finding.visible(reader).filter(source_id=OuterRef("id")))
        described = reader.sources().filter(has_rows)
        context["registers"] = described.order_by("title", "id")[:_MOST_REGISTERS]
    status = 200 if form.is_valid() else 400
    try:
        context |= _rows(request, form) if form.is_valid() else {}
    except QueryError as error:
        form.add_error(None, str(error))
        status = error.status
    return render(request, "registers/register.html", context, status=status)


def _rows(request: HttpRequest, form: RegisterSearch) -> dict[str, Any]:
    found = finding.ids(form.wanted, form.reader, MOST_LISTED + 1)
    listed = Paginator(found[:MOST_LISTED], _ROWS_A_PAGE).get_page(request.GET.get("page"))
    own = [entries.of_row(row) for rows in finding.batches(list(listed), form.reader) for row in rows]
    sorted_by = form.order.removeprefix("-")
    fields = [one for one in form.columns if one.name == sorted_by or any(one.name in entry.values for entry in own)]
    direction = "descending" if form.order.startswith("-") else "ascending"
    heads = [
        {
            "label": label,
            "sort": form.is_sortable(name) and (f"-{name}" if form.order == name else name),
            "direction": direction if name == sorted_by else "",
        }
        for name, label, _ in fields
    ]
    return {"listed": listed, "is_cut": len(found) > MOST_LISTED, "heads": heads, "rows": showing.shown(own, fields)}
