"""The ready reference, from the archive down to the line, in the reader's language."""

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from portal.citing.spots import Spot
from search.models import Page, Source


def of_source(source: Source) -> str:
    """Archive, series, title with its period, and reference code."""
    return _listed(*(one.name for one in source.trail()), dated_title(source), source.reference)


def dated_title(source: Source) -> str:
    says_when = source.period.replace("–", "-") in source.title.replace("–", "-")
    return source.title if says_when else f"{source.title} ({source.period})"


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
    cells = spot.transcript.details.cells if spot.line is not None else {}
    if spot.line is not None and spot.line in cells:  # No one could count their way to the 200th line of a table.
        tables = list(dict.fromkeys(cell.table for _line, cell in sorted(cells.items())))
        numbers |= {"table": tables.index(cells[spot.line].table) + 1, "row": cells[spot.line].row + 1}
        wording["line"] = _("page %(page)s, table %(table)s, row %(row)s")
    own_date = f" ({page.period})" if page.period and page.period != page.source.period else ""
    return wording[spot.kind] % numbers + own_date


def page_number(page: Page) -> int:
    return page.original_number or page.number


def _listed(*parts: str) -> str:
    return ", ".join(" ".join(part.split()) for part in parts if part.strip())
