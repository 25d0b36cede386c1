from typing import Any

from django import forms
from django.db import transaction
from django.utils.formats import number_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from portal.models import User
from portal.notebook.models import Entry, List, Notebook

MOST_ENTRIES = 5000
MOST_LISTS = 200
LONGEST_NOTE = 10_000
_LONGEST_LIST_NAME = 100


class ListChoice(forms.ModelChoiceField[List]):
    def label_from_instance(self, obj: List) -> str:
        return obj.name


def _check_room_for_a_list(notebook: Notebook) -> None:
    if notebook.lists.count() >= MOST_LISTS:
        raise forms.ValidationError(gettext("You can have at most %(most)s lists.") % {"most": MOST_LISTS})


class EntryForm(forms.Form):
    name = forms.CharField(label=_("Title (optional)"), max_length=200, required=False)
    note = forms.CharField(
        label=_("Note (optional)"),
        help_text=_("Only you can see it."),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )
    list = ListChoice(None, label=_("List"), empty_label=_("Not in a list"), required=False)
    new_list = forms.CharField(label=_("Or start a new list"), max_length=_LONGEST_LIST_NAME, required=False)
    is_watched = forms.BooleanField(label=_("Tell me of new hits"), required=False)

    def __init__(self, entry: Entry, data: Any = None) -> None:
        is_watched = not entry.pk or hasattr(entry, "watch")
        initial = {"name": entry.name, "note": entry.note, "list": entry.list_id, "is_watched": is_watched}
        super().__init__(data, initial=initial, auto_id="keep-%s")
        self.entry, self.notebook = entry, entry.notebook
        choice: Any = self.fields["list"]
        choice.queryset = self.notebook.lists.all()
        if not (self.is_bound or choice.queryset.exists()):
            del self.fields["list"]
            self.fields["new_list"].label = _("Put it in a new list (optional)")
        if entry.page_id is not None:
            del self.fields["is_watched"]

    def clean_note(self) -> str:
        """Not by `max_length`, with which a browser cuts off what is pasted and says nothing."""
        note: str = self.cleaned_data["note"].replace("\r\n", "\n")
        if len(note) > LONGEST_NOTE:
            complaint = gettext("A note can have at most %(most)s characters. This one has %(length)s.")
            raise forms.ValidationError(complaint % {"most": _grouped(LONGEST_NOTE), "length": _grouped(len(note))})
        return note

    def clean_new_list(self) -> str:
        name = " ".join(self.cleaned_data["new_list"].split())
        if name and not self.notebook.list_named(name):
            _check_room_for_a_list(self.notebook)
        return name

    def clean(self) -> None:
        if not self.entry.pk and self.notebook.entries.count() >= MOST_ENTRIES:
            complaint = gettext("Your notebook is full, with %(most)s searches and clippings. Delete some first.")
            raise forms.ValidationError(complaint % {"most": _grouped(MOST_ENTRIES)})

    @transaction.atomic
    def save(self) -> Entry:
        """What is saved twice, from two tabs or by a double click, becomes one entry with both notes."""
        self.notebook.lock()
        entry, given = self.entry, dict(self.cleaned_data)
        if name := given["new_list"]:
            given["list"] = self.notebook.list_named(name) or self.notebook.lists.create(name=name)
        if not entry.pk and (twin := entry.twin()):
            note = twin.note if given["note"] in twin.note else f"{twin.note}\n\n{given['note']}".strip()
            entry, given = twin, {"name": given["name"] or twin.name, "list": given["list"] or twin.list, "note": note}
        entry.name, entry.note, entry.list = given["name"], given["note"], given["list"]
        entry.save()
        return entry


class ListForm(forms.Form):
    name = forms.CharField(label=_("Name of the list"), max_length=_LONGEST_LIST_NAME)

    def __init__(self, list: List, data: Any = None) -> None:
        super().__init__(data, initial={"name": list.name})
        self.list = list

    def clean_name(self) -> str:
        name, notebook = " ".join(self.cleaned_data["name"].split()), self.list.notebook
        if notebook.list_named(name) not in (None, self.list):
            raise forms.ValidationError(gettext("You already have a list with that name."))
        if not self.list.pk:
            _check_room_for_a_list(notebook)
        return name


class MailForm(forms.Form):
    address = forms.EmailField(
        label=_("Email address"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )
    pace = forms.TypedChoiceField(label=_("How often"), choices=Notebook.Pace, coerce=int)


class LeavingForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(gettext("That is not your password. Nothing has been deleted."))


def _grouped(number: int) -> str:
    return number_format(number, force_grouping=True)
