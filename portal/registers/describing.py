"""Where staff say what the columns of a source's tables hold."""

from collections import Counter
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from indexer.registers import building, describing, fitting, grids
from indexer.registers.pages import Sheet
from portal.registers import samples
from portal.review.guard import for_staff
from search.models import Source, TableLayout, TablePage
from search.registers import columns
from search.registers.columns import Column, Role


class Options(forms.Form):
    sample_number = forms.IntegerField(label=gettext_lazy("Page to describe them by"), min_value=1, max_value=10**6)
    heading_rows = forms.IntegerField(
        label=gettext_lazy("Heading rows at the top of each table"),
        help_text=gettext_lazy("Most headings and sums are recognised without this."),
        min_value=0,
        max_value=20,
    )
    is_spread = forms.BooleanField(label=gettext_lazy("Tables side by side on a page are one table"), required=False)
    fills_dates = forms.BooleanField(
        label=gettext_lazy("A row with no date has the date of the row above"), required=False
    )


class Roles(forms.Form):
    def __init__(self, data: Any, initial: list[Column]) -> None:
        super().__init__(data, label_suffix="")
        self.count = len(initial)
        for at, column in enumerate(initial):
            self.fields[f"role{at}"] = forms.ChoiceField(
                label=_("Holds"), choices=Role.choices, required=False, initial=column.role.value
            )
            self.fields[f"label{at}"] = forms.CharField(
                label=_("Heading"), max_length=40, required=False, initial=column.label
            )

    def clean(self) -> None:
        roles = [self.cleaned_data.get(f"role{at}", "") for at in range(self.count)]
        counts = Counter(roles)
        for at, role in enumerate(roles):
            if role in columns.LABELLED and self.cleaned_data.get(f"label{at}") == "":
                self.add_error(f"label{at}", _("Give this column a heading."))
            elif role and role not in columns.LABELLED and counts[role] > 1:
                self.add_error(f"role{at}", _("Another column holds this too. Choose “Other text” for one of them."))
        if not any(role in columns.NAMING for role in roles):
            self.add_error(None, _("Say which column holds the name."))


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
    if is_posted and options.errors and (shown := request.POST.get("table", "").partition(" ")[0]).isdecimal():
        layout.sample_number = int(shown[:7])
    page_id = source.pages.filter(number=layout.sample_number).values_list("id", flat=True).first()
    context: dict[str, Any] = {"source": source, "options": options, "saved": saved, "number": layout.sample_number}
    if not (sheet := building.sheet_of(page_id, layout)) or not (grid := describing.main_table(sheet)):
        return render(request, "registers/columns.html", context)

    looks, table = fitting.looks(grid, sheet.page.width), f"{layout.sample_number} {grids.width(grid)}"
    formerly, initial = _as_before(sheet, grid, saved)
    # Choices that were made for another table than the one now asked for do not apply to it.
    roles = Roles(request.POST if request.POST.get("table") == table else None, initial)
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
        "sample": samples.first_rows(grid),
        "is_undated": not sheet.period,
        "columns": [(samples.examples(grid, at), roles[f"role{at}"], roles[f"label{at}"]) for at in range(len(looks))],
    }
    return render(request, "registers/columns.html", context, status=400 if roles.errors or options.errors else 200)


@for_staff
@require_POST
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    if not (source := Source.objects.filter(slug=slug).first()):
        raise Http404
    describing.withdraw(source)
    return redirect("source", source.slug)


def _as_before(sheet: Sheet, grid: grids.Grid, saved: TableLayout | None) -> tuple[fitting.Targets, list[Column]]:
    """For each column of the sample, which of the saved ones it is, and what it starts out as."""
    if not saved:
        return [], [Column(role) for role in describing.guess(fitting.looks(grid, sheet.page.width))]
    old = columns.parse(saved.columns)
    is_same = saved.sample_number == sheet.layout.sample_number and len(old) == grids.width(grid)
    formerly: fitting.Targets = [*range(len(old))] if is_same else fitting.match(grid, sheet.page.width, old).targets
    return formerly, [Column() if at is None else old[at] for at in formerly]
