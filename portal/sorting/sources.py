"""One source's pages as they are sorted, for staff to name."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from indexer.sorting import asking, kinds
from indexer.sorting.models import Look, SortedSource
from indexer.work import queue
from portal.review import posting
from portal.review.guard import for_staff
from portal.sorting import sheets
from portal.sorting.kinds import checked_name
from portal.templatetags.wording import pages
from search.models import PageKind, Source, Work

_GROUPS_A_PAGE, _CARDS_A_PAGE = 8, 96


@for_staff
def show(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    if request.method == "POST":
        if "group" not in request.POST:
            with transaction.atomic():
                asking.begin(source)
                asking.sort(source.id)
        elif group := sheets.named_in(request.POST, source):
            _name(request, source, group.looks)
        else:
            messages.error(request, _("The pages have been sorted anew since they were shown, so nothing was done."))
        return redirect("sorting-source", slug)
    stages = Work.Stage.READ, Work.Stage.LOOK, Work.Stage.SORT
    context = {
        "source": source,
        "is_sorted": SortedSource.objects.filter(source=source).exists(),
        "has_scans": source.pages.filter(scan_digest__isnull=False).exists(),
        "is_waiting": queue.outstanding(*stages).filter(source_id=source.id).exists(),
        "seen": Look.objects.filter(source_id=source.id).count(),
        "listed": Paginator(sheets.groups(source), _GROUPS_A_PAGE).get_page(request.GET.get("page")),
        "kinds": sheets.of_kinds(source),
        "apart": [one for one in sheets.apart(source) if one.size],
        "names": _names(),
    }
    return render(request, "sorting/source.html", context)


@for_staff
def sheet(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    if request.method == "POST":
        chosen = Look.objects.filter(source_id=source.id, page__in=posting.numbers(request, "pages"))
        if not chosen.exists():
            messages.error(request, _("Tick one or more pages first."))
        elif request.POST.get("act") == "agree":
            for kind in PageKind.objects.filter(id__in=chosen.values("guess")):
                _label(request, source, chosen.filter(guess=kind), kind)
        elif request.POST.get("act") == "none":
            _label(request, source, chosen, None)
        else:
            _name(request, source, chosen)
        return redirect(request.get_full_path())
    if not ((shown := sheets.named_in(request.GET, source)) and shown.size):
        return redirect("sorting-source", slug)
    listed = Paginator(sheets.in_order(shown.looks), _CARDS_A_PAGE).get_page(request.GET.get("page"))
    cards = sheets.cards(listed)
    context = {"source": source, "sheet": shown, "listed": listed, "cards": cards, "names": _names()}
    return render(request, "sorting/sheet.html", context | {"has_guesses": any(one.look.guess for one in cards)})


def _name(request: HttpRequest, source: Source, looks: QuerySet[Look]) -> None:
    if name := checked_name(request):
        kind = kinds.named(name)
        if request.POST.get("begins_document"):
            PageKind.objects.filter(id=kind.id).update(begins_document=True)
        _label(request, source, looks, kind)


def _label(request: HttpRequest, source: Source, looks: QuerySet[Look], kind: PageKind | None) -> None:
    count = pages(kinds.label(source, looks, kind))
    name = kind or _("Said to be of no kind")
    messages.success(request, f"{name}: {count}.")


def _names() -> list[str]:
    return list(PageKind.objects.order_by("name").values_list("name", flat=True))
