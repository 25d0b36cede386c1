"""Where staff say what the columns of a source's tables hold."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from indexer.registers import building, describing, fitting, grids
from indexer.registers.pages import Sheet
from portal.registers import samples
from portal.registers.column_forms import Options, Roles
from portal.review.guard import for_staff
from search.models import Source, TableLayout, TablePage
from search.registers import columns
from search.registers.columns import Column, Role


@for_staff
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    saved = TableLayout.objects.filter(source=source).first()
    layout = TableLayout.objects.filter(source=source).first() or TableLayout(source=source, columns=[])
    is_posted = request.method == "POST"
    layout.sample_number = layout.sample_number or (1 if is_posted else describing.best_sample(layout))
    options = Options(request.POST if is_posted else None, initial=vars(layout), label_suffix="")
    for name, value in options.cleaned_data.items() if is_posted and options.is_valid() else ():
        setattr(layout, name, value)
    shown = _shown_before(request.POST.get("table", ""), source)
    if shown and not options.errors and not _sample(layout):
        options.add_error("sample_number", _("That page has no table. Choose a page whose transcription has one."))
    if shown and options.errors:
        layout = shown
    context: dict[str, Any] = {"source": source, "options": options, "saved": saved, "number": layout.sample_number}
    if not (sheet := _sample(layout)):
        return render(request, "registers/columns.html", context)

    grid = describing.main_table(sheet)
    looks, table = fitting.looks(grid, sheet.page.width), _name_of(layout)
    formerly, initial = _as_before(sheet, grid, saved)
    # Choices that were made for another table than the one now asked for go to the columns that match.
    is_moved = shown is not None and (shown.sample_number, shown.is_spread) != (layout.sample_number, layout.is_spread)
    if shown and is_moved and (drafted := _sample(shown)):
        shown.columns = _drafted(request.POST, drafted)
        initial = _as_before(sheet, grid, shown)[1]
    roles = Roles(request.POST if shown and not is_moved else None, initial)
    chosen = initial
    if roles.is_valid():
        said = roles.cleaned_data
        chosen = [Column(Role(said[f"role{at}"]), said[f"label{at}"]) for at in range(len(looks))]
    described = [Column(column.role, column.label, look) for column, look in zip(chosen, looks, strict=True)]
    layout.columns = msgspec.to_builtins(described)
    if "save" in request.POST and roles.is_valid() and options.is_valid():
        describing.describe(layout, formerly)
        messages.success(request, _("The columns are saved."))
        return redirect("register-pages", source.slug)
    if not roles.errors and any(column.role in columns.NAMING for column in chosen):
        context |= samples.preview(Sheet(sheet.page, TablePage(year=sheet.said.year), layout))
    context |= {
        "roles": roles,
        "table": table,
        "is_moved": is_moved,
        "sample": samples.first_rows(grid),
        "is_undated": not sheet.period,
        "columns": [(samples.examples(grid, at), roles[f"role{at}"], roles[f"label{at}"]) for at in range(len(looks))],
    }
    return render(request, "registers/columns.html", context, status=400 if roles.errors or options.errors else 200)


@for_staff
@require_POST
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    describing.withdraw(source)
    return redirect("source", source.slug)


def _sample(layout: TableLayout) -> Sheet | None:
    """None unless that page has a table."""
    page_id = layout.source.pages.filter(number=layout.sample_number).values_list("id", flat=True).first()
    sheet = building.sheet_of(page_id, layout)
    return sheet if sheet and sheet.grids else None


def _name_of(layout: TableLayout) -> str:
    """It tells the next request which table the choices were made for."""
    return f"{layout.sample_number} {layout.heading_rows} {layout.is_spread:d}"


def _shown_before(name: str, source: Source) -> TableLayout | None:
    if not (said := re.fullmatch(r"([0-9]{1,7}) ([0-9]{1,2}) ([01])", name)):
        return None
    number, heading_rows, is_spread = map(int, said.groups())
    return TableLayout(
        source=source, columns=[], sample_number=number, heading_rows=heading_rows, is_spread=bool(is_spread)
    )


def _drafted(said: Mapping[str, Any], sheet: Sheet) -> Any:
    """The columns as they stood in the form, finished or not."""
    looks = fitting.looks(describing.main_table(sheet), sheet.page.width)
    roles = [Role(role if (role := said.get(f"role{at}")) in Role.values else "") for at in range(len(looks))]
    return msgspec.to_builtins([Column(roles[at], said.get(f"label{at}", ""), look) for at, look in enumerate(looks)])


def _as_before(sheet: Sheet, grid: grids.Grid, saved: TableLayout | None) -> tuple[fitting.Targets, list[Column]]:
    """For each column of the sample, which of the saved ones it is, and what it starts out as."""
    if not saved:
        return [], [Column(role) for role in describing.guess(fitting.looks(grid, sheet.page.width))]
    old = columns.parse(saved.columns)
    is_same = saved.sample_number == sheet.layout.sample_number and len(old) == grids.width(grid)
    formerly: fitting.Targets = [*range(len(old))] if is_same else fitting.match(grid, sheet.page.width, old).targets
    return formerly, [Column() if at is None else old[at] for at in formerly]
