from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from portal.admin.common import StaffAdmin
from search import folding
from search.models import Equivalence

_MOST_WORDS = 30


class _WordsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        entries = {entry.strip(): folding.cut(entry) for entry in super().clean(value).replace(";", ",").split(",")}
        for entry, parts in entries.items():
            if len(parts) > 1 or any(map(str.isnumeric, entry)):
                complaint = _("“%(entry)s” is not one word without digits. Put commas between the words.")
                raise forms.ValidationError(complaint, params={"entry": entry})
        words = list(dict.fromkeys(parts[0] for parts in entries.values() if parts))
        if not 2 <= len(words) <= _MOST_WORDS:
            complaint = _("Give from 2 to %(most)s different words, with commas between them.")
            raise forms.ValidationError(complaint, params={"most": _MOST_WORDS})
        return words


class _EquivalenceForm(forms.ModelForm[Equivalence]):
    forms = _WordsField(
        label=_("Words"),
        widget=forms.TextInput({"class": "vLargeTextField"}),
        help_text=_("Such as: Halden, Fredrikshald. A search for one finds them all, in their old spellings too."),
    )


class EquivalenceAdmin(StaffAdmin):
    form = _EquivalenceForm
    search_fields = ["forms"]
