"""The parameters of a search, as the result page and the API both take them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from search import facets, folding, naming, offers, parsing, pins, results, searching
from search.facets import Facets
from search.gate import Reader
from search.geography import Area
from search.index import COUNTED
from search.meaning import finding, passages, related, vectors
from search.meaning.scope import ANY_PAGE, Scope
from search.models import PUBLIC_ID, Collection, Source
from search.offers import Spelling
from search.query import All, Phrase, Query, QueryError, Word
from search.results import Results
from search.retrieval import ORDERS, Filters, Window
from search.searching import Choices, Search

MARKING = ("s", "exact", "on", "off", "name", "pin", "area")
"""The parameters that decide what is marked on a page."""
NARROWING = ("periodFrom", "periodTo", "undated", "source", "archive", "area", *COUNTED)
_MOST_NAMES = 8
_NO_SUCH = 0  # An id that nothing has: a closed source and a missing one give the same answer.


class Overview(NamedTuple):
    facets: Facets
    spellings: list[Spelling]


@dataclass
class Asked:
    reader: Reader
    parameters: Mapping[str, str]
    is_for_map: bool = False
    """With nothing to search for, a map shows every pin."""

    @property
    def text(self) -> str:
        return self.get("s")

    @property
    def is_search(self) -> bool:
        return any(map(self.get, ("s", "name", "pin", "area")))

    @property
    def is_by_meaning(self) -> bool:
        return bool(self.text) and self.is_on("meaning")

    @cached_property
    def names(self) -> list[str]:
        names = list(dict.fromkeys(filter(None, self.get("name").split(","))))
        if len(names) > _MOST_NAMES or not all(re.fullmatch(PUBLIC_ID, name) for name in names):
            complaint = _("`name` takes the ids of at most %(most)s names, with commas between them.")
            raise QueryError(complaint % {"most": _MOST_NAMES})
        return names

    @cached_property
    def pins(self) -> list[int]:
        ids = list(dict.fromkeys(filter(None, self.get("pin").split(","))))
        if len(ids) > _MOST_NAMES or not all(re.fullmatch("[1-9][0-9]{0,9}", one) for one in ids):
            complaint = _("`pin` takes the ids of at most %(most)s places, with commas between them.")
            raise QueryError(complaint % {"most": _MOST_NAMES})
        return list(map(int, ids))

    @cached_property
    def search(self) -> Search:
        """A name or a pin that is chosen is searched for like a word, and so is marked like one."""
        choices = Choices(self.is_on("exact"), self.listed("on"), self.listed("off"))
        chosen = [Word(name, kind="name") for name in self.names] + [Word(str(pin), kind="pin") for pin in self.pins]
        if not (self.text or chosen) and (self.is_for_map or self.is_search):
            return self._search_for_pins()
        query = parsing.parse(self.text) if self.text or not chosen else Query(All(()))
        if chosen:
            query = query._replace(root=All((query.root, *(Phrase((word,)) for word in chosen))[not self.text :]))
        return searching.of(query, self.reader, choices)

    @cached_property
    def scope(self) -> Scope:
        """For a search by meaning."""
        chosen = Asked(self.reader, {name: self.get(name) for name in ("name", "pin")})
        return Scope(self.reader, self.filters, chosen.search if chosen.is_search else ANY_PAGE)

    def _search_for_pins(self) -> Search:
        """Those in the area; or where it has too many to name, all on the pages that have one there."""
        word = Word("*", kind="pin")
        search = Search(Query(Phrase((word,))), {word: (naming.ANY_PIN,)})
        if self.filters.area and not self.is_for_map:
            every_year = Filters(terms=self.filters.terms, area=self.filters.area)
            found = pins.find(search, every_year, self.reader.gate(), None, searching.MOST_OF_A_PATTERN)
            if not found.is_cut_off:
                return Search(search.query, {word: tuple(str(one.pin.place_id) for one in found.places)})
        return search

    @property
    def page(self) -> int:
        return self.number("page", gettext_noop("The page must be a number from 1 up."), 1, 10**9) or 1

    @property
    def is_grouped(self) -> bool:
        if self.get("group") not in ("", "source"):
            raise QueryError(_("Results can be grouped by source only: group=source."))
        return bool(self.get("group"))

    @cached_property
    def source(self) -> Source | None:
        return self.reader.source_named(self.get("source")) if self.get("source") else None

    @cached_property
    def collection(self) -> Collection | None:
        return self.reader.collection_named(self.get("archive")) if self.get("archive") else None

    @cached_property
    def filters(self) -> Filters:
        complaint = gettext_noop("Write each year with digits alone, such as 1874.")
        year_from, year_to = (self.number(name, complaint, 0, 9999) for name in ("periodFrom", "periodTo"))
        if year_from is not None and year_to is not None and year_from > year_to:
            complaint = _("The period ends before it begins. Try from %(first)s to %(last)s.")
            raise QueryError(complaint % {"first": year_to, "last": year_from})
        terms: dict[str, int | str] = {name: self.get(name) for name in COUNTED if self.get(name)}
        if self.get("source"):
            terms["source"] = self.source.id if self.source else _NO_SUCH
        if self.get("archive"):
            terms["collections"] = self.collection.id if self.collection else _NO_SUCH
        area = Area.parse(self.get("area")) if self.get("area") else None
        if self.is_on("undated"):
            return Filters(only_undated=True, terms=terms, area=area)
        return Filters(year_from, year_to, terms=terms, area=area)

    def get(self, name: str) -> str:
        return self.parameters[name].replace("\0", " ").strip() if name in self.parameters else ""

    def is_on(self, name: str) -> bool:
        return self.get(name).lower() in ("1", "true", "on")

    def listed(self, name: str) -> list[str]:
        return [folding.exact(form.strip().replace(" ", "_")) for form in self.get(name).split(",") if form]

    def number(self, name: str, complaint: str, least: int, most: int) -> int | None:
        if not (text := self.get(name)):
            return None
        if not (text.isdecimal() and len(text) <= 10) or not least <= int(text) <= most:
            raise QueryError(_(complaint))
        return int(text)

    def results(self, *, size: int, hit_limit: int) -> Results:
        if (order := self.get("sort") or "relevance") not in ORDERS:
            raise QueryError(_("Results can be sorted by %(orders)s.") % {"orders": ", ".join(ORDERS)})
        if (after := self.get("after")) and (self.is_grouped or not re.fullmatch(PUBLIC_ID, after)):
            raise QueryError(_("`after` takes the id of the last result before it, in a list that is not grouped."))
        window = Window(size, (self.page - 1) * size, order, int(after, 16) if after else None, self.is_grouped)
        return results.find(self.reader, self.search, self.filters, window, hit_limit)

    def passages(self, *, size: int) -> Results:
        found, start = finding.find(self.text, self.scope), (self.page - 1) * size
        listed = [passages.result_of(one.passage) for one in found[start : start + size]]
        return Results(listed, len(found), 0, self.scope.is_partial, None)

    def related_words(self) -> list[tuple[str, int]]:
        return related.to(self.search, self.filters, self.reader.gate()) if vectors.model() else []

    def begin_overview(self) -> Callable[[], Overview]:
        """Returns what finishes it."""
        within = self.search, self.filters, self.reader.gate()
        finish_counting = facets.begin(*within, self.reader)

        def finish() -> Overview:
            (spellings, is_partial), counted = offers.found(*within), finish_counting()
            return Overview(counted._replace(is_partial=counted.is_partial or is_partial), spellings)

        return finish

    def pages_by_source(self, found: Results) -> dict[str, int]:
        slugs = [result.slug for result in found.results] if self.is_grouped else []
        return facets.pages_by_source(self.search, self.filters, self.reader.gate(), slugs) if slugs else {}

    def near_searches(self) -> list[tuple[str, int]]:
        """This search with one word changed, or else its words one by one; and the pages that each finds."""

        def changed(one: Spelling) -> str:
            return folding.PART.sub(
                lambda part: one.label if folding.exact(part[0]) == one.word else part[0], self.text
            )

        within = self.search, self.filters, self.reader
        near = {text: one.pages for one in offers.near(*within) if (text := changed(one)) != self.text}
        return list((near or {one.label: one.pages for one in offers.apart(*within)}).items())
