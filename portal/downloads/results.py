"""A result list as the rows of a spreadsheet, one for each page, in the list's own order."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from iiif.addresses import absolute
from portal import spreadsheets
from portal.asking import MARKING, Asked
from portal.downloads import sealing
from portal.downloads.models import Download
from portal.downloads.pieces import Piece
from search import queueing, rows
from search.models import Source
from search.retrieval import Window, find_pages
from search.rows import Result

MOST_ROWS = 50_000
_BATCH = 500
_HITS_READ = 5


class Incomplete(Exception):
    """The search ran out of time, and a list with gaps would pass for whole."""


def headings() -> list[str]:
    where = [_("Source"), _("Period"), _("Page"), _("Hits"), _("Found as"), _("Text")]
    return [*where, _("Archive"), _("Series"), _("Reference"), _("Link")]


def pieces(download: Download) -> Iterator[Piece]:
    asked, has = Asked(download.reader, download.parameters), set(download.page_ids)
    after = download.page_ids[-1] if has else None
    marking = {name: asked.get(name) for name in MARKING if asked.get(name)}
    while size := min(_BATCH, MOST_ROWS - len(has)):
        window = Window(size, order=asked.get("sort") or "relevance", after=after)
        with queueing.turn(is_heavy=asked.search.is_heavy):
            found = find_pages(asked.search, asked.filters, asked.reader.gate(), window)
        if found.is_partial:
            raise Incomplete
        if not found.page_ids:
            return
        marks = dict(sealing.among(asked.reader.pages(), found.page_ids).values_list("id", sealing.mark()))
        new = [page_id for page_id in found.page_ids if page_id in marks and page_id not in has]
        listed = rows.read(asked.reader, asked.search, new, _HITS_READ)[1]
        sources = Source.objects.select_related("collection__parent").defer("structure", "descriptions")
        by_slug = sources.in_bulk({one.slug for one in listed}, field_name="slug")
        table = [_row(one, by_slug[one.slug], marking) for one in listed if one.slug in by_slug]
        yield Piece({one: marks[one] for one in new}, b"".join(spreadsheets.lines(table, download.delimiter)))
        if len(found.page_ids) < size:
            return
        has.update(new)
        after = found.page_ids[-1]


def _row(result: Result, source: Source, marking: dict[str, str]) -> list[str | int]:
    hit, trail = result.shown[0].hit, [one.name for one in source.trail()]
    return [
        result.title,
        result.period,
        result.original_number or result.number,
        result.hit_count,
        ", ".join(dict.fromkeys(one.hit.match for one in result.shown)),
        f"{hit.before}{hit.match}{hit.after}".strip(),
        "".join(trail[:1]),
        ", ".join(trail[1:]),
        source.reference,
        absolute(reverse("permanent", args=[result.page_id], query=marking)),
    ]
