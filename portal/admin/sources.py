"""Lets staff describe a source. What they write overrides every other origin, and survives a reload."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from indexer import access, removal
from indexer.describing import applying, fields, terms
from portal.admin import access as access_fields
from portal.admin.common import DescriptionField, StaffAdmin, description_fields
from portal.templatetags.wording import pages
from search.models import FormerSlug, Source

_TEXTS = tuple(name for name in fields.DESCRIBING if name not in ("access", "restricted"))


class _SourceForm(forms.ModelForm[Source]):
    # The hidden copies tell what this person changed, so that a stale form undoes no one else's change.
    access = forms.ChoiceField(label=_("Access"), choices=access_fields.choices, help_text=_("Takes effect at once."))
    opens = access_fields.opens_field()
    restricted = DescriptionField("restricted", label=_("Closed pages"), help_text=_(fields.HELP["restricted"]))

    class Meta:
        model = Source
        fields = ["slug"]
        help_texts = {"slug": _("Its name in addresses. An earlier one keeps leading here.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, **fields.merged(self.instance.descriptions)}
        standing = access.terms_of(self.instance.rule)
        self.initial |= {
            "slug": self.instance.slug,
            "title": self.instance.title,
            "access": str(standing._replace(opens=None)),
            "opens": standing.opens,
            "restricted": terms.written_ranges(access.ranges_of(self.instance)),
        }
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean_opens(self) -> date | None:
        return access_fields.checked_day(self)

    def clean_restricted(self) -> str:
        text: str = self.cleaned_data["restricted"]
        if any(one.last > self.instance.page_count for one in terms.parse_ranges(text)):
            raise forms.ValidationError(
                _("The pages count from 1 to %(last)s."), params={"last": self.instance.page_count}
            )
        return text or terms.NO_RANGES

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if FormerSlug.objects.filter(slug=slug).exclude(source=self.instance).exists():
            raise forms.ValidationError(_("Another source had this slug, and old links still lead to it."))
        return slug


class SourceAdmin(StaffAdmin):
    form = type("SourceForm", (_SourceForm,), description_fields(*_TEXTS))
    fieldsets = [
        (None, {"fields": ["title", "slug", "page_count", "location"]}),
        (_("Who may see it"), {"fields": ["access", "opens", "restricted"]}),
        (_("Description"), {"fields": _TEXTS[1:], "description": _("Empty a field to go back to what the files say.")}),
    ]
    readonly_fields = ["page_count", "location"]
    list_display = ["title", "slug", "period", "page_count", "who_may_see_it"]
    list_select_related = ["rule__group"]
    search_fields = ["title", "slug", "reference"]
    ordering = ["title"]

    @admin.display(description=_("Who may see it"), ordering="rule")
    def who_may_see_it(self, source: Source) -> str:
        return str(_("Everyone") if source.rule.is_public else source.rule)

    def view_on_site(self, source: Source) -> str:
        return reverse("source", args=[source.slug])

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        edits = {name: form.cleaned_data[name] for name in form.changed_data if name != "opens"}
        if {"access", "opens"}.intersection(form.changed_data):
            edits["access"] = access_fields.chosen(form)
        said = {name: value for name, value in (obj.descriptions.get("admin", {}) | edits).items() if value}
        applying.describe(obj, {"admin": said}, slug=edits.get("slug", ""), names_pages="restricted" in edits)
        if remark := access.open_elsewhere(obj):
            self.message_user(request, f"{obj}: {remark}.", messages.WARNING)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed = [f"{source}, {pages(source.page_count)}" for source in objs]
        return listed, {_("sources"): len(listed)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Source) -> None:
        removal.remove(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Source]) -> None:
        for source in queryset:
            removal.remove(source)
