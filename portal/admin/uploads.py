"""Lets staff upload an export, and watch its progress and its report."""

from datetime import date
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from indexer.describing import sheet
from indexer.finding.names import ARCHIVE_SUFFIXES
from indexer.models import Upload
from indexer.readers import formats
from indexer.work import queue
from portal.admin import access as access_fields
from portal.admin.common import StaffAdmin, description_fields

_TEXTS = ("title", "period", "archive", "series", "language")


class _UploadForm(forms.ModelForm[Upload]):
    access = forms.ChoiceField(
        label=_("Access"),
        choices=lambda: [("", _("As the files or the sheet say, or else public")), *access_fields.choices()],
        required=False,
    )
    opens = access_fields.opens_field()

    class Meta:
        model = Upload
        fields = ["file", "sheet", "reads_scans"]
        widgets = {"file": forms.FileInput, "sheet": forms.FileInput}  # The admin's own leave the inputs unlabelled.

    def clean_opens(self) -> date | None:
        return access_fields.checked_day(self)

    def clean_file(self) -> UploadedFile[bytes] | None:
        return self._with_suffix("file", (*ARCHIVE_SUFFIXES, *formats.SUFFIXES))

    def clean_sheet(self) -> UploadedFile[bytes] | None:
        return self._with_suffix("sheet", sheet.SUFFIXES)

    def _with_suffix(self, name: str, suffixes: tuple[str, ...]) -> UploadedFile[bytes] | None:
        file: UploadedFile[bytes] | None = self.cleaned_data[name]
        if file and not (file.name or "").lower().endswith(suffixes):
            complaint = _("Choose a file that ends in one of %(endings)s.")
            raise forms.ValidationError(complaint, params={"endings": ", ".join(suffixes)})
        return file


class UploadAdmin(StaffAdmin):
    form = type("UploadForm", (_UploadForm,), description_fields(*_TEXTS))
    fieldsets = [
        (None, {"fields": ["file", "sheet", "reads_scans", "access", "opens"]}),
        (
            _("Description"),
            {"fields": _TEXTS, "description": _("Optional. It is given to every source in the export.")},
        ),
    ]
    list_display = ["name", "sent", "state"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Upload, form: Any, change: bool) -> None:
        obj.name = obj.file.name or ""
        given = {name: form.cleaned_data[name] for name in _TEXTS} | {"access": access_fields.chosen(form)}
        obj.flags = {name: value for name, value in given.items() if value}
        obj.save()

    def response_add(self, request: HttpRequest, obj: Upload, post_url_continue: str | None = None) -> HttpResponse:
        return redirect("admin:indexer_upload_change", obj.id)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        upload = get_object_or_404(Upload, id=object_id if object_id.isdecimal() else 0)
        sources = upload.sources.values("id")
        scans_left = queue.outstanding().filter(source_id__in=sources).values("page_id").distinct().count()
        context = {
            **self.admin_site.each_context(request),
            **{"title": upload.name, "opts": self.opts, "upload": upload, "scans_left": scans_left},
            "failures": queue.set_aside().filter(source_id__in=sources)[:50],
        }
        headers = {"Refresh": "2"} if upload.is_open or scans_left else {}
        return TemplateResponse(request, "admin/indexer/upload/report.html", context, headers=headers)
