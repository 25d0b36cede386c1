"""Entries as their reader may see them now. A clipping is read from its page each time, through the gate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from iiif import addresses
from iiif.scans import Piece, Scan
from portal.asking import Asked
from portal.citing import clippings, references
from portal.citing.spots import Spot
from portal.notebook import searches
from portal.notebook.models import Entry
from search import folding
from search.gate import Reader
from search.transcript import Box

_PAGES_AT_A_TIME = 50
_PIXELS = {"page": 500, "line": 1200, "region": 900}


@dataclass
class Shown:
    entry: Entry
    reader: Reader
    spot: Spot | None
    """None for a search, and for a page that is closed or gone: the two must not be told apart."""

    @property
    def is_search(self) -> bool:
        return self.entry.page_id is None

    @cached_property
    def title(self) -> str:
        if self.is_search:
            return searches.title(self.entry, self.reader)
        return self.entry.name or (self.spot.page.source.title if self.spot else _("Clipping"))

    @cached_property
    def text(self) -> str:
        """The words that are searched for, or clipped."""
        return self.spot.text if self.spot else self.entry.parameters.get("s", "")

    @cached_property
    def details(self) -> str:
        """A clipping's reference, or what a search is narrowed to."""
        if self.is_search:
            return " · ".join(searches.limits(Asked(self.reader, self.entry.parameters)))
        return references.without_link(self.spot) if self.spot else ""

    @property
    def path(self) -> str:
        if self.is_search:
            return searches.address(self.entry)
        return self.spot.path("permanent") if self.spot else ""

    @property
    def address(self) -> str:
        return addresses.absolute(self.path)

    @property
    def citing_path(self) -> str:
        return self.spot.path("cite") if self.spot else ""

    @cached_property
    def picture(self) -> tuple[Box, list[Piece]] | None:
        if not self.spot or not (scan := Scan.of(self.spot.page)):
            return None
        frame = clippings.frame(self.spot)
        return frame, scan.pieces(self.spot.transcript.canvas, frame, _PIXELS[self.spot.kind])

    def has(self, wanted: str) -> bool:
        """Each of these words, also inside a longer one, in whatever case and with whatever accents."""
        whole = _plain(" ".join((self.entry.note, self.title, self.details, self.text)))
        return all(word in whole for word in _plain(wanted).split())


def _plain(text: str) -> str:
    return folding.unmarked(" ".join(folding.cut(text)))


def shown(entries: Sequence[Entry], reader: Reader) -> Iterator[Shown]:
    readable = reader.pages().select_related("text", "source__collection__parent").defer("text__tokens")
    for start in range(0, len(entries), _PAGES_AT_A_TIME):
        some = entries[start : start + _PAGES_AT_A_TIME]
        pages = readable.in_bulk({entry.page_id for entry in some if entry.page_id is not None})
        for entry in some:
            page = pages.get(entry.page_id)
            yield Shown(entry, reader, Spot.parse(page, entry.parameters) if page else None)
