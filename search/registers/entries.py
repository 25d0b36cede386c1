"""An entry of a register, whatever it was read from, and how it is stored to be found and sorted."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from search import folding
from search.models import Page, RegisterRow
from search.models.registers import SORTED_FIELDS
from search.spellings import patronymics
from search.transcript import Box

_LONGEST_KEY = 120
# W was long a way to write V, and the Nordic letters come last.
_ALPHABET = str.maketrans("wüæäøöå", "vy{{||}")


class Day(NamedTuple):
    """What is not known is 0."""

    year: int = 0
    month: int = 0
    day: int = 0

    @property
    def key(self) -> str:
        return "{:04}{:02}{:02}".format(*self)

    @property
    def iso(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}".partition("-00")[0]


class Value(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str
    """With what the ditto marks stand for."""
    written: str = ""
    carried: tuple[int, int] | None = None
    """How many characters at its start, and at its end, come from above."""
    day: Day | None = None
    is_year_supplied: bool = False
    """The row gives no year of its own."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Each with whether it is carried."""
        start, end = self.carried or (0, 0)
        end = max(len(self.text) - end, start)
        cut = [(self.text[:start], True), (self.text[start:end], False), (self.text[end:], True)]
        return [piece for piece in cut if piece[0]]


class Place(msgspec.Struct, frozen=True):
    page_id: int
    box: Box | None
    line_id: str
    """Of its foremost line, for where there is no scan."""
    line_box: Box | None


class Entry(NamedTuple):
    values: dict[str, Value]
    places: list[Place]
    draws_on: frozenset[int] = frozenset()
    """Every page that it has anything from. It is shown only to those who may see them all."""


def joined(values: list[Value]) -> Value:
    """Several cells as one value."""
    if len(values) == 1:
        return values[0]
    carried = [[(len(text), is_carried) for text, is_carried in value.pieces] for value in values]
    text, written = " ".join(one.text for one in values), " ".join(one.written for one in values).strip()
    if values and all(is_carried for pieces in carried for _, is_carried in pieces):
        return Value(text, written, (len(text), 0))
    start, end = (size * is_carried for size, is_carried in (carried[0][0], carried[-1][-1])) if values else (0, 0)
    return Value(text, written, (start, end) if start or end else None)


def term(field: str, form: str) -> str:
    """With no field, it stands for any."""
    return f"{field}:{form}"


def as_row(entry: Entry, page: Page) -> RegisterRow:
    keys = {field: key for field, value in entry.values.items() if (key := _key(field, entry.values))}
    terms = {term(one, form) for field, value in entry.values.items() for form in _forms(value) for one in (field, "")}
    return RegisterRow(
        page=page,
        source_id=page.source_id,
        rank=page.rank,
        draws_on=sorted(entry.draws_on - {page.id}),
        places=msgspec.to_builtins(entry.places),
        values=msgspec.to_builtins(entry.values),
        terms=sorted(terms),
        keys={field: key for field, key in keys.items() if field not in SORTED_FIELDS},
        **{field: keys.get(field) for field in SORTED_FIELDS},
    )


def of_row(row: RegisterRow) -> Entry:
    return Entry(msgspec.convert(row.values, dict[str, Value]), msgspec.convert(row.places, list[Place]))


def _forms(value: Value) -> Iterator[str]:
    forms = folding.cut(value.text)
    yield from forms
    yield from filter(None, (patronymics.joined(*pair) for pair in pairwise(forms)))
    if value.day and value.day.year:
        yield str(value.day.year)


def _key(field: str, values: dict[str, Value]) -> str:
    value = values[field]
    if value.day:
        return value.day.key if value.day.year else ""
    text = f"{_surname(values)} {value.text}" if field == "name" else value.text
    forms = (folding.unmarked(form.translate(_ALPHABET)) for form in folding.cut(text))
    return " ".join(form.zfill(8) if form.isdigit() else form for form in forms)[:_LONGEST_KEY]


def _surname(values: dict[str, Value]) -> str:
    """Where it has no column, the last word with a capital; but "Hansen, Ole" has it first."""
    if "surname" in values:
        return values["surname"].text
    name = values["name"].text
    if first := re.fullmatch(r"(\w+), \w+\.?(?: \w+\.?)?", name):
        return first[1]
    return next((word for word in reversed(name.split()) if word[0].isupper()), "")
