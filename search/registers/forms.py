"""The fields that staff have drawn on a kind of form."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from xxhash import xxh32_hexdigest

from search.gate import Reader
from search.models import PageKind, Source, TableLayout
from search.registers import columns
from search.registers.columns import NAMING, Column, Field, Role
from search.transcript import Box

MOST_FIELDS = 40


class Drawn(msgspec.Struct, frozen=True):
    role: Role
    label: str
    box: Box

    @property
    def column(self) -> Column:
        """Fields with one label are one column, on whichever form they are."""
        return Column(
            self.role, self.label, name=f"field{xxh32_hexdigest(f'{self.role} {self.label.lower()}'.encode())}"
        )


class Form(msgspec.Struct):
    """All is measured on the page that it was drawn on."""

    sample_id: int
    canvas: tuple[int, int]
    turn: int
    landmarks: list[tuple[int, float, float]]
    """The hash and the middle of each word that stands there once."""
    fields: list[Drawn]

    @property
    def has_name(self) -> bool:
        return any(one.role in NAMING for one in self.fields)


def parse(stored: Any) -> Form:
    return msgspec.convert(stored, Form)


def kinds_in(source: Source, reader: Reader) -> QuerySet[PageKind]:
    """The kinds with drawn fields, among the source's pages that the reader may see."""
    seen = reader.pages().filter(source=source, kind__isnull=False).values("kind")
    return PageKind.objects.filter(form__isnull=False, id__in=seen)


def fields_in(source: Source, reader: Reader) -> list[Field]:
    """Of the source's register: its tables', and those of the forms that the reader may see. Empty if it has none."""
    layout = TableLayout.objects.filter(source=source).first()
    every = columns.parse(layout.columns) if layout else []
    for kind in kinds_in(source, reader).order_by("id"):
        every += [one.column for one in form.fields] if (form := parse(kind.form)).has_name else []
    return list({field.name: field for field in columns.fields_of(every)}.values()) if every else []
