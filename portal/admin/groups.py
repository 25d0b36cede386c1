from typing import Any

from django import forms
from django.contrib.auth import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from indexer.describing import terms
from indexer.limits import Refusal


class _GroupForm(forms.ModelForm[Group]):
    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        try:
            is_readable = terms.parse(f"group {name}").group == name
        except Refusal:
            is_readable = False
        if not is_readable:
            raise forms.ValidationError(_("Use no semicolon, and no “until” or “til” before a number."))
        if Group.objects.filter(name__iexact=name).exists():
            raise forms.ValidationError(_("There is a group of that name."))
        return name


class GroupAdmin(admin.GroupAdmin):
    form = _GroupForm

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Descriptions name a group, and must keep meaning the same one."""
        return ["name"] if obj else []
