"""Hits as they are told. Each is searched for again first, as its page may have been closed or masked since."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from iiif import addresses
from portal.asking import Asked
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


class News:
    """Of one search. Its words are looked up once, however many notices it has."""

    def __init__(self, entry: Entry, reader: Reader) -> None:
        self.entry, self.asked = entry, Asked(reader, entry.parameters)

    @cached_property
    def title(self) -> str:
        return searches.title(self.entry, self.asked.reader)

    def standing(self, **conditions: object) -> list[Hit]:
        """The hits that this reader would find now: the newest first, and then as they stand in their sources."""
        hits = Hit.objects.filter(watch=self.entry.id, **conditions)
        if not (listed := list(hits.order_by("-found", "page__source", "page__number"))):
            return []
        try:
            found = set(matching.pages(self.asked, among=[hit.page_id for hit in listed]))
        except QueryError:  # Its watch is stopped for the same reason, and the notebook says so.
            return []
        return [hit for hit in listed if hit.page_id in found]

    def notice(self, hits: Sequence[Hit]) -> Notice:
        """What is sent out cannot be called back, and is kept by others. So it quotes public pages only."""
        page_ids = [hit.page_id for hit in hits[:_PAGES_NAMED]]
        results = rows.read(self.asked.reader, self.asked.search, page_ids, 1)[1]
        public = set(PUBLIC.pages().filter(id__in=page_ids).values_list("id", flat=True))
        items = [self._item(result, is_quoted=result.page_id in public) for result in results]
        title = ngettext("%(count)s new page for “%(search)s”", "%(count)s new pages for “%(search)s”", len(hits))
        return Notice(
            title % {"count": len(hits), "search": self.title},
            items,
            len(hits) - len(items),
            addresses.absolute(reverse("notebook-hits", args=[self.entry.id])),
        )

    def _item(self, result: rows.Result, *, is_quoted: bool) -> Item:
        hit, number = result.shown[0].hit, result.original_number or result.number
        marking = searches.marking(self.entry.parameters)
        return Item(
            _("%(source)s, page %(number)s") % {"source": result.title, "number": number},
            f"{hit.before}{hit.match}{hit.after}" if is_quoted else "",
            addresses.absolute(reverse("permanent", args=[result.page_id], query=marking)),
        )
