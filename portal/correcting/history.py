"""What has been done to a page's lines, and what one reader has done."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from indexer.correcting import acts
from indexer.correcting.models import Correction
from portal.correcting import editing
from portal.correcting.entries import entries, number, visible
from search.gate import reader_of

State = Correction.State
_AT_ONCE = 20


def listed(request: HttpRequest, corrections: QuerySet[Correction]) -> dict[str, object]:
    part = Paginator(corrections, _AT_ONCE).get_page(request.GET.get("page"))
    return {"listed": part, "entries": list(entries(part, reader_of(request)))}


@never_cache
def of_page(request: HttpRequest, page_id: int) -> HttpResponse:
    reader, index = reader_of(request), number(request.GET.get("line"))
    page = get_object_or_404(reader.pages().select_related("source"), id=page_id)
    published = visible(reader).filter(line__sheet__page=page, state=State.PUBLISHED).order_by("-decided")
    if index is not None:
        published = published.filter(line__index=min(index, 2**31 - 1), line__is_adrift=False)
    context = {"page": page, "index": index, "may_publish": acts.may_publish(request.user)}
    return render(request, "correcting/history.html", context | listed(request, published))


@never_cache
@login_required
@require_POST
def undo(request: HttpRequest, page_id: int) -> HttpResponse:
    """Published or suggested, like any other correction by this reader."""
    page = get_object_or_404(reader_of(request).pages(), id=page_id)
    correction = _chosen(request, visible(reader_of(request)).filter(line__sheet__page=page, state=State.PUBLISHED))
    if not acts.may_publish(request.user) and correction.author != request.user:
        raise PermissionDenied
    try:
        if not editing.is_admitted(request.user):
            messages.error(request, editing.too_many())
        elif acts.Corrector(page, request.user).undo(correction).state == State.PUBLISHED:
            messages.success(request, _("The correction is undone."))
        else:
            messages.success(request, _("Your wish to undo the correction is sent to the staff."))
    except acts.Unchanged:
        messages.info(request, _("There is nothing left to undo."))
    except acts.TouchesMask:
        messages.error(request, _("It cannot be undone, as that would change something that is blacked out."))
    except acts.Conflict:
        messages.error(request, _("The same words have been changed again since. Correct the line instead."))
    return redirect(reverse("correction-history", args=[page.id], query={"line": correction.line.index}))


@never_cache
@login_required
def of_reader(request: HttpRequest) -> HttpResponse:
    own = visible(reader_of(request)).filter(author=request.user.pk)
    if request.method == "POST":
        correction = _chosen(request, own)
        assert correction.line.sheet.page
        with suppress(acts.Refused):  # Staff were first, and the list says what they did.
            acts.Corrector(correction.line.sheet.page, request.user).decline(correction, State.WITHDRAWN)
            messages.success(request, _("Your suggestion is withdrawn."))
        return redirect("my-corrections")
    waiting, is_waiting = own.filter(state=State.PENDING), "waiting" in request.GET
    context = {"waiting": waiting.count(), "is_waiting": is_waiting, "may_publish": acts.may_publish(request.user)}
    shown = waiting if is_waiting else own.exclude(state=State.WITHDRAWN)
    return render(request, "correcting/mine.html", context | listed(request, shown))


def _chosen(request: HttpRequest, corrections: QuerySet[Correction]) -> Correction:
    if (wanted := number(request.POST.get("correction"))) is None:
        raise Http404
    return get_object_or_404(corrections, id=wanted)
