"""The review queue: pages whose masks a reader or the machine has doubts of, and those that no one has checked."""

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from indexer.models import Mask, MaskReport
from portal.review.guard import for_staff
from search.models import Page

_TITLES = {"reported": _("Reported"), "doubtful": _("Doubtful"), "unchecked": _("Not checked")}


def waiting() -> dict[str, Q]:
    """The most urgent first."""
    return {
        "reported": Q(id__in=MaskReport.objects.filter(is_open=True).values("page")),
        "doubtful": Q(id__in=Mask.objects.exclude(doubt="").values("page")),
        "unchecked": Q(id__in=Mask.objects.filter(is_checked=False).values("page")),
    }


def next_page() -> int | None:
    firsts = (Page.objects.filter(one).order_by("source", "number").first() for one in waiting().values())
    return next((page.id for page in firsts if page), None)


@for_staff
def show(request: HttpRequest) -> HttpResponse:
    counts = {name: Page.objects.filter(condition).count() for name, condition in waiting().items()}
    chosen = request.GET.get("list", "")
    chosen = chosen if chosen in counts else next((name for name, count in counts.items() if count), "unchecked")
    pages = Page.objects.filter(waiting()[chosen]).select_related("source").order_by("source", "number")
    pages = pages.prefetch_related(
        Prefetch("masks", Mask.objects.filter(is_lifted=False), "standing"),
        Prefetch("mask_reports", MaskReport.objects.filter(is_open=True), "reports"),
    )
    listed = Paginator(pages, 50).get_page(request.GET.get("page"))
    lists = [(name, _TITLES[name], count) for name, count in counts.items()]
    return render(request, "review/list.html", {"lists": lists, "chosen": chosen, "listed": listed})
