from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from portal.models import Token


class AccountAdmin(UserAdmin[Any]):
    list_display = ["username", "email", "is_active", "is_member", "is_staff", "date_joined"]
    list_filter = ["is_member", "is_staff", "is_superuser", "is_active", "groups"]
    fieldsets = [
        (None, {"fields": ["username", "password"]}),
        (_("Person"), {"fields": ["first_name", "last_name", "email"]}),
        (_("Rights"), {"fields": ["is_active", "is_member", "groups", "is_staff", "is_superuser", "user_permissions"]}),
        (_("Dates"), {"fields": ["last_login", "date_joined"]}),
    ]
    add_fieldsets = [
        (None, {"fields": ["username", "email", "is_member", "usable_password", "password1", "password2"]}),
    ]


class TokenAdmin(admin.ModelAdmin[Token]):
    """To delete one is to revoke it. Only the `token` command makes them."""

    list_display = fields = ("beginning", "owner", "made", "last_used")
    search_fields = ["beginning", "owner__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False
