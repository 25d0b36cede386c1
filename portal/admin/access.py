"""The fields with which staff say who may see something."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from indexer.describing.terms import Terms


def choices() -> Iterator[tuple[str, StrOrPromise]]:
    yield from (("public", _("Public")), ("members", _("Members")))
    for name in Group.objects.order_by("name").values_list("name", flat=True):
        yield str(Terms("group", name)), _("The group %(name)s") % {"name": name}
    yield "staff", _("Staff")


def opens_field() -> forms.DateField:
    return forms.DateField(
        label=_("Opens"),
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text=_("On this day it becomes public by itself. Leave it empty to keep it closed."),
    )


def checked_day(form: forms.BaseForm) -> date | None:
    """A day that would close nothing is refused, lest someone trust it."""
    day: date | None = form.cleaned_data["opens"]
    is_closed = form.cleaned_data.get("access", "") not in ("", "public")
    if day and is_closed and day <= timezone.now().date():
        raise forms.ValidationError(
            _("That day has come, so the source would be public. Empty it, or give a later one.")
        )
    if day and not is_closed and "opens" in form.changed_data:
        raise forms.ValidationError(_("Choose who may see it until then, or it would be public now."))
    return day


def chosen(form: forms.BaseForm) -> str:
    """The form's access and day of opening as one."""
    given: dict[str, Any] = form.cleaned_data
    is_closed = given.get("access", "") not in ("", "public")
    return f"{given['access']} until {given['opens']}" if is_closed and given.get("opens") else given.get("access", "")
