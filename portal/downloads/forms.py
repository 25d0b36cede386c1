from typing import Any

from django import forms
from django.db.models import Count, Max, Min
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from portal.downloads.models import Download
from portal.downloads.ordering import MOST_PAGES

Format = Download.Format
_NOT_A_NUMBER = _("Write the page’s number with digits alone.")


def _page_number(label: Any) -> forms.IntegerField:
    """Plain text, so that a browser does not hold the form back for a field that is not in use."""
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    return forms.IntegerField(label=label, required=False, widget=widget, error_messages={"invalid": _NOT_A_NUMBER})


class PagesForm(forms.Form):
    """Fills in a download that has its owner and its source."""

    format = forms.ChoiceField(choices=[(one.value, one.label) for one in (Format.PDF, Format.TEXT, Format.ALTO)])
    extent = forms.ChoiceField(choices=[(one, one) for one in ("page", "range", "all")])
    first = _page_number(_("From page"))
    last = _page_number(_("To page"))

    def __init__(self, data: Any, download: Download, page: int | None, end: int) -> None:
        initial = {"format": Format.PDF.value, "extent": "page" if page else "all", "first": page or 1}
        super().__init__(data, initial=initial)
        self.download, self.page, self.end = download, page, end

    def clean(self) -> None:
        extent = self.cleaned_data.get("extent")
        if extent != "range":
            self.errors.pop("first", None)
            self.errors.pop("last", None)
        if self.errors:
            return
        first, last = (self.page or 0, self.page or 0) if extent == "page" else (1, self.end)
        if extent == "range":
            first, last = self._range()
        download = self.download
        download.format, download.first, download.last = self.cleaned_data["format"], first, last
        found = download.pages().aggregate(total=Count("id"), first=Min("number"), last=Max("number"))
        if not found["total"]:
            raise forms.ValidationError(_("None of those pages is open to you. Choose others."))
        if found["total"] > MOST_PAGES:
            complaint = _("One download can hold at most %(most)s pages. Take the source in parts.")
            raise forms.ValidationError(complaint % {"most": number_format(MOST_PAGES, force_grouping=True)})
        download.total, download.first, download.last = found["total"], found["first"], found["last"]

    def _range(self) -> tuple[int, int]:
        """An empty field means the source's start or end."""
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        first, last = 1 if first is None else first, self.end if last is None else last
        for name, number in (("first", first), ("last", last)):
            if not 1 <= number <= self.end:
                raise forms.ValidationError({name: _("Choose a page from 1 to %(last)s.") % {"last": self.end}})
        if first > last:
            raise forms.ValidationError({"last": _("The last page cannot come before the first.")})
        return first, last
