from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from indexer.describing import fields
from indexer.limits import Refusal

_LABELS = {
    "title": _("Title"),
    "archive": _("Archive"),
    "series": _("Series"),
    "reference": _("Reference code"),
    "creator": _("Creator"),
    "period": _("Period"),
    "place": _("Place"),
    "language": _("Language"),
    "kind": _("Kind"),
    "rights": _("Rights"),
    "credit": _("Credit"),
    "note": _("Note"),
    "reading": _("Read by"),
    "script": _("Script"),
}


class StaffAdmin(admin.ModelAdmin[Any]):
    """Open to all staff: they are the archivists."""

    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_active and request.user.is_staff

    has_view_permission = has_add_permission = has_module_permission
    has_change_permission = has_delete_permission = has_module_permission


class DescriptionField(forms.CharField):
    """Held to the same rules as a flag or a cell of a sheet."""

    def __init__(self, name: str, **options: Any) -> None:
        wide = {"class": "vLargeTextField", "rows": 3}
        super().__init__(
            required=False, widget=(forms.Textarea if name == "note" else forms.TextInput)(wide), **options
        )
        self.name = name

    def clean(self, value: Any) -> str:
        try:
            return fields.checked({self.name: super().clean(value)}).get(self.name, "")
        except Refusal as refusal:
            raise forms.ValidationError(f"{str(refusal)[0].upper()}{str(refusal)[1:]}.") from refusal


def description_fields(*names: str) -> dict[str, forms.Field]:
    return {name: DescriptionField(name, label=_LABELS[name], help_text=_(fields.HELP[name])) for name in names}
