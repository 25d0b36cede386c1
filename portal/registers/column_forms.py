"""The forms that describe a source's tables."""

from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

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
