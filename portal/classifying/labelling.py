"""The ways in which staff give examples: a file, a range of pages, one page, or readers' reports."""

from collections.abc import Iterable
from io import BytesIO

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from indexer.classifying import acts, sheets
from indexer.classifying.models import OPEN, RESTRICT, Classifier, Example
from indexer.describing import terms
from indexer.limits import Refusal
from indexer.models import MaskReport
from portal.review import posting
from portal.review.guard import for_staff
from search.models import Page, Source

_MOST_BYTES = 50_000_000
_REPORTS_SHOWN, _REPORTS_SEARCHED = 10, 500


@for_staff
def of_page(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(Page.objects.select_related("source", "text"), id=page_id)
    classifiers = Classifier.objects.exclude(purpose=Classifier.Purpose.TONE).only("name", "purpose").order_by("name")
    if request.method == "POST":
        try:
            _label(request, page, classifiers)
        except Refusal as refusal:
            messages.error(request, " ".join([_("Nothing was saved."), str(refusal)]))
            return redirect("page-classes", page.id)
        messages.success(request, _("Page %(number)s is labelled.") % {"number": page.number})
        return redirect("page-classes", (page.source.pages.filter(number=page.number + 1).first() or page).id)
    labels = dict(page.examples.values_list("classifier", "label"))
    rows = [(one, labels.get(one.id, ""), labels_of(one)) for one in classifiers]
    return render(request, "classifying/page.html", {"page": page, "rows": rows, "lines": page.text.transcript.lines})


@transaction.atomic
def _label(request: HttpRequest, page: Page, classifiers: Iterable[Classifier]) -> None:
    for one in classifiers:
        if label := posting.text(request, f"label-{one.id}"):
            if not page.examples.filter(classifier=one, label=label).exists():
                acts.add(one, [Example(page=page, label=label)])
        elif f"label-{one.id}" in request.POST and (former := page.examples.filter(classifier=one)).exists():
            acts.forget(one, former)


def labels_of(classifier: Classifier) -> list[str]:
    if classifier.purpose == Classifier.Purpose.RESTRICTION:
        return [RESTRICT, OPEN]
    return list(classifier.examples.order_by("label").values_list("label", flat=True).distinct())


def unlabelled_reports(classifier: Classifier) -> list[MaskReport]:
    if classifier.purpose != Classifier.Purpose.TONE:
        return []
    known = set(classifier.examples.values_list("digest", flat=True))
    newest = MaskReport.objects.exclude(comment="").order_by("-id")[:_REPORTS_SEARCHED]
    return [one for one in newest if acts.of_text(one.comment, "").digest not in known][:_REPORTS_SHOWN]


def examples_in(request: HttpRequest, classifier: Classifier) -> Iterable[Example]:
    if request.POST.get("act") == "pages":
        return _of_pages(request)
    if request.POST.get("act") == "reports":
        reports = MaskReport.objects.filter(id__in=posting.numbers(request, "reports"))
        return [
            acts.of_text(one.comment, label) for one in reports if (label := posting.text(request, f"label-{one.id}"))
        ]
    if not (file := request.FILES.get("file")) or (file.size or 0) > _MOST_BYTES:
        raise Refusal(_("Choose a CSV or Excel file of at most %(most)s MB.") % {"most": _MOST_BYTES // 10**6})
    content = file.read()
    return sheets.examples(file.name or "", lambda: BytesIO(content), classifier)


def _of_pages(request: HttpRequest) -> list[Example]:
    named = posting.text(request, "source")
    if not (source := Source.objects.filter(slug=named).first() or _titled(named)):
        raise Refusal(_("No one source has that title, or that name in its address."))
    try:
        ranges = terms.parse_ranges(posting.text(request, "numbers") or f"1-{source.page_count}")
    except Refusal as refusal:  # Its own words are about access.
        raise Refusal(_("Write the pages as 3-7, 12, and name each once.")) from refusal
    if not ranges or ranges[-1].last > source.page_count:
        raise Refusal(_("The pages count from 1 to %(last)s.") % {"last": source.page_count})
    label, numbers = posting.text(request, "label"), [n for one in ranges for n in range(one.first, one.last + 1)]
    pages = source.pages.filter(number__in=numbers[: acts.MOST_EXAMPLES + 1])
    return [Example(page_id=page_id, label=label) for page_id in pages.values_list("id", flat=True)]


def _titled(title: str) -> Source | None:
    found = list(Source.objects.filter(title__iexact=title)[:2])
    return found[0] if len(found) == 1 else None
