"""The pages on which a reader chooses what to download."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods

from portal import spreadsheets
from portal.asking import MARKING, NARROWING, Asked
from portal.downloads import ordering, results
from portal.downloads.forms import PagesForm
from portal.downloads.models import KEPT_DAYS, Download
from portal.models import User
from portal.views import narrowing
from search.gate import reader_of
from search.query import QueryError

_LIMITS = {
    "most_pages": ordering.MOST_PAGES,
    "most_rows": results.MOST_ROWS,
    "small_an_hour": ordering.SMALL_AN_HOUR,
    "long_an_hour": ordering.LONG_AN_HOUR,
    "at_a_time": ordering.AT_A_TIME,
    "days": KEPT_DAYS,
}


def owner_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


@require_http_methods(["GET", "HEAD", "POST"])
def pages(request: HttpRequest, slug: str) -> HttpResponseBase:
    reader = reader_of(request)
    if not (source := reader.source_named(slug)):
        raise Http404
    asked = request.GET.get("page", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 10 else 0
    page = reader.pages().filter(source=source, number=number).first()
    download = Download(owner=owner_of(request), source_id=source.id)
    form = PagesForm(request.POST or None, download, page.number if page else None, reader.last_number(source))
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            return ordering.place(request, download)
        except ordering.Refused as refusal:
            form.add_error(None, str(refusal))
            status = 429
    context = {**_LIMITS, "source": source, "trail": source.trail(), "page": page, "form": form}
    return render(request, "downloads/pages.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
def result_list(request: HttpRequest) -> HttpResponseBase:
    given = Asked(reader_of(request), request.GET.dict())
    asked = Asked(given.reader, {name: given.get(name) for name in (*MARKING, *NARROWING, "sort") if given.get(name)})
    chosen = request.POST.get("delimiter")
    delimiter = chosen if chosen in (",", ";") else spreadsheets.delimiter_for(request)
    context: dict[str, Any] = {**_LIMITS, "asked": asked, "delimiter": delimiter, "back": narrowing.address(given)}
    status = 200
    try:
        total = asked.results(size=1, hit_limit=1).total if asked.is_search else 0
        context |= {"total": total, "chosen": narrowing.chosen(asked)}
        if request.method == "POST" and total:
            download = Download(owner=owner_of(request), format=Download.Format.CSV, delimiter=delimiter)
            download.query, download.total = urlencode(asked.parameters), min(total, results.MOST_ROWS)
            return ordering.place(request, download)
    except QueryError as error:
        context["problem"], status = error, error.status
    except ordering.Refused as refusal:
        context["problem"], status = refusal, 429
    return render(request, "downloads/result_list.html", context, status=status)
