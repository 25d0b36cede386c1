"""A search as it is kept: its parameters, and nothing of what it found."""

from collections.abc import Mapping

from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from portal.asking import MARKING, NARROWING, Asked
from portal.notebook.models import Entry
from portal.views import narrowing
from search.gate import Reader
from search.query import QueryError
from search.retrieval import Filters
from search.searching import Search

_KEPT = sorted({*MARKING, *NARROWING})
_LONGEST_TITLE = 120
_LONGEST_QUERY = 4000


def query_of(asked: Asked) -> str:
    """The same for the same search, however it is sorted and wherever in the list the reader is."""
    return urlencode({name: asked.get(name) for name in _KEPT if asked.get(name)})


def marking(parameters: Mapping[str, str]) -> dict[str, str]:
    """Those that decide what is marked on a page."""
    return {name: value for name in MARKING if (value := parameters.get(name, "").strip())}


def check(asked: Asked) -> tuple[Search, Filters]:
    """Raises QueryError for a search that cannot be run or kept."""
    if len(query_of(asked)) > _LONGEST_QUERY:
        raise QueryError(_("That search is too long to be saved."))
    return asked.search, asked.filters


def address(entry: Entry) -> str:
    return f"{reverse('search')}?{entry.query}"


def limits(asked: Asked) -> list[str]:
    """What it is narrowed to. Sources and names are called by name only while the reader may see them."""
    return [link.label for link in narrowing.chosen(asked)]


def title(entry: Entry, reader: Reader) -> str:
    asked = Asked(reader, entry.parameters)
    return entry.name or (asked.text or ", ".join(limits(asked)))[:_LONGEST_TITLE]
