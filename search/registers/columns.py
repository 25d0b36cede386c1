"""What a column can hold, and the fields of a register that the columns give."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Role(TextChoices):
    UNUSED = "", _("Not used")
    NAME = "name", _("Name")
    GIVEN = "given", _("Given name")
    SURNAME = "surname", _("Surname")
    DATE = "date", _("Date")
    DAY = "date_day", _("Date: day")
    MONTH = "date_month", _("Date: month")
    YEAR = "date_year", _("Date: year")
    BORN = "born", _("Born")
    BORN_DAY = "born_day", _("Born: day")
    BORN_MONTH = "born_month", _("Born: month")
    BORN_YEAR = "born_year", _("Born: year")
    BIRTHPLACE = "birthplace", _("Birthplace")
    ORIGIN = "origin", _("Came from")
    DESTINATION = "destination", _("Went to")
    OTHER = "other", _("Other text")
    OTHER_DATE = "other_date", _("Other date")


NAMING = (Role.NAME, Role.GIVEN, Role.SURNAME)
PLACING = (Role.BIRTHPLACE, Role.ORIGIN, Role.DESTINATION)
LABELLED = (Role.OTHER, Role.OTHER_DATE)
_DATING = (Role.DATE, Role.BORN, Role.OTHER_DATE)


class Look(msgspec.Struct, frozen=True):
    """How a column appears in a table."""

    left: float | None = None
    """Where its writing begins, as a share of the page's width."""
    kinds: dict[str, float] = {}
    """The shares of dates, numbers and so on among what is written out in it."""
    filled: float = 0
    """The share of rows with anything in it."""


class Column(msgspec.Struct, frozen=True):
    role: Role = Role.UNUSED
    label: str = ""
    look: Look = Look()
    name: str = ""
    """Of its field, where its number cannot be."""


class Field(NamedTuple):
    name: str
    label: str
    is_date: bool = False


def parse(stored: Any) -> list[Column]:
    return msgspec.convert(stored, list[Column])


def field_of(number: int, column: Column) -> str:
    """A day, a month and a year make one field. An unused column makes none."""
    if column.role in LABELLED:
        return column.name or f"column{number + 1}"
    return column.role.value.partition("_")[0]


def fields_of(columns: Sequence[Column]) -> list[Field]:
    """The name first, then those that all registers have, then the source's own."""
    found: dict[str, Field] = {}
    for role in Role:
        for number, column in enumerate(columns):
            if column.role == role and (name := field_of(number, column)) and role not in LABELLED:
                found.setdefault(name, _standard(Role(name), column.label if name == role else ""))
    own = [
        Field(field_of(number, column), column.label, column.role in _DATING)
        for number, column in enumerate(columns)
        if column.role in LABELLED
    ]
    return [found.pop(Role.NAME, _standard(Role.NAME)), *found.values(), *own]


def common_fields() -> list[Field]:
    return [_standard(role) for role in (Role.NAME, Role.DATE, Role.BORN, *PLACING)]


def _standard(role: Role, label: str = "") -> Field:
    return Field(role.value, label or str(role.label), role in _DATING)
