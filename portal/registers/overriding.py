"""Where staff see which pages do not fit a source's description, and set the columns of one page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from indexer.registers import building, describing
from indexer.registers.fitting import Match, Targets
from indexer.registers.pages import Sheet
from portal.registers import samples
from portal.review.guard import for_staff
from search.models import TableLayout, TablePage
from search.registers import asking

Fit = TablePage.Fit


class PageColumns(forms.Form):
    year = forms.IntegerField(
        label=gettext_lazy("The year at the top of this page"),
        help_text=gettext_lazy("Give it if dates here get no year, or the wrong one. Later pages count on from it."),
        required=False,
        min_value=1000,
        max_value=2099,
    )
    is_left_out = forms.BooleanField(label=gettext_lazy("Leave this page out of the register"), required=False)

    def __init__(self, data: Any, sheet: Sheet) -> None:
        super().__init__(data, initial=vars(sheet.said), label_suffix="")
        self.sheet, self.widths = sheet, [len(match.targets) for match in sheet.matches]
        choices = [("", _("Not used"))]
        choices += [(str(at), one.label or str(one.role.label)) for at, one in enumerate(sheet.columns) if one.role]
        for table, match in enumerate(sheet.matches):
            for column, target in enumerate(match.targets):
                self.fields[f"table{table}_{column}"] = forms.TypedChoiceField(
                    label=_("Holds"), choices=choices, coerce=int, empty_value=None, required=False, initial=target
                )

    @property
    def tables(self) -> list[Targets]:
        said = self.cleaned_data
        return [[said.get(f"table{table}_{at}") for at in range(width)] for table, width in enumerate(self.widths)]

    @property
    def differing(self) -> list[Targets] | None:
        """None where the page needs no columns of its own, so that it goes on following the description."""
        sheet = self.sheet
        unused = {at for at, column in enumerate(sheet.columns) if not column.role}
        # The form does not offer unused columns. They keep their match, in case they come into use.
        tables = [
            [old if new is None and old in unused else new for new, old in zip(said, match.targets, strict=True)]
            for said, match in zip(self.tables, sheet.matches, strict=True)
        ]
        is_as_found = not sheet.is_overridden and sheet.matches == [Match(targets, True) for targets in tables]
        return None if is_as_found else tables

    def clean(self) -> None:
        for table, targets in enumerate(self.tables):
            for column, target in enumerate(targets):
                if target is not None and targets.count(target) > 1:
                    self.add_error(f"table{table}_{column}", _("Another column holds this too."))


@for_staff
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(TableLayout, source__slug=slug).source
    pages = TablePage.objects.filter(source_id=source.id).exclude(fit="")
    totals = pages.aggregate(
        rows=Sum("row_count", default=0), read=Count("page"), misfits=Count("page", filter=Q(fit=Fit.MISFIT))
    )
    odd = pages.filter(~Q(fit__in=[Fit.FITS, Fit.NO_TABLE]) | Q(year__isnull=False))
    odd = odd.alias(is_misfit=Q(fit=Fit.MISFIT)).order_by("-is_misfit", "page__number").select_related("page")
    context = {
        "source": source,
        "totals": totals,
        "listed": Paginator(odd, 50).get_page(request.GET.get("page")),
        "is_waiting": totals["read"] < source.page_count or asking.is_waiting(source.id),
    }
    return render(request, "registers/pages.html", context)


@for_staff
def edit(request: HttpRequest, page_id: int) -> HttpResponse:
    layout = get_object_or_404(TableLayout, source__pages=page_id)
    if not (sheet := building.sheet_of(page_id, layout)):
        raise Http404
    form, said = PageColumns(request.POST if request.method == "POST" else None, sheet), sheet.said
    was_set = bool(said.tables or said.year or said.is_left_out)
    if "reset" in request.POST:
        said.tables, said.year, said.is_left_out = None, None, False
    elif form.is_valid():
        said.tables, said.year = form.differing, form.cleaned_data["year"]
        said.is_left_out = form.cleaned_data["is_left_out"]
    if "reset" in request.POST or ("save" in request.POST and form.is_valid()):
        describing.override(said)
        messages.success(request, _("Page %(number)s is saved.") % {"number": sheet.page.number})
        return redirect("register-pages", layout.source.slug)
    tables = [
        {
            "sample": samples.first_rows(grid),
            "columns": [(samples.examples(grid, at), form[f"table{table}_{at}"], None) for at in range(width)],
        }
        for table, (grid, width) in enumerate(zip(sheet.grids, form.widths, strict=True))
    ]
    context = {"source": layout.source, "page": sheet.page, "form": form, "tables": tables, "was_set": was_set}
    context |= {} if form.errors else samples.preview(Sheet(sheet.page, said, layout))
    return render(request, "registers/override.html", context, status=400 if form.errors else 200)
