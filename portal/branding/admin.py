from typing import Any

from django import forms
from django.contrib import admin
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from xxhash import xxh3_64_hexdigest

from portal.admin.common import StaffAdmin
from portal.branding.models import Branding, HelpPage

_LOGO_HEIGHT, _WIDEST_LOGO = 40, 160  # As shown; it is kept three times as large, for phones' screens.
_LARGEST_FILE = 5_000_000


class _BrandingForm(forms.ModelForm[Branding]):
    new_logo = forms.FileField(label=_("Logo"), required=False, help_text=_("PNG, JPEG or SVG, at most 5 MB."))
    has_no_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        widgets = {"colour": forms.ColorInput, "searches": forms.Textarea({"rows": 5})}

    def clean_new_logo(self) -> None:
        """It is drawn anew, so nothing else that the file holds is ever served."""
        import pyvips

        file: UploadedFile[bytes] | None = self.cleaned_data["new_logo"]
        if not file:
            return
        if (file.size or 0) > _LARGEST_FILE:
            raise forms.ValidationError(_("That file is larger than 5 MB."))
        try:
            image = pyvips.Image.thumbnail_buffer(file.read(), 3 * _WIDEST_LOGO, height=3 * _LOGO_HEIGHT)
            png = image.pngsave_buffer(keep="none")
        except pyvips.Error as error:
            raise forms.ValidationError(_("That file could not be read as a picture.")) from error
        self.instance.logo, self.instance.logo_digest = png, xxh3_64_hexdigest(png)
        self.instance.logo_width = max(image.width // 3, 1)

    def clean_has_no_logo(self) -> None:
        if self.cleaned_data["has_no_logo"] and "new_logo" not in self.files:
            self.instance.logo, self.instance.logo_digest = None, ""


@admin.register(Branding)
class BrandingAdmin(StaffAdmin):
    form = _BrandingForm

    def get_fields(self, request: HttpRequest, obj: Branding | None = None) -> Any:
        has_logo = obj and obj.logo_digest
        return ["name", "new_logo", *(["has_no_logo"] if has_logo else []), "colour", "language", "searches"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:branding_branding_change", Branding.objects.get_or_create(id=1)[0].id)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission


@admin.register(HelpPage)
class HelpPageAdmin(StaffAdmin):
    list_display = ["title", "slug", "language", "position"]
    prepopulated_fields = {"slug": ["title"]}
    view_on_site = staticmethod(HelpPage.get_absolute_url)
