"""Writes prepared pages to PostgreSQL, together with the work that they call for."""

from typing import Any

from django.db.models import F
from psycopg.types.json import Jsonb

from iiif import blackouts
from indexer import access
from indexer.correcting import reloading
from indexer.geometry.placing import Canvas
from indexer.loading import ranking
from indexer.loading.preparing import Known, Prepared, ScanFile
from indexer.masking import keeping
from indexer.ocr.models import MachineReading
from indexer.sorting.asking import read_forms
from indexer.work import queue
from search import database, index, packing, periods
from search.models import AccessRule, Delivery, Page, Source, Work, random_id
from search.transcript import NO_FILE

_PAGE_COLUMNS = {
    **{"id": "int8", "source_id": "int8", "rule_id": "int8", "own_rule_id": "int8"},
    **{"version": "int4", "number": "int4"},
    "rank": "float8",
    **{"width": "int4", "height": "int4", "stem": "text", "file_digest": "int8", "text_digest": "int8"},
    **{"original_number": "int4", "period": "text", "year_from": "int2", "year_to": "int2"},
    **{"scan_origin": "text", "scan_stamp": "text", "scan_digest": "int8", "scan_orientation": "int2"},
    **{"scan_dpi": "float8", "remote_scan": "jsonb", "blackouts": "bytea"},
}
TEXT_COLUMNS = {"page_id": "int8", "packed": "bytea", "outline": "bytea", "tokens": "bytea", "buckets": "int4[]"}


def known_pages(source: Source) -> list[Known]:
    rows = database.rows(
        """SELECT id, stem, file_digest, text_digest, original_number, period, scan_digest, scan_origin, scan_stamp,
                  remote_scan, width, height, scan_orientation, scan_dpi
           FROM search_page WHERE source_id = %s ORDER BY number""",
        [source.id],
    )
    known = []
    for (
        id_,
        stem,
        file_digest,
        text_digest,
        number,
        period,
        scan_digest,
        origin,
        stamp,
        remote,
        *canvas,
    ) in rows:
        scan = None if scan_digest is None else ScanFile(Canvas(*canvas), scan_digest, origin, stamp, remote)
        known.append(Known(id_, stem, file_digest, text_digest, scan, number, period))
    return known


def add(source: Source, pages: list[Prepared], own_rule: AccessRule | None) -> tuple[list[int], list[index.Write]]:
    """Puts them last. Returns the new ids, and the index writes whose work this session now holds."""
    new = {random_id(): (number, page) for number, page in enumerate(pages, source.page_count + 1)}
    rule = access.combined(source, own_rule)
    rules = rule.id, own_rule and own_rule.id
    rows, texts, deliveries, work = [], [], [], []
    for page_id, (number, page) in new.items():
        assert page.served
        *plain, remote = _columns(page).values()
        scan = *plain, remote and Jsonb(remote), _cover(page)
        rows.append((page_id, source.id, *rules, 1, number, number, *page.canvas, *scan))
        texts.append((page_id, *page.served.stored))
        if page.delivered:
            deliveries.append((page_id, page.delivered))
        work += [(page_id, stage) for stage in _stages(page, None)]
    database.copy("search_page", _PAGE_COLUMNS, rows)
    database.copy("search_text", TEXT_COLUMNS, texts)
    database.copy("search_delivery", {"page_id": "int8", "compressed": "bytea"}, deliveries)
    queue.ask_for_new_pages(source.id, work, holding=Work.Stage.INDEX)
    to_mask = source.pages.in_bulk([page_id for page_id, (_, page) in new.items() if page.found])
    writes = []
    for page_id, (number, page) in new.items():
        served = page.served
        assert served
        if page.found:
            served = keeping.store(to_mask[page_id], packing.unpack(served.stored.packed), page.found)
        placed = index.Placed(page_id, 1, rule, *_years(page), number, served.has_table)
        writes.append(index.put(placed, source, served.index_rows))
    return list(new), writes


