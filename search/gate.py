"""The one access gate. Searches, rows and images all ask PostgreSQL, now, which rules a reader passes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from django.conf import settings
from django.db.models import F, Func, IntegerField, Max, OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.http import HttpRequest

from search import database
from search.models import Collection, Page, Source

_MOST_WITHHELD_PAGES = 500  # Past this, the whole source is left out until the index has caught up.

_PASSES = """(concat({0}.audience, {0}.group_id) = ANY($1::text[]) OR 'staff' = ANY($1::text[])
    OR {0}.opens <= current_date)"""
# $1 is the reader's audiences.
PASSED_RULES = f"""
    SELECT own.id FROM search_accessrule own WHERE {_PASSES.format("own")} AND (own.within_id IS NULL OR EXISTS (
        SELECT FROM search_accessrule wider WHERE wider.id = own.within_id AND {_PASSES.format("wider")}))
"""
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
    groups: tuple[int, ...] = ()

    @property
    def audiences(self) -> list[str]:
        belongs = {"public": True, "members": self.is_member, "staff": self.is_staff}
        return [audience for audience, passes in belongs.items() if passes] + [f"group{one}" for one in self.groups]

    def gate(self) -> Gate:
        return msgspec.json.decode(database.hot_rows(_GATE, database.array(self.audiences))[0][0], type=Gate)

    def sources(self) -> QuerySet[Source]:
        """Each has the number of its pages that this reader may see as `pages_shown`."""
        closed = Page.objects.filter(source=OuterRef("id"), own_rule__isnull=False).exclude(own_rule__in=self.rules())
        hidden = Subquery(closed.values(count=Func("id", function="count")), output_field=IntegerField())
        sources = Source.objects.filter(rule__in=self.rules()).annotate(pages_shown=F("page_count") - hidden)
        return sources.filter(pages_shown__gt=0).select_related("rule")

    def pages(self) -> QuerySet[Page]:
        return Page.objects.filter(rule__in=self.rules())

    def last_number(self, source: Source) -> int:
        return self.pages().filter(source=source).aggregate(last=Max("number"))["last"] or 1

    def source_named(self, slug: str) -> Source | None:
        """The source that has this slug, or once had it."""
        sources = self.sources()
        return sources.filter(slug=slug).first() or sources.filter(former_slugs=slug).first()

    def collection_named(self, slug: str) -> Collection | None:
        """An archive or series is there only for readers who can see something in it."""
        collection = Collection.objects.filter(slug=slug).first()
        return collection if collection and self.sources().filter(lineage__contains=[collection.id]).exists() else None

    def rules(self) -> RawSQL:
        return RawSQL(PASSED_RULES.replace("$1", "%s"), [self.audiences] * PASSED_RULES.count("$1"))


PUBLIC = Reader()


def token_of(request: HttpRequest) -> str | None:
    """None if it brings none. Another scheme, such as a proxy's Basic, is not ours."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def is_identified(request: HttpRequest) -> bool:
    """Whether the request says who is asking, by a session or an API token."""
    return token_of(request) is not None or settings.SESSION_COOKIE_NAME in request.COOKIES


def reader_of(request: HttpRequest) -> Reader:
    # With no one to look up, the answer stays the same for all.
    return reader_for(request.user) if is_identified(request) else PUBLIC


def reader_for(user: Any) -> Reader:
    """With the rights that the account has now. No account, or one that is switched off, has the public's."""
    if not (user and user.is_active):
        return PUBLIC
    return Reader(user.is_member, user.is_staff, tuple(user.groups.order_by("id").values_list("id", flat=True)))
