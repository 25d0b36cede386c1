"""Which pages a reader has opened. The public's requests ask the database nothing for it."""

from collections.abc import Iterable
from datetime import date

from django.http import HttpRequest

from portal.models import User
from portal.notebook import searches
from portal.notebook.models import Hit, Opened
from search import database
from search.gate import is_identified

_REMEMBER = """
    INSERT INTO notebook_opened AS old (owner_id, page_id, day) SELECT %(owner)s, %(page)s, current_date
    WHERE NOT EXISTS (SELECT FROM notebook_notebook WHERE owner_id = %(owner)s AND NOT keeps_history)
    ON CONFLICT (owner_id, page_id) DO UPDATE SET day = excluded.day WHERE old.day <> excluded.day
"""


def signed_in(request: HttpRequest) -> User | None:
    return request.user if is_identified(request) and request.user.is_authenticated else None


def remember(request: HttpRequest, page_id: int) -> None:
    if not (user := signed_in(request)):
        return
    database.rows(_REMEMBER, {"owner": user.id, "page": page_id})
    # Only with its words marked: whoever leafs past a page has not seen the hit on it.
    if marking := searches.marking(request.GET.dict()):
        hits = Hit.objects.filter(page=page_id, watch__entry__notebook=user.id, is_read=False)
        unread = hits.select_related("watch__entry").defer("watch__old_pages")
        mark_as_read(hit.id for hit in unread if searches.marking(hit.watch.entry.parameters) == marking)


def mark_as_read(hit_ids: Iterable[int]) -> None:
    """What has been read needs no mail."""
    Hit.objects.filter(id__in=list(hit_ids)).update(is_read=True, is_mailed=True)


def days_opened(request: HttpRequest, page_ids: Iterable[int]) -> dict[int, date]:
    if not (user := signed_in(request)):
        return {}
    return dict(Opened.objects.filter(owner=user, page__in=list(page_ids)).values_list("page", "day"))
