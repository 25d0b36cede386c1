"""A long download's own page: its progress, its file, and cancelling it or making it anew."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.files.storage import default_storage
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from portal.downloads import mailing, ordering, sealing, working
from portal.downloads.choosing import owner_of
from portal.downloads.models import KEPT_DAYS, Download

State = Download.State
_MOST_LISTED = 100


def _of_a_download(view: Callable[[HttpRequest, Download], HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """One with an owner is for its owner alone. Any other was made as for the public, and is checked as such."""

    @cache_control(no_store=True)
    @wraps(view)
    def wrapped(request: HttpRequest, token: str) -> HttpResponseBase:
        download = Download.objects.filter(token=token, expires__gt=Now()).first()
        if not download or download.owner not in (None, owner_of(request)):
            return render(request, "downloads/gone.html", {"days": KEPT_DAYS}, status=404)
        if download.state == State.READY and not sealing.is_intact(download):
            working.end(download, State.OUTDATED)
        return view(request, download)

    return wrapped


def _page(request: HttpRequest, download: Download, problem: str = "", status: int = 200) -> HttpResponse:
    context = {
        "download": download,
        "problem": problem,
        "days": KEPT_DAYS,
        "sends_mail": settings.SENDS_MAIL,
        "address": mailing.address_of(download.owner),
    }
    return render(request, "downloads/download.html", context, status=status)


@require_safe
@_of_a_download
def show(request: HttpRequest, download: Download) -> HttpResponse:
    return _page(request, download)


@require_safe
@_of_a_download
def file(request: HttpRequest, download: Download) -> HttpResponseBase:
    if download.state == State.READY:
        try:
            return ordering.attachment(download, default_storage.open(download.files[0]))
        except FileNotFoundError:
            working.end(download, State.FAILED)
    return redirect(download)


@require_POST
@_of_a_download
def cancel(request: HttpRequest, download: Download) -> HttpResponse:
    working.end(download, State.CANCELLED)
    return redirect(download)


@require_POST
@_of_a_download
def mail(request: HttpRequest, download: Download) -> HttpResponse:
    if mailing.address_of(download.owner):
        Download.objects.filter(id=download.id, state=State.MAKING).update(wants_mail="on" in request.POST)
    return redirect(download)


@require_POST
@_of_a_download
def again(request: HttpRequest, download: Download) -> HttpResponseBase:
    new = Download(owner=owner_of(request), **{name: getattr(download, name) for name in ordering.WHAT})
    new.total = new.pages().count() if new.source_id else download.total
    if not 0 < new.total <= (ordering.MOST_PAGES if new.source_id else download.total):
        return redirect("download-pages", new.source.slug) if new.source else redirect(download)
    try:
        return ordering.place(request, new, may_be_at_once=False)
    except ordering.Refused as refusal:
        return _page(request, download, str(refusal), 429)


@login_required
def own(request: HttpRequest) -> HttpResponse:
    current = Download.objects.filter(owner=owner_of(request), expires__gt=Now()).exclude(state=State.CANCELLED)
    listed = current.select_related("owner").defer("page_ids").order_by("-id")[:_MOST_LISTED]
    return render(request, "downloads/own.html", {"downloads": listed, "days": KEPT_DAYS})
