from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from indexer.models import MaskAct
from portal.admin.common import StaffAdmin


class MaskActAdmin(StaffAdmin):
    """A log: no one changes it."""

    list_display = ["time", "user", "kind", "page", "boxes"]
    list_display_links = None
    list_filter = ["kind"]
    search_fields = ["user", "place"]

    @admin.display(description=_("Page"), ordering="place")
    def page(self, act: MaskAct) -> str:
        return format_html('<a href="{}">{}</a>', reverse("review-page", args=[act.page_id]), act.place)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
