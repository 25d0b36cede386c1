"""The addresses that work without signing in, as each holds a secret. Mail scanners follow links, so GET only asks."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from portal.notebook.alerts import feed, mailing, matching
from portal.notebook.models import Notebook


@never_cache
@require_safe
def atom(request: HttpRequest, secret: str) -> HttpResponse:
    notebook = get_object_or_404(Notebook.objects.select_related("owner"), feed_secret=secret, owner__is_active=True)
    try:
        with translation.override(notebook.language or settings.LANGUAGE_CODE):
            own = feed.of(notebook)
    except matching.Incomplete:
        return HttpResponse(status=503)
    headers = {"X-Robots-Tag": "noindex", "Content-Language": own.feed["language"]}
    return HttpResponse(own.writeString("utf-8"), own.content_type, headers=headers)


@never_cache
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if not (notebook := mailing.to_confirm(token)):
        return render(request, "notebook/dead_link.html", status=404)
    if request.method == "POST" and not notebook.is_confirmed:
        Notebook.objects.filter(pk=notebook.pk, address=notebook.address).update(is_confirmed=True)
        notebook.refresh_from_db()
    return render(request, "notebook/confirm.html", {"notebook": notebook})


@never_cache
@csrf_exempt  # A mail program posts here by itself (RFC 8058).
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    if (owner := mailing.owner_to_stop(token)) is None:
        return render(request, "notebook/dead_link.html", status=404)
    if request.method == "POST":
        mailing.stop(owner)
    gets_mail = Notebook.objects.filter(owner=owner, is_confirmed=True).exists()
    return render(request, "notebook/unsubscribe.html", {"gets_mail": gets_mail})
