"""Which pages a reader has opened. The public's requests ask the database nothing for it."""

from collections.abc import Iterable
from datetime import date

from django.http import HttpRequest

from portal.models import User
from portal.notebook.models import Opened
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
    if user := signed_in(request):
        database.rows(_REMEMBER, {"owner": user.id, "page": page_id})


def days_opened(request: HttpRequest, page_ids: Iterable[int]) -> dict[int, date]:
    if not (user := signed_in(request)):
        return {}
    return dict(Opened.objects.filter(owner=user, page__in=list(page_ids)).values_list("page", "day"))
