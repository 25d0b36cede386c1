"""Contact sheets: the sets into which a source's pages are sorted."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import Count, Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _

from iiif.scans import Scan
from indexer.sorting.models import ODD, Look
from portal.review import posting
from search.models import Page, PageKind, Source

_THUMBNAIL_WIDTH, _SAMPLES = 240, 8
_IS_UNSORTED = Q(is_by_staff=False, is_blank=False, turn=0, page__kind=None)


class Card(NamedTuple):
    look: Look
    thumbnail: str


class Sheet(NamedTuple):
    title: str
    query: dict[str, str | int]
    looks: QuerySet[Look]
    size: int = 0
    kind: PageKind | None = None

    @property
    def address(self) -> str:
        return f"?{urlencode(self.query)}"

    @property
    def samples(self) -> list[Card]:
        """Ids are random, so these are from all over it."""
        chosen = list(self.looks.order_by("page").values_list("page", flat=True)[:_SAMPLES])
        return cards(in_order(self.looks.filter(page__in=chosen)))


def groups(source: Source) -> list[Sheet]:
    """The largest first."""
    unsorted = _looks(source).filter(_IS_UNSORTED, cluster__gt=ODD)
    sizes = unsorted.values_list("cluster").annotate(size=Count("page")).order_by("-size", "cluster")
    return [
        Sheet(_("Group %(number)s") % {"number": number}, {"group": cluster}, unsorted.filter(cluster=cluster), size)
        for number, (cluster, size) in enumerate(sizes, 1)
    ]


def of_kinds(source: Source) -> list[Sheet]:
    kinds = PageKind.objects.filter(pages__source=source).annotate(size=Count("pages")).order_by("-size", "name")
    return [Sheet(one.name, {"kind": one.id}, _looks(source).filter(page__kind=one), one.size, one) for one in kinds]


def apart(source: Source) -> list[Sheet]:
    lists = {
        "doubtful": (_("Doubtful"), Q(guess__isnull=False)),
        "turned": (_("Upside down or sideways"), Q(turn__gt=0)),
        "blank": (_("Blank"), Q(is_blank=True)),
        "odd": (_("Like no others"), _IS_UNSORTED & Q(cluster=ODD, guess=None)),
        "none": (_("Said to be of no kind"), Q(is_by_staff=True, page__kind=None)),
    }
    own = {name: (title, _looks(source).filter(which)) for name, (title, which) in lists.items()}
    return [Sheet(title, {"list": name}, looks, looks.count()) for name, (title, looks) in own.items()]


def named_in(query: QueryDict, source: Source) -> Sheet | None:
    every = groups(source) if "group" in query else of_kinds(source) if "kind" in query else apart(source)
    asked = {name: posting.number(query.get(name)) for name in ("group", "kind")} | {"list": query.get("list")}
    return next((one for one in every if one.query.items() <= asked.items()), None)


def in_order(looks: QuerySet[Look]) -> QuerySet[Look]:
    return looks.select_related("page", "guess").defer("layout", "guess__form").order_by("page__number")


def cards(looks: Iterable[Look]) -> list[Card]:
    return [Card(look, thumbnail(look.page)) for look in looks]


def thumbnail(page: Page) -> str:
    return scan.whole((page.width, page.height), _THUMBNAIL_WIDTH) if (scan := Scan.of(page)) else ""


def _looks(source: Source) -> QuerySet[Look]:
    return Look.objects.filter(source_id=source.id)
