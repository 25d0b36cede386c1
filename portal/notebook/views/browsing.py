"""The notebook's front page, and the new hits of a search."""

from contextlib import suppress
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from opensearchpy import OpenSearchException

from portal.notebook import history, searches, showing
from portal.notebook.alerts import matching
from portal.notebook.alerts.news import News
from portal.notebook.models import Entry, Notebook
from portal.notebook.views.owning import with_notebook
from portal.views import listing
from search import rows
from search.gate import Reader, reader_of

_PAGE_SIZE = 20
_LONGEST_FINDING = 200
NO_LIST = "none"


def number_in(text: str) -> int:
    """Or 0, which is no one's id."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


@with_notebook
def front(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    reader, chosen = reader_of(request), request.GET.get("list", "")
    lists = list(notebook.lists.annotate(size=Count("entries")).order_by(Lower("name")))
    every = notebook.entries.select_related("list", "watch").defer("watch__old_pages")
    current = next((one for one in lists if one.id == number_in(chosen)), None)
    if chosen not in ("", NO_LIST) and not current:
        raise Http404
    entries: Any = every.filter(list=current) if chosen else every
    if finding := request.GET.get("find", "")[:_LONGEST_FINDING].strip():
        entries = [one.entry for one in showing.shown(list(entries), reader) if one.has(finding)]
    page = Paginator(entries, _PAGE_SIZE).get_page(request.GET.get("page"))
    total = notebook.entries.count()
    context = {
        "notebook": notebook,
        "lists": lists,
        "chosen": chosen,
        "current": current,
        "total": total,
        "unlisted": total - sum(one.size for one in lists),
        "finding": finding,
        "page": page,
        "entries": list(showing.shown(list(page), reader)),
        "news": [] if chosen or finding else _unread(notebook, reader),
    }
    return render(request, "notebook/front.html", context)


def _unread(notebook: Notebook, reader: Reader) -> list[tuple[Entry, str, int]]:
    unread = []
    with suppress(OpenSearchException):  # Notes can be read while search is away.
        for entry in notebook.entries.filter(watch__hits__is_read=False).distinct():
            news = News(entry, reader)
            with suppress(matching.Incomplete):
                if hits := news.standing(is_read=False):
                    unread.append((entry, news.title, len(hits)))
    return unread


@with_notebook
def hits(request: HttpRequest, notebook: Notebook, entry_id: int) -> HttpResponse:
    entry, reader = get_object_or_404(notebook.entries, id=entry_id, page_id=None), reader_of(request)
    news = News(entry, reader)
    context: dict[str, Any] = {"entry": entry, "title": news.title, "all": searches.address(entry)}
    try:
        standing = news.standing()
    except matching.Incomplete:
        return render(request, "notebook/hits.html", {**context, "is_late": True}, status=503)
    unread = [hit.id for hit in standing if not hit.is_read]
    if request.method == "POST":
        last_seen = number_in(request.POST.get("last", ""))  # Those found since the page was shown stay unread.
        history.mark_as_read(hit for hit in unread if hit <= last_seen)
        return redirect("notebook")
    page = Paginator(standing, _PAGE_SIZE).get_page(request.GET.get("page"))
    if by_page := {hit.page_id: hit for hit in page}:
        found = rows.read(reader, news.asked.search, list(by_page), listing.HITS_SHOWN * 2)[1]
        context["results"] = [listing.shown(one, entry.query) | {"told": by_page[one.page_id]} for one in found]
    context |= {"page": page, "first": page.start_index(), "unread": len(unread), "last_unread": max(unread, default=0)}
    return render(request, "notebook/hits.html", context)
