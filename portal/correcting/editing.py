"""Correcting a page, line after line."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from iiif.scans import Scan
from indexer.correcting import acts, wording
from indexer.correcting.models import Correction
from indexer.correcting.veiling import with_texts
from portal.accounts.throttling import Limit
from portal.citing.spots import Spot
from portal.correcting import provenance, strips
from portal.correcting.entries import Entry, entries, number, visible
from portal.views.rendering import render_page
from search.gate import reader_of
from search.models import Page
from search.transcript import MASK

State = Correction.State
SUGGESTIONS_AN_HOUR, CORRECTIONS_AN_HOUR = 300, 1500
_AROUND = 4  # lines on each side
_LATEST = 5
_STEPS = {"previous": -1, "next": 1}
_LETTERS = "æøåäöüéſ¬"


class _Problem(NamedTuple):
    message: str
    status: int = 400


def is_admitted(user: Any) -> bool:
    most = CORRECTIONS_AN_HOUR if acts.may_publish(user) else SUGGESTIONS_AN_HOUR
    return bool(user.is_staff) or Limit(("correct", str(user.pk)), most, 3600).admit()


def too_many() -> str:
    return _("You have sent as many corrections as one hour allows. Try again a little later.")


@never_cache
@login_required
def correct(request: HttpRequest, page_id: int) -> HttpResponse:
    page, index = _page(request, page_id), number(request.GET.get("line") or "0")
    if index is None:
        raise Http404
    if request.method != "POST":
        return _show(request, page, index)
    typed = request.POST.get("text", "")[: 4 * wording.LONGEST]
    if problem := _save(request, page, index, wording.tidied(typed)):
        return _show(request, _page(request, page_id), index, typed, problem)
    if "from" in request.GET:
        return redirect(reverse("review-corrections", query={"list": request.POST.get("list", "")}))
    go = request.POST.get("go", "")
    if (wanted := number(go)) is None:
        wanted = index + _STEPS.get(go, 0)
    if wanted >= (count := len(page.text.transcript.lines)):
        messages.info(request, _("That was the last line of this page."))
    return redirect(reverse("correct", args=[page.id], query={"line": max(min(wanted, count - 1), 0)}))


def _page(request: HttpRequest, page_id: int) -> Page:
    return get_object_or_404(with_texts(reader_of(request).pages()), id=page_id)


def _save(request: HttpRequest, page: Page, index: int, text: str) -> _Problem | None:
    seen, lines = request.POST.get("seen", ""), page.text.transcript.lines
    reworked = _to_rework(request, page)
    if not reworked and text == wording.tidied(request.POST.get("offered", seen)[: 4 * wording.LONGEST]):
        return None
    if not text:
        return _Problem(_("A line cannot be empty. If nothing is written there, type a dash."))
    if max(len(text), len(seen)) > wording.LONGEST:
        return _Problem(_("A line can have at most %(most)d characters.") % {"most": wording.LONGEST})
    if request.POST.get("edition") != _edition(page) or index >= len(lines):
        return _Problem(_("The archive has loaded this page anew. Check that this is your line, and save again."), 409)
    if not is_admitted(request.user):
        return _Problem(too_many(), 429)
    corrector = acts.Corrector(page, request.user)
    try:
        correction = corrector.correct(index, seen, text)
    except acts.Unchanged:
        pass
    except acts.TouchesMask:
        said = _("Leave the signs %(sign)s just as they are, and add no digits to them. They hide something.")
        return _Problem(said % {"sign": MASK})
    except acts.Conflict:
        return _Problem(_("Someone changed this line while you wrote. Compare the two, and save again."), 409)
    else:
        _tell(request, correction, is_merged=seen != correction.before)
    if reworked:
        with suppress(acts.Refused):
            corrector.decline(reworked.correction, State.REWORKED)
    return None


def _tell(request: HttpRequest, correction: Correction, *, is_merged: bool) -> None:
    line = {"number": correction.line.index + 1}
    if correction.state == State.PUBLISHED:
        messages.success(request, _("Line %(number)d is corrected.") % line)
    else:
        messages.success(request, _("Thank you. Your suggestion for line %(number)d is sent to the staff.") % line)
    if is_merged:
        messages.info(request, _("Someone changed other words in it meanwhile. Both changes are kept."))


def _show(
    request: HttpRequest, page: Page, index: int, typed: str | None = None, problem: _Problem | None = None
) -> HttpResponse:
    reader, transcript = reader_of(request), page.text.transcript
    later = reader.pages().filter(source=page.source_id, number__gt=page.number).order_by("number")
    context: dict[str, Any] = {"page": page, "next_page": later.values_list("id", flat=True).first(), "typed": typed}
    if lines := transcript.lines:
        index = min(index, len(lines) - 1)
        on_page = visible(reader).filter(line__sheet__page=page, line__is_adrift=False)
        own = on_page.filter(author=request.user.pk, state=State.PENDING)
        pending, reworked = next(entries(own.filter(line__index=index), reader), None), _to_rework(request, page)
        offered = _offered(pending) or lines[index]
        corrected, awaited = provenance.corrected_lines(page), set(own.values_list("line__index", flat=True))
        around = range(max(index - _AROUND, 0), min(index + _AROUND + 1, len(lines)))
        published = on_page.filter(line__index=index, state=State.PUBLISHED).order_by("-decided")
        scan = Scan.of(page)
        context |= {
            "index": index,
            "count": len(lines),
            "seen": lines[index],
            "offered": offered,
            "typed": typed if typed is not None else _offered(reworked) or (reworked.texts[1] if reworked else offered),
            "edition": _edition(page),
            "cell": transcript.details.cells.get(index),
            "strips": strips.of_line(page, transcript, index),
            "image": scan and scan.whole(transcript.canvas, 1600),
            "around": [(line, lines[line], line in corrected, line in awaited) for line in around],
            "pending": pending,
            "reworked": reworked,
            "latest": list(entries(published[:_LATEST], reader)),
            "may_publish": acts.may_publish(request.user),
            "has_mask": MASK in lines[index],
            "longest": wording.LONGEST,
            "letters": _LETTERS,
        }
    context |= {"problem": problem, "back": Spot.of_line(page, index).path("permanent")}
    return render_page(request, "correcting/correct.html", context, problem.status if problem else 200)


def _offered(entry: Entry | None) -> str | None:
    """A suggestion to go on from, unless it has something in it that is not shown."""
    if entry and entry.outcome and entry.texts[1] == entry.correction.after:
        return entry.outcome
    return None


def _to_rework(request: HttpRequest, page: Page) -> Entry | None:
    """A suggestion, or a correction that has lost its line, which staff have brought from the queue."""
    reader = reader_of(request)
    if not reader.is_staff or (wanted := number(request.GET.get("from"))) is None:
        return None
    return next(entries(visible(reader).filter(id=wanted, line__sheet__page=page), reader), None)


def _edition(page: Page) -> str:
    """Tells whether the page has been loaded anew. Its digest would let anyone test a guess at a masked number."""
    return salted_hmac(__name__, f"{page.id} {page.text_digest}", algorithm="sha256").hexdigest()[:16]
