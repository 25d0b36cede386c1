"""Brings a source's rows up to date. A page is read again only when something that it was read from has changed."""

from collections.abc import Iterable
from functools import partial

import msgspec
from django.db import transaction
from xxhash import xxh3_64_hexdigest

from indexer.locking import lock_sources
from indexer.registers import pages
from indexer.registers.pages import Handover, Sheet
from search import database
from search.formats import Format
from search.models import Page, RegisterRow, Source, TableLayout, TablePage
from search.registers import asking, entries

FORMAT = Format("register's handover", 1, Handover)
_PAGES_A_TURN = 50  # The source is locked meanwhile, and a mask must not have to wait long.
_PAGES = """
    SELECT p.id, concat_ws(' ', p.id, p.rule_id, p.rank, p.period, p.width, coalesce(t.edition, 0)),
           t.stamp, t.carry_stamp
    FROM search_page p LEFT JOIN search_tablepage t ON t.page_id = p.id WHERE p.source_id = %s ORDER BY p.number
"""


def build(source_ids: Iterable[int]) -> dict[int, str]:
    """The stage of work."""
    for source_id in source_ids:
        with transaction.atomic():
            # Whoever changes a text holds this lock, so no row is made from words that are being masked.
            layout = TableLayout.objects.filter(source__in=lock_sources(source_id)).first()
            if layout and not _turn(layout.source, layout):
                asking.refresh(source_id)
    return {}


def sheet_of(page_id: int | None, layout: TableLayout) -> Sheet | None:
    if not (page := Page.objects.select_related("source", "rule", "text").filter(id=page_id or -1).first()):
        return None
    said = TablePage.objects.filter(page=page).first() or TablePage(page_id=page.id, source_id=page.source_id)
    return Sheet(page, said, layout)


def handover_from(page_id: int | None) -> Handover:
    stored = TablePage.objects.filter(page=page_id or -1).values_list("carry", flat=True).first()
    return FORMAT.unpack(stored) if stored else Handover()


def _turn(source: Source, layout: TableLayout) -> bool:
    """True if nothing is left. It always starts at the first page, so it never builds on what is out of date."""
    described = _digest(
        layout.columns, layout.heading_rows, layout.is_spread, layout.fills_dates, source.period, source.title
    )
    listed = database.rows(_PAGES, [source.id])
    previous, handed, left = None, "", _PAGES_A_TURN
    for (page_id, state, old_stamp, carry_stamp), (next_id, next_state, *_) in zip(
        listed, [*listed[1:], (None, "")], strict=False
    ):
        if (stamp := _digest(described, handed, state, next_state)) != old_stamp:
            if not left:
                return False
            left -= 1
            carry_stamp = _rebuild(page_id, previous, next_id, layout, stamp)
        previous, handed = page_id, carry_stamp
    return True


def _rebuild(page_id: int, previous: int | None, following: int | None, layout: TableLayout, stamp: str) -> str:
    sheet = sheet_of(page_id, layout)
    assert sheet
    reading = pages.read(sheet, handover_from(previous), partial(sheet_of, following, layout))
    RegisterRow.objects.filter(page=page_id, is_of_form=False).delete()
    RegisterRow.objects.bulk_create((entries.as_row(entry, sheet.page) for entry in reading.entries), batch_size=500)
    said = sheet.said
    said.fit, said.row_count, said.stamp = reading.fit, len(reading.entries), stamp
    said.carry = FORMAT.pack(reading.handover)
    said.carry_stamp = xxh3_64_hexdigest(said.carry)
    said.save()
    if reading.handover.right_half and following:
        # Rows now rest on it, so a change to its text must be noticed even if its own turn has not come.
        TablePage.objects.get_or_create(page_id=following, source_id=layout.source_id)
    return said.carry_stamp


def _digest(*values: object) -> str:
    return xxh3_64_hexdigest(msgspec.json.encode(values, order="deterministic"))