def update(page: Prepared, known: Known, *, is_corrected: bool) -> bool:
    """Stores what differs. True if a reader could tell."""
    columns = _columns(page)
    if columns == _columns(known) and not page.served:
        return False
    if page.served:
        columns["width"], columns["height"] = page.canvas
    if page.served and known.file_digest == NO_FILE:
        columns["blackouts"] = _cover(page)  # Any masks are laid again below.
        MachineReading.objects.filter(page=known.id).delete()
    elif known.file_digest == NO_FILE:
        del columns["text_digest"]  # It may have been read since this load began.
    if page.delivered:
        Delivery.objects.update_or_create(page_id=known.id, defaults={"compressed": page.delivered})
    if page.scan and known.scan and page.scan.digest != known.scan.digest:
        columns["pyramid"] = ""
    stored = Page.objects.filter(id=known.id)
    stages = _stages(page, known)
    stored.update(**columns, version=F("version") + int(bool(stages)))
    for stage in stages:
        (queue.ask_again if stage == Work.Stage.READ else queue.ask)(stored, stage)
    if page.served and is_corrected:
        reloading.reload(known.id, packing.unpack(page.served.stored.packed))
    elif page.served:
        keeping.replace_reading(known.id, page.served, has_numbers=page.has_numbers)
    elif page.period != known.period and stored.filter(unmasked__isnull=False).exists():
        keeping.redo(known.id)
    if page.period != known.period:
        read_forms(stored)
    return Work.Stage.INDEX in stages or page.original_number != known.original_number


def renumber(ids: list[int]) -> int:
    """Numbers the pages in this order. Returns how many have moved."""
    moved = database.rows(
        """UPDATE search_page p SET number = place FROM unnest(%s::bigint[]) WITH ORDINALITY AS o (id, place)
           WHERE p.id = o.id AND p.number <> place RETURNING 1""",
        [ids],
    )
    ranks = dict(database.rows("SELECT id, rank FROM search_page WHERE id = ANY(%s::bigint[])", [ids]))
    if new := {ids[place]: rank for place, rank in ranking.repaired([ranks[id_] for id_ in ids]).items()}:
        database.rows(
            """UPDATE search_page p SET rank = new.rank, version = version + 1
               FROM unnest(%s::bigint[], %s::float8[]) AS new (id, rank) WHERE p.id = new.id""",
            [list(new), list(new.values())],
        )
        queue.ask(Page.objects.filter(id__in=new), Work.Stage.INDEX)
        read_forms(Page.objects.filter(id__in=new))
    return len(moved)


def _stages(page: Prepared, known: Known | None) -> list[Work.Stage]:
    is_new_or_redated = page.served or (known and page.period != known.period)
    wanted = {
        Work.Stage.INDEX: is_new_or_redated,
        Work.Stage.PYRAMID: page.scan and (page.scan.origin or known) and page.scan != (known and known.scan),
        Work.Stage.ALIGN: page.scan and page.served and page.served.wants_alignment,
        Work.Stage.READ: page.served and page.is_unread,
        Work.Stage.ANALYSE: is_new_or_redated and not (page.served and page.is_unread),
    }
    return [stage for stage, is_wanted in wanted.items() if is_wanted]


def _cover(page: Prepared) -> bytes | None:
    return blackouts.whole(*page.canvas) if page.is_unread else None


def _years(page: Prepared | Known) -> tuple[int | None, int | None]:
    return periods.parse(page.period)[1:] if page.period else (None, None)


def _columns(page: Prepared | Known) -> dict[str, Any]:
    scan = page.scan or ScanFile(Canvas(0, 0), 0)
    year_from, year_to = _years(page)
    return {
        "stem": page.stem,
        "file_digest": page.file_digest,
        "text_digest": page.text_digest,
        "original_number": page.original_number,
        "period": page.period,
        "year_from": year_from,
        "year_to": year_to,
        "scan_origin": scan.origin,
        "scan_stamp": scan.stamp,
        "scan_digest": page.scan and scan.digest,
        "scan_orientation": scan.canvas.orientation,
        "scan_dpi": scan.canvas.dpi,
        "remote_scan": scan.remote,
    }
