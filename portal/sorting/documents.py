"""Where a source divides into documents: suggested by its first pages, and confirmed by staff."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from indexer.locking import lock_sources
from portal.review import posting
from portal.review.guard import for_staff
from portal.sorting import sheets
from search import changes
from search.models import DocumentStart, Page, Source

_A_PAGE, _LONGEST_LABEL = 60, 200


@for_staff
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_object_or_404(Source, slug=slug)
    if request.method == "POST":
        _save(request, source)
        return redirect(request.get_full_path())
    firsts = source.pages.filter(Q(kind__begins_document=True) | Q(document_start__isnull=False) | Q(number=1))
    firsts = firsts.select_related("kind", "document_start").defer("kind__form").order_by("number")
    listed = Paginator(firsts, _A_PAGE).get_page(request.GET.get("page"))
    rows = [(page, sheets.thumbnail(page), getattr(page, "document_start", None), _suggested(page)) for page in listed]
    context = {"source": source, "listed": listed, "rows": rows}
    return render(request, "sorting/documents.html", context)


def _suggested(page: Page) -> str:
    return _("%(title)s, page %(number)s") % {"title": page.kind or _("Document"), "number": page.number}


@transaction.atomic
def _save(request: HttpRequest, source: Source) -> None:
    lock_sources(source.id)
    added = posting.text(request, "numbers").replace(",", " ").split()
    if not all(0 < posting.number(one) <= source.page_count for one in added):
        messages.error(request, _("The pages count from 1 to %(last)s.") % {"last": source.page_count})
        added = []
    ticked = set(posting.numbers(request, "pages"))
    for page in source.pages.filter(id__in=posting.numbers(request, "shown")).select_related("kind"):
        start = getattr(page, "document_start", None) or DocumentStart(page=page, source_id=source.id)
        label = posting.text(request, f"label-{page.id}")[:_LONGEST_LABEL] or _suggested(page)
        start.label = label if page.id in ticked else ""
        start.save()
    for page in source.pages.filter(number__in=list(map(int, added))).exclude(document_start__label__gt=""):
        DocumentStart(page=page, source_id=source.id, label=_suggested(page)).save()
    count = DocumentStart.objects.filter(source_id=source.id).exclude(label="").count()
    messages.success(request, _("Saved. Confirmed documents: %(count)s.") % {"count": count})
    changes.record(source)
