"""The kinds of page, which all sources share."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from indexer.sorting import kinds
from portal.review import posting
from portal.review.guard import for_staff
from search.models import PageKind, Source
from search.models.sorting import LONGEST_NAME


@for_staff
def overview(request: HttpRequest) -> HttpResponse:
    sources = Source.objects.filter(sorting__isnull=False).only("slug", "title", "page_count").order_by("title", "id")
    context = {
        "listed": Paginator(sources, 50).get_page(request.GET.get("page")),
        "kinds": PageKind.objects.annotate(size=Count("pages")).defer("form").order_by("name"),
    }
    return render(request, "sorting/overview.html", context)


@for_staff
def edit(request: HttpRequest, kind_id: int) -> HttpResponse:
    kind = get_object_or_404(PageKind, id=kind_id)
    if request.POST.get("act") == "remove":
        kinds.remove(kind)
        messages.success(request, _("The kind is removed, and its pages are sorted anew."))
        return redirect("sorting")
    if request.method == "POST":
        if name := checked_name(request):
            PageKind.objects.filter(id=kind.id).update(begins_document="begins_document" in request.POST)
            kind = kind if name == kind.name else kinds.rename(kind, name)
            messages.success(request, _("Saved.") if kind.id == kind_id else _("The two kinds are merged."))
        return redirect("page-kind", kind.id)
    context = {
        "kind": kind,
        "names": PageKind.objects.exclude(id=kind.id).order_by("name").values_list("name", flat=True),
        "sources": Source.objects.filter(pages__kind=kind).annotate(size=Count("pages")).order_by("title", "id")[:100],
    }
    return render(request, "sorting/kind.html", context)


def checked_name(request: HttpRequest) -> str:
    if 0 < len(name := posting.text(request, "name")) <= LONGEST_NAME:
        return name
    messages.error(request, _("A kind needs a name of at most %(most)s characters.") % {"most": LONGEST_NAME})
    return ""
