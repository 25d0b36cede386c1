"""Hits as they are told. Each is searched for again first, as its page may have been closed or masked since."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from iiif import addresses
from portal.asking import MARKING, Asked
from portal.notebook import searches
from portal.notebook.alerts import matching
from portal.notebook.models import Entry, Hit
from search import rows
from search.gate import PUBLIC, Reader
from search.query import QueryError

_PAGES_NAMED = 10


class Item(NamedTuple):
    label: str
    excerpt: str
    address: str


class Notice(NamedTuple):
    """What a mail or a feed says of one search."""

    title: str
    items: list[Item]
    more: int
    address: str


def standing(entry: Entry, reader: Reader, hits: QuerySet[Hit]) -> list[Hit]:
    """Those that this reader would find now: the newest first, and then as they stand in their sources."""
    if not (listed := list(hits.order_by("-found", "page__source", "page__number"))):
        return []
    try:
        found = set(matching.pages(Asked(reader, entry.parameters), among=[hit.page_id for hit in listed]))
    except QueryError:  # Its watch is stopped for the same reason, and the notebook says so.
        return []
    return [hit for hit in listed if hit.page_id in found]


def notice(entry: Entry, reader: Reader, hits: Sequence[Hit]) -> Notice:
    """What is sent out cannot be called back, and is kept by others. So it quotes public pages only."""
    asked, page_ids = Asked(reader, entry.parameters), [hit.page_id for hit in hits[:_PAGES_NAMED]]
    results = rows.read(reader, asked.search, page_ids, 1)[1]
    public = set(PUBLIC.pages().filter(id__in=page_ids).values_list("id", flat=True))
    marking = {name: asked.get(name) for name in MARKING if asked.get(name)}
    items = []
    for result in results:
        hit, number = result.shown[0].hit, result.original_number or result.number
        items.append(
            Item(
                _("%(source)s, page %(number)s") % {"source": result.title, "number": number},
                f"{hit.before}{hit.match}{hit.after}" if result.page_id in public else "",
                addresses.absolute(reverse("permanent", args=[result.page_id], query=marking)),
            )
        )
    title = ngettext("%(count)s new page for “%(search)s”", "%(count)s new pages for “%(search)s”", len(hits))
    return Notice(
        title % {"count": len(hits), "search": searches.title(entry, reader)},
        items,
        len(hits) - len(items),
        addresses.absolute(reverse("notebook-hits", args=[entry.id])),
    )
