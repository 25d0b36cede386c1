"""Lets staff describe a source. What they write overrides every other origin, and survives a reload."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from indexer import removal
from indexer.describing import applying, fields
from indexer.report import counted
from portal.admin.common import StaffAdmin, description_fields
from search.models import AccessRule, FormerSlug, Source

_TEXTS = tuple(name for name in fields.DESCRIBING if name != "access")


class _SourceForm(forms.ModelForm[Source]):
    # The hidden copies tell what this person changed, so that a stale form undoes no one else's change.
    access = forms.ChoiceField(choices=AccessRule.Audience, show_hidden_initial=True, help_text="Takes effect at once.")

    class Meta:
        model = Source
        fields = ["slug"]
        help_texts = {"slug": "Its name in addresses. An earlier one keeps leading here."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, **fields.merged(self.instance.descriptions)}
        self.initial |= {
            "slug": self.instance.slug,
            "title": self.instance.title,
            "access": self.instance.rule.audience,
        }
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if FormerSlug.objects.filter(slug=slug).exclude(source=self.instance).exists():
            raise forms.ValidationError("Another source had this slug, and old links still lead to it.")
        return slug


class SourceAdmin(StaffAdmin):
    form = type("SourceForm", (_SourceForm,), description_fields(*_TEXTS))
    fieldsets = [
        (None, {"fields": ["title", "slug", "access", "page_count", "location"]}),
        ("Description", {"fields": _TEXTS[1:], "description": "Empty a field to go back to what the files say."}),
    ]
    readonly_fields = ["page_count", "location"]
    list_display = ["title", "slug", "period", "page_count", "access"]
    list_select_related = ["rule"]
    search_fields = ["title", "slug", "reference"]
    ordering = ["title"]

    @admin.display(ordering="rule")
    def access(self, source: Source) -> str:
        return str(source.rule)

    def view_on_site(self, source: Source) -> str:
        return reverse("source", args=[source.slug])

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        edits = {name: form.cleaned_data[name] for name in form.changed_data}
        said = {name: value for name, value in (obj.descriptions.get("admin", {}) | edits).items() if value}
        applying.describe(obj, {"admin": said}, slug=edits.get("slug", ""))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed = [f"{source}, with its {counted(source.page_count, 'page')}" for source in objs]
        return listed, {"sources": len(listed)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Source) -> None:
        removal.remove(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Source]) -> None:
        for source in queryset:
            removal.remove(source)
