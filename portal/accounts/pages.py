"""What the pages with an account form have in common."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordMixin
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView
from django_stubs_ext import StrOrPromise

PASSWORD_ADVICE = _("At least 8 characters. Three or four words make a good one.")
_THROTTLED = "throttled"
Wording = Mapping[str, tuple[StrOrPromise, StrOrPromise]]


def too_many(minutes: int) -> forms.ValidationError:
    return forms.ValidationError(
        _("There have been too many tries. Wait %(minutes)s minutes, and try again."), _THROTTLED, {"minutes": minutes}
    )


class AdvisesOnFirstField(SetPasswordMixin):  # type: ignore[type-arg]  # Generic in the stubs only.
    """Django puts what is wrong with a password under its repetition, which is not where it is put right."""

    def validate_password_for_user(self, user: Any, password_field_name: str = "password2") -> None:
        super().validate_password_for_user(user, password_field_name.replace("2", "1"))


class FormPage(FormView[Any]):
    wording: Wording = {}
    """A label and a hint for each field, in plainer words than Django's."""

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        for name, (label, hint) in self.wording.items():
            form.fields[name].label, form.fields[name].help_text = label, hint
        return form

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, _THROTTLED):
            response.status_code = 429
        return response

    def refuse(self, form: forms.BaseForm, *, minutes: int) -> HttpResponse:
        """Says nothing of what was filled in, as that is what a guesser is after."""
        form.errors.clear()
        form.add_error(None, too_many(minutes))
        return self.form_invalid(form)
