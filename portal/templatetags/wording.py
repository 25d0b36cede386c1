"""Counts and kinds in the reader's language, and boxes. Every template has these."""

from functools import lru_cache

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.safestring import mark_safe
from django.utils.text import capfirst
from django.utils.translation import get_language, ngettext, pgettext_lazy

from search.models import Place
from search.transcript import Box

register = template.Library()
_KINDS_OF_PLACE = {
    "continent": pgettext_lazy("kind of place", "continent"),
    "country": pgettext_lazy("kind of place", "country"),
    "state": pgettext_lazy("kind of place", "state"),
    "region": pgettext_lazy("kind of place", "region"),
    "district": pgettext_lazy("kind of place", "district"),
    "municipality": pgettext_lazy("kind of place", "municipality"),
    "parish": pgettext_lazy("kind of place", "parish"),
    "city": pgettext_lazy("kind of place", "city"),
    "town": pgettext_lazy("kind of place", "town"),
    "village": pgettext_lazy("kind of place", "village"),
    "locality": pgettext_lazy("kind of place", "locality"),
    "neighbourhood": pgettext_lazy("kind of place", "neighbourhood"),
    "farm": pgettext_lazy("kind of place", "farm"),
    "holding": pgettext_lazy("kind of place", "holding"),
    "church": pgettext_lazy("kind of place", "church"),
    "building": pgettext_lazy("kind of place", "building"),
    "sea": pgettext_lazy("kind of place", "sea"),
    "fjord": pgettext_lazy("kind of place", "fjord"),
    "lake": pgettext_lazy("kind of place", "lake"),
    "river": pgettext_lazy("kind of place", "river"),
    "island": pgettext_lazy("kind of place", "island"),
    "valley": pgettext_lazy("kind of place", "valley"),
    "mountain": pgettext_lazy("kind of place", "mountain"),
}


@register.filter
def digits(count: int) -> str:
    """As `intcomma`, for the lists where that would take a tenth of a page's time."""
    return _digits(count, get_language() if count > 999 else "")


@lru_cache(maxsize=4096)
def _digits(count: int, language: str) -> str:
    return mark_safe(intcomma(count))


@register.filter
def pages(count: int) -> str:
    return ngettext("%(number)s page", "%(number)s pages", count) % {"number": intcomma(count)}


@register.filter
def sources(count: int) -> str:
    return ngettext("%(number)s source", "%(number)s sources", count) % {"number": intcomma(count)}


@register.filter
def times(count: int) -> str:
    return ngettext("%(number)s time", "%(number)s times", count) % {"number": intcomma(count)}


@register.filter
def per_cent(share: float) -> str:
    """Rounded down, so that only what is whole is 100."""
    return f"{int(share * 100 + 1e-9)}\u00a0%"


@register.filter
def place_kind(place: Place) -> str:
    """An archive's own gazetteer may have kinds of its own."""
    return capfirst(str(_KINDS_OF_PLACE.get(place.kind, place.kind)))


@register.filter
def placing(box: Box) -> str:
    """An SVG element's attributes."""
    return mark_safe('x="{:d}" y="{:d}" width="{:d}" height="{:d}"'.format(*box))
