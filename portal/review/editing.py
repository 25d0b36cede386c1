"""One page's masks, for staff to draw, move and lift."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from xxhash import xxh3_64_hexdigest

from iiif import image, image_request
from iiif.borrowing import ScanUnavailable
from iiif.scans import Scan
from indexer.masking import keeping
from indexer.masking.acts import Editor, Stale
from indexer.masking.fitting import Fitting
from indexer.models import Mask, MaskAct
from portal.review import boxes, listing
from portal.review.guard import for_staff
from portal.views import transcription
from search import packing
from search.gate import reader_of
from search.models import Page, serves_its_scan
from search.transcript import Transcript


class _Act(boxes.BoxForm):
    act = forms.ChoiceField(choices=[(name, name) for name in ("box", "words", "lift", "restore", "check")])
    state = forms.CharField()
    area = forms.IntegerField(required=False, min_value=0)
    last_report = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    words = forms.CharField(required=False, max_length=500)


@for_staff
def show(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(Page.objects.select_related("source", "text"), id=page_id)
    editor = Editor(page, request.user.get_username())
    if request.method == "POST":
        try:
            return _act(request, editor) or redirect(request.get_full_path())
        except Stale:
            messages.error(
                request, _("The page has changed since it was shown, so nothing was done. Look at it again.")
            )
            return redirect(request.get_full_path())
    transcript = page.text.transcript
    if is_original := request.GET.get("original") == "1":
        editor.log(MaskAct.Kind.SEE_TEXT)
        transcript = packing.unpack(keeping.packed_reading(page.id))
    fitting = Fitting(page, transcript)
    masks = [(mask, fitting.boxes(mask), _words_at(mask, transcript)) for mask in page.masks.order_by("id")]
    context: dict[str, Any] = {
        **boxes.board(page),
        "state": _state(page),
        "is_original": is_original,
        "masks": masks,
        "outlines": [(mask.id, mask.is_lifted, own) for mask, own, _words in masks],
        "reports": list(page.mask_reports.filter(is_open=True).order_by("id")),
        "acts": MaskAct.objects.filter(page_id=page.id).order_by("-id")[:20],
        "text": transcription.as_html(transcript, [], None),
    }
    if is_original and serves_its_scan(page):
        context["image"] = reverse("original-scan", args=[page.id])
    elif scan := Scan.of(page):
        context["image"] = scan.whole(transcript.canvas, boxes.IMAGE_WIDTH)
    return render(request, "review/page.html", context)


def _words_at(mask: Mask, transcript: Transcript) -> str:
    """Its first word and the two before, as the transcript has them, to tell it from the others."""
    for line_id, place in (anchor[:2] for anchor in mask.anchors[:1]):
        for line, text in zip(transcript.details.line_ids, transcript.lines, strict=True):
            if line == line_id:
                return " ".join(text.split()[max(place - 2, 0) : place + 1])
    return ""


def _state(page: Page) -> str:
    """Differs when what staff are judging does."""
    masks = list(page.masks.order_by("id").values_list("id", flat=True))
    return xxh3_64_hexdigest(repr((page.text_digest, page.scan_digest, masks)).encode())


def _act(request: HttpRequest, editor: Editor) -> HttpResponse | None:
    if not (form := _Act(request.POST)).is_valid():
        messages.error(request, _("That was not understood, so nothing was done. Give whole numbers, or a few words."))
        return None
    given, box = form.cleaned_data, form.box(editor.page)
    if given["state"] != _state(editor.page):
        raise Stale
    match given["act"]:
        case "box" if box and given["mask"]:
            editor.move(given["mask"], given["area"] or 0, box)
            messages.success(request, _("The mask is moved."))
        case "box" if box:
            editor.draw(box)
            messages.success(request, _("The mask is drawn. See that the text hides the same."))
        case "box":
            messages.error(request, _("Drag over the scan, or give all four numbers of a box on the page."))
        case "words" if places := editor.hide_words(given["words"]):
            messages.success(
                request,
                ngettext("The words are hidden in %(n)s place.", "The words are hidden in %(n)s places.", places)
                % {"n": places},
            )
        case "words":
            messages.error(
                request, _("Those words do not stand together on this page. Write them as the text has them.")
            )
        case "lift" | "restore":
            editor.lift(given["mask"] or 0, is_lifted=given["act"] == "lift")
            messages.success(request, _("The mask is lifted.") if given["act"] == "lift" else _("The mask is back."))
        case "check":
            editor.check(given["last_report"] or 0)
            messages.success(
                request,
                _("Page %(number)s of %(title)s is checked.")
                % {"number": editor.page.number, "title": editor.page.source},
            )
            return redirect("review-page", later) if (later := listing.next_page()) else redirect("review")
    return None


@for_staff
def original_scan(request: HttpRequest, page_id: int) -> HttpResponse:
    page = get_object_or_404(Page.objects.select_related("source"), id=page_id)
    if not (scan := image.scan_of(page_id, reader_of(request))):
        raise Http404
    Editor(page, request.user.get_username()).log(MaskAct.Kind.SEE_SCAN)
    wanted = image_request.parse((scan.width, scan.height), "full/max/0/default.jpg", 3)
    try:
        return HttpResponse(image.answer(scan._replace(blackouts=None), wanted, "").body, content_type="image/jpeg")
    except ScanUnavailable, OSError:
        return HttpResponse(_("The scan of this page cannot be read."), status=503, content_type="text/plain")
