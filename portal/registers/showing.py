"""Entries as a reader sees them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.urls import reverse
from django.utils.formats import date_format

from portal.citing.spots import measured
from search.models import Page
from search.registers.columns import Field
from search.registers.entries import Entry, Place, Value


class Cell(NamedTuple):
    field: Field
    value: Value | None

    @property
    def date(self) -> str:
        """Empty, if no year is known: it is then shown as it is written."""
        if not (self.value and (day := self.value.day) and day.year):
            return ""
        if not day.month:
            return str(day.year)
        return date_format(date(day.year, day.month, day.day or 1), "DATE_FORMAT" if day.day else "YEAR_MONTH_FORMAT")


class Link(NamedTuple):
    page: Page
    address: str


class Shown(NamedTuple):
    cells: list[Cell]
    links: list[Link]


def shown(entries: Sequence[Entry], fields: Sequence[Field]) -> list[Shown]:
    """The entries have passed the gate."""
    page_ids = {place.page_id for entry in entries for place in entry.places}
    pages = Page.objects.select_related("source").in_bulk(page_ids)
    return [
        Shown(
            [Cell(field, entry.values.get(field.name)) for field in fields],
            [_link(pages[place.page_id], place) for place in entry.places],
        )
        for entry in entries
        if all(place.page_id in pages for place in entry.places)
    ]


def _link(page: Page, place: Place) -> Link:
    """The whole row is marked on a scan. In a text alone, its name is."""
    is_on_scan = page.has_scan and place.box
    box = place.box if is_on_scan else place.line_box
    query = ({} if is_on_scan else {"line": place.line_id}) | (measured(page, box) if box else {})
    return Link(page, reverse("permanent", args=[page.id], query=query).replace("%2C", ","))
