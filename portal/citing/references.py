"""The ready reference, from the archive down to the line, in the reader's language."""

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from portal.citing.spots import Spot
from search.models import Page, Source


def of_source(source: Source) -> str:
    """Archive, series, title with its period, and reference code."""
    is_dated = source.period and source.period not in source.title
    title = f"{source.title} ({source.period})" if is_dated else source.title
    return _listed(*(one.name for one in source.trail()), title, source.reference)


def plain(spot: Spot) -> str:
    """With the permanent link, and the day on which it was read."""
    return _("%(reference)s. %(address)s (accessed %(date)s).") % {
        "reference": without_link(spot),
        "address": spot.address,
        "date": formats.date_format(timezone.localdate(), "DATE_FORMAT"),
    }


def without_link(spot: Spot) -> str:
    return _listed(of_source(spot.page.source), place(spot))


def place(spot: Spot) -> str:
    """Where in its source it is, with the page's own date if it has one."""
    page = spot.page
    numbers = {"page": page_number(page), "line": (spot.line or 0) + 1}
    wording = {
        "page": _("page %(page)s"),
        "line": _("page %(page)s, line %(line)s"),
        "region": _("page %(page)s, detail"),
    }
    own_date = f" ({page.period})" if page.period and page.period != page.source.period else ""
    return wording[spot.kind] % numbers + own_date


def page_number(page: Page) -> int:
    return page.original_number or page.number


def _listed(*parts: str) -> str:
    return ", ".join(" ".join(part.split()) for part in parts if part.strip())
