"""The one access gate. Searches, rows and images all ask PostgreSQL, now, which rules a reader passes."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from search import database
from search.models import AccessRule, Collection, Page, Source

_MOST_WITHHELD_PAGES = 500  # Past this, the whole source is left out until the index has caught up.

PASSED_RULES = "SELECT id FROM search_accessrule WHERE audience = ANY($1)"  # $1 is the reader's audiences.
# The stamp differs whenever the gate does, and never returns to an old value.
GATE_STATE = f"""
    SELECT rules, concat(
        rules, (SELECT withholdings FROM search_installation), '-', (SELECT count(*) FROM search_work WHERE withholds)
    ) AS stamp
    FROM (SELECT array({PASSED_RULES}) OFFSET 0) AS passed (rules)
"""
_GATE = f"""
    WITH withheld AS (
        SELECT source_id, count(*) > {_MOST_WITHHELD_PAGES} AS is_whole, array_agg(page_id) AS pages
        FROM search_work WHERE withholds GROUP BY source_id
    )
    SELECT json_build_array(rules, array(SELECT unnest(pages) FROM withheld WHERE NOT is_whole),
                            array(SELECT source_id FROM withheld WHERE is_whole), stamp)
    FROM ({GATE_STATE}) AS state
""".encode()


class Gate(NamedTuple):
    """What a search of the index must be limited to."""

    rules: list[int]
    withheld_pages: list[int]
    withheld_sources: list[int]
    stamp: str


@dataclass(frozen=True)
class Reader:
    is_member: bool = False
    is_staff: bool = False

    @property
    def audiences(self) -> list[str]:
        belongs = {"public": True, "members": self.is_member or self.is_staff, "staff": self.is_staff}
        return [audience for audience, passes in belongs.items() if passes]

    def gate(self) -> Gate:
        return msgspec.json.decode(database.hot_rows(_GATE, database.array(self.audiences))[0][0], type=Gate)

    def sources(self) -> QuerySet[Source]:
        return Source.objects.filter(rule__in=self._rules(), page_count__gt=0).select_related("rule")

    def pages(self) -> QuerySet[Page]:
        return Page.objects.filter(rule__in=self._rules())

    def source_named(self, slug: str) -> Source | None:
        """The source that has this slug, or once had it."""
        sources = self.sources()
        return sources.filter(slug=slug).first() or sources.filter(former_slugs=slug).first()

    def collection_named(self, slug: str) -> Collection | None:
        """An archive or series is there only for readers who can see something in it."""
        collection = Collection.objects.filter(slug=slug).first()
        return collection if collection and self.sources().filter(lineage__contains=[collection.id]).exists() else None

    def _rules(self) -> QuerySet[AccessRule]:
        return AccessRule.objects.filter(audience__in=self.audiences)


PUBLIC = Reader()


def is_identified(request: HttpRequest) -> bool:
    """Whether the request says who is asking, by a session or an API token."""
    has_token = request.headers.get("Authorization", "").lower().startswith("bearer ")
    return has_token or settings.SESSION_COOKIE_NAME in request.COOKIES


def reader_of(request: HttpRequest) -> Reader:
    # With no one to look up, the answer stays the same for all.
    if not is_identified(request) or not request.user.is_authenticated:
        return PUBLIC
    return Reader(is_member=True, is_staff=request.user.is_staff)
