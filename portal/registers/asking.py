"""The form that searches a register. Its fields are the register's own."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from indexer.registers import days
from search.gate import reader_of
from search.models import Source
from search.models.registers import SORTED_FIELDS
from search.parsing import MOST_WORDS
from search.query import QueryError, Word
from search.registers import columns, finding
from search.registers.entries import Day
from search.registers.forms import fields_in

ANY = "any"
_LONGEST = 200


class WordsField(forms.CharField):
    def clean(self, value: Any) -> list[Word]:
        try:
            return finding.words_in(super().clean(value))
        except QueryError as error:
            raise forms.ValidationError(str(error)) from error


class DayField(forms.CharField):
    def clean(self, value: Any) -> Day | None:
        if not (text := super().clean(value)):
            return None
        written = days.read(text)
        day = days.as_day(written.year, written.month, written.day)
        numbers = len("".join(char if char.isdigit() else " " for char in text).split())
        if day.year < 100 or sum(map(bool, day)) < numbers:
            raise forms.ValidationError(_("Write a year with four digits, such as 1883, or a day, such as 24.3.1883."))
        return day


class RegisterSearch(forms.Form):
    def __init__(self, request: HttpRequest, slug: str | None) -> None:
        super().__init__(request.GET, label_suffix="")
        self.reader = reader_of(request)
        self.source: Source | None = self.reader.source_named(slug) if slug else None
        own = fields_in(self.source, self.reader) if self.source else []
        if slug and not own:
            raise Http404
        self.columns = own or columns.common_fields()
        for name, label, is_date in self.columns:
            if is_date:
                self.fields[f"{name}_from"] = DayField(label=_("Earliest"), required=False, max_length=40)
                self.fields[f"{name}_to"] = DayField(label=_("Latest"), required=False, max_length=40)
            else:
                self.fields[name] = WordsField(label=label, required=False, max_length=_LONGEST)
        self.fields[ANY] = WordsField(label=_("Any column"), required=False, max_length=_LONGEST)
        self.fields["exact"] = forms.BooleanField(label=_("Only these spellings"), required=False)
        self.fields["sort"] = forms.ChoiceField(label=_("Order"), required=False, choices=list(self._orders()))

    def is_sortable(self, name: str) -> bool:
        """Across all sources, only what has an index."""
        return bool(self.source) or name in SORTED_FIELDS

    def clean(self) -> None:
        said = self.cleaned_data
        if sum(len(words) for words in said.values() if isinstance(words, list)) > MOST_WORDS:
            self.add_error(None, _("That search has too many words. Use at most %(most)s.") % {"most": MOST_WORDS})
        for name, _label, _is_date in self.columns:
            first, last = said.get(f"{name}_from"), said.get(f"{name}_to")
            if first and last and first > Day(last.year, last.month or 12, last.day or 31):
                self.add_error(f"{name}_to", _("The latest date lies before the earliest."))

    @property
    def order(self) -> str:
        return str(self.cleaned_data.get("sort") or ("" if self.source else "name"))

    @property
    def is_search(self) -> bool:
        return any(self.data.get(name) for name in self.fields if name not in ("sort", "exact"))

    @property
    def wanted(self) -> finding.Wanted:
        said, names = self.cleaned_data, [column.name for column in self.columns]
        return finding.Wanted(
            self.source,
            {"": said[ANY], **{name: said[name] for name in names if name in said}},
            {name: day for name in names if (day := said.get(f"{name}_from"))},
            {name: day for name in names if (day := said.get(f"{name}_to"))},
            said["exact"],
            self.order.removeprefix("-"),
            self.order.startswith("-"),
        )

    @property
    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        """All but the name: a label and its one field, or its two for a range of dates."""
        return [
            (label, [self[f"{name}_from"], self[f"{name}_to"]] if is_date else [self[name]])
            for name, label, is_date in [*self.columns[1:], (ANY, "", False)]
        ]

    @property
    def uses_more(self) -> bool:
        return any(self.data.get(name) for name in self.fields if name not in ("name", "sort")) or "sort" in self.errors

    def _orders(self) -> Iterator[tuple[str, str]]:
        if self.source:
            yield "", _("As in the source")
        for name, label, is_date in self.columns:
            if self.is_sortable(name):
                rising = _("%(column)s, earliest first") if is_date else _("%(column)s, in alphabetical order")
                falling = _("%(column)s, latest first") if is_date else _("%(column)s, in reverse order")
                yield name, rising % {"column": label}
                yield f"-{name}", falling % {"column": label}
