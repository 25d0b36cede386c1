"""The pages that a classifier thinks should be restricted. Only staff close one, and nothing here opens one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from indexer import access
from indexer.analysis.running import Running
from indexer.classifying import acts
from portal.review import posting
from portal.review.guard import for_staff
from portal.sorting.sheets import thumbnail
from search.models import AccessRule, Page

_A_PAGE = 20


@for_staff
def queue(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        page = get_object_or_404(Page.objects.select_related("source"), id=posting.number(request.POST.get("page")))
        acts.settle(page, closes=(closes := request.POST.get("act") == "close"))
        said = _("Page %(number)s of %(title)s is closed.") if closes else _("Page %(number)s of %(title)s is checked.")
        messages.success(request, said % {"number": page.number, "title": page.source})
        if closes and page.remote_scan:
            messages.warning(request, f"{access.open_elsewhere(page.source)}.")
        return redirect(request.get_full_path())
    flagged = Page.objects.filter(flags__classifier__is_on=True).annotate(score=Max("flags__score"))
    flagged = flagged.exclude(rule__audience=AccessRule.Audience.STAFF, rule__opens=None)
    flagged = flagged.select_related("source", "rule").prefetch_related("text").order_by("-score", "source", "number")
    listed = Paginator(flagged, _A_PAGE).get_page(request.GET.get("page"))
    rows = [(page, thumbnail(page), Running(page.text.transcript).text) for page in listed]
    return render(request, "classifying/restrictions.html", {"listed": listed, "rows": rows})
