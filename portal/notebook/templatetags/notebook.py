"""What the notebook adds to other pages. For the public, none of these asks the database."""

from datetime import date
from typing import Any

from django import template
from django.utils.http import urlencode

from portal.asking import Asked
from portal.citing.spots import Spot
from portal.notebook import history, searches
from portal.notebook.forms import EntryForm
from portal.notebook.models import Entry, Notebook

register = template.Library()


@register.simple_tag(takes_context=True)
def with_days_opened(context: template.RequestContext, results: list[Any]) -> list[tuple[Any, date | None]]:
    days = history.days_opened(context.request, (result["page"].page_id for result in results))
    return [(result, days.get(result["page"].page_id)) for result in results]


@register.simple_tag(takes_context=True)
def saved_search(context: template.RequestContext, asked: Asked) -> Entry | None:
    user = history.signed_in(context.request)
    return Entry(notebook_id=user.id, query=searches.query_of(asked)).twin() if user else None


@register.simple_tag(takes_context=True)
def keeping(context: template.RequestContext, spot: Spot) -> dict[str, Any]:
    """Where a spot is saved; and for a signed-in reader, its entry or a form for one."""
    found: dict[str, Any] = {"action": spot.path("notebook-clip")}
    if user := history.signed_in(context.request):
        entry = Entry(notebook=Notebook(owner=user), page_id=spot.page.id, query=urlencode(spot.parameters))
        found |= {"saved": twin} if (twin := entry.twin()) else {"form": EntryForm(entry)}
    return found
