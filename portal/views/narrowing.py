"""The controls beside a list of results. Each is a link to the same search with one thing changed."""

import math
from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from iiif.addresses import local
from portal.asking import MARKING, Asked
from search import names, results
from search.facets import OF_NAMES, Facets
from search.models import Place, language_name
from search.offers import Spelling

_FACETS = {
    "archive": _("Archive"),
    "kind": _("Kind"),
    "page_kind": _("Kind of page"),
    "subject": _("Subject"),
    "place": _("Place of the source"),
    "language": _("Language"),
}
_ORDERS = {"": _("Best match"), "date": _("Oldest"), "newest": _("Newest"), "source": _("Source order")}
_SPELLINGS_IN_SIGHT = 8
_MOST_BARS = 30
_STRIP_PARTS = 12  # Each can still be touched on a phone.
_BARS_A_PART = 5
_NAMES_IN_SIGHT = 6


class Link(NamedTuple):
    label: str
    url: str
    pages: int = 0
    is_on: bool = False
    share: float = 0
    """Of the highest bar, in per cent."""


def address(asked: Asked, **changes: str | int | None) -> str:
    """From the start of the list, or of the map that the reader is on."""
    return local("/map/" if asked.is_for_map else "/") + query(asked, **changes)


def query(asked: Asked, **changes: str | int | None) -> str:
    parameters = {**asked.parameters, "page": None, "after": None, **changes}
    return "?" + "&".join([_written(name, value) for name, value in parameters.items() if value])


@lru_cache(maxsize=256)
def _written(name: str, value: str | int) -> str:
    """A page has some hundred links, which differ in one parameter each."""
    return f"{quote_plus(name)}={quote_plus(str(value))}"


def orders(asked: Asked) -> list[Link]:
    chosen = asked.get("sort").removeprefix("relevance")
    return [Link(str(label), address(asked, sort=order), is_on=order == chosen) for order, label in _ORDERS.items()]


def spellings(asked: Asked, found: list[Spelling]) -> list[dict[str, Any]]:
    """Nothing for a word that stands only as it was typed."""
    are_on, are_off = asked.listed("on"), asked.listed("off")

    def switch(one: Spelling) -> Link:
        on, off = [form for form in are_on if form != one.form], [form for form in are_off if form != one.form]
        if one.is_on == one.is_likely:
            (off if one.is_on else on).append(one.form)
        elif one.is_likely and one.form not in are_off:  # A limit has left it out.
            on.append(one.form)
        return Link(one.label, address(asked, on=",".join(on), off=",".join(off)), one.pages, one.is_on)

    rows = []
    for word, group in groupby(found, key=lambda one: one.word):
        own = sorted(group, key=lambda one: (not one.is_likely, one.form != word))
        if any(one.form != word or not one.is_on for one in own):
            links = list(map(switch, own))
            rest = links[_SPELLINGS_IN_SIGHT:]
            is_open = any(one.form in are_on + are_off for one in own[_SPELLINGS_IN_SIGHT:])
            rows.append({"word": word, "first": links[:_SPELLINGS_IN_SIGHT], "rest": rest, "is_open": is_open})
    return rows


def decades(asked: Asked, facets: Facets) -> list[Link]:
    """A bar for each, empty ones too, unless an outlier would leave no room for the rest."""
    if not facets.decades:
        return []
    every = range(min(facets.decades), max(facets.decades) + 1, 10)
    highest, filters = max(facets.decades.values()), asked.filters
    is_limited = filters.year_from is not None or filters.year_to is not None
    return [
        Link(
            str(start),
            address(asked, periodFrom=start, periodTo=start + 9, undated=None),
            pages := facets.decades.get(start, 0),
            is_limited and (filters.year_from or 0) <= start + 9 and start <= (filters.year_to or 9999),
            round(100 * pages / highest),
        )
        for start in (every if len(every) <= _MOST_BARS else facets.decades)
    ]


def groups(asked: Asked, facets: Facets) -> list[tuple[StrOrPromise, list[Link]]]:
    listed: list[tuple[StrOrPromise, list[Link]]] = []
    for name, title in _FACETS.items():
        values = [one for one in facets.values[name] if one.value != asked.get(name)]
        if values:
            title = _("Series") if name == "archive" and asked.collection else title
            listed.append((title, [Link(one.label, address(asked, **{name: one.value}), one.pages) for one in values]))
    for name, title in OF_NAMES.items():
        if values := [one for one in facets.values[name] if one.value not in asked.names][:_NAMES_IN_SIGHT]:
            both = (",".join([*asked.names, one.value]) for one in values)
            links = [
                Link(one.label, address(asked, name=own), one.pages) for one, own in zip(values, both, strict=True)
            ]
            listed.append((title, links))
    return listed


def chosen(asked: Asked) -> list[Link]:
    """What the search is narrowed to, each with the address that lifts it."""
    labels = {name: asked.get(name) for name in _FACETS} | {"language": language_name(asked.get("language"))}
    labels |= {"archive": asked.collection.name if asked.collection else ""}
    labels |= {"source": asked.source.title if asked.source else ""}
    links = [Link(label, address(asked, **{name: None})) for name, label in labels.items() if label]
    known = names.describe(asked.reader, [int(name, 16) for name in asked.names])
    for name in asked.names:
        label = known[int(name, 16)].label if int(name, 16) in known else gettext("A name that is not here")
        links.append(Link(label, address(asked, name=",".join(other for other in asked.names if other != name))))
    places = Place.objects.in_bulk(asked.pins)
    for pin in asked.pins:
        label = (
            gettext("At %(place)s") % {"place": places[pin].name}
            if pin in places
            else gettext("A place that is not here")
        )
        links.append(Link(label, address(asked, pin=",".join(str(other) for other in asked.pins if other != pin))))
    if asked.get("area"):
        links.append(Link(gettext("An area of the map"), address(asked, area=None)))
    years = [asked.get(name) for name in ("periodFrom", "periodTo")]
    if asked.is_on("undated"):
        links.append(Link(gettext("Undated sources"), address(asked, undated=None)))
    elif any(years):
        links.append(Link("–".join(years), address(asked, periodFrom=None, periodTo=None)))
    return links


class Part(NamedTuple):
    label: str = ""
    url: str = ""
    bars: tuple[int, ...] = ()


def strip(asked: Asked) -> list[Part]:
    """The source from first page to last, in parts; each that has hits leads to its first."""
    if not (source := asked.source):
        return []
    last = asked.reader.last_number(source)
    count = min(last, _STRIP_PARTS)
    bars = min(last // count, _BARS_A_PART)
    numbers = results.numbers_with_hits(asked.reader, asked.search, asked.filters)
    bar_of = {number: (min(number, last) - 1) * count * bars // last for number in numbers}
    heights = Counter(bar_of.values())
    marking = {name: asked.get(name) for name in (*MARKING, "source") if asked.get(name)}
    parts = [Part()] * count
    for part, group in groupby(numbers, key=lambda number: bar_of[number] // bars):
        own = list(group)
        wording = (
            gettext("Page %(number)s") if len(own) == 1 else gettext("%(count)s pages from %(number)s to %(last)s")
        )
        parts[part] = Part(
            wording % {"count": len(own), "number": own[0], "last": own[-1]},
            reverse("page", args=[source.slug, own[0]], query=marking),
            tuple(math.ceil(100 * heights[part * bars + bar] / max(heights.values())) for bar in range(bars)),
        )
    return parts
