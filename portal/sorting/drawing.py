"""A kind of form, on which staff draw its fields once."""

import msgspec
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from xxhash import xxh3_64_hexdigest

from iiif.scans import Scan
from indexer.registers import forms as reading
from indexer.sorting import kinds
from portal.registers.showing import Cell
from portal.review import boxes, posting
from portal.review.guard import for_staff
from search.models import Page, PageKind
from search.registers import columns
from search.registers.columns import LABELLED, Role
from search.registers.forms import MOST_FIELDS, Drawn, Form, parse

_PREVIEWS = 5


class _Act(boxes.BoxForm):
    role = forms.ChoiceField(choices=[one for one in Role.choices if one[0]], required=False)
    label = forms.CharField(max_length=60, required=False)


@for_staff
def edit(request: HttpRequest, kind_id: int) -> HttpResponse:
    kind = get_object_or_404(PageKind, id=kind_id)
    stored = parse(kind.form) if kind.form else None
    pages = kind.pages.filter(scan_digest__isnull=False).select_related("source", "text")
    pages = pages.order_by("look__turn", "-machine_reading__confidence", "id")  # The best read is the best sample.
    wanted = posting.number(request.POST.get("sample") or request.GET.get("sample")) or (stored and stored.sample_id)
    if not (page := pages.filter(id=wanted or 0).first() or pages.first()) or not (scan := Scan.of(page)):
        messages.error(request, _("No page with a scan is of this kind."))
        return redirect("page-kind", kind.id)
    form, state = reading.on(page, page.text.transcript, stored), _state(kind, page)
    if request.method == "POST":
        if request.POST.get("state") != state:
            messages.error(
                request, _("The page has changed since it was shown, so nothing was done. Look at it again.")
            )
        elif _change(request, form, page):
            kinds.set_form(kind, msgspec.to_builtins(form) if form.fields else None)
        return redirect(request.get_full_path())
    filled = reading.filled_in(form, page, page.text.transcript)
    context = {
        **boxes.board(page),
        "kind": kind,
        "state": state,
        "image": scan.whole((page.width, page.height), boxes.IMAGE_WIDTH),
        "roles": Role.choices[1:],
        "fields": [(one, filled.get(number)) for number, one in enumerate(form.fields)],
        "outlines": [(number, False, [one.box]) for number, one in enumerate(form.fields, 1)],
        "has_name": form.has_name,
        "previews": [(other, _cells(form, other)) for other in pages.exclude(id=page.id)[:_PREVIEWS]],
    }
    return render(request, "sorting/fields.html", context)


def _change(request: HttpRequest, form: Form, page: Page) -> bool:
    if not (act := _Act(request.POST)).is_valid():
        messages.error(request, _("That was not understood, so nothing was done. Give whole numbers, or a few words."))
        return False
    given, box = act.cleaned_data, act.box(page)
    place = (given["mask"] or 0) - 1
    if request.POST.get("act") == "remove" and 0 <= place < len(form.fields):
        del form.fields[place]
    elif box and 0 <= place < len(form.fields):
        form.fields[place] = msgspec.structs.replace(form.fields[place], box=box)
    elif complaint := _("Drag over the scan, or give all four numbers of a box on the page.") * (not box) or _unfit(
        given, form
    ):
        messages.error(request, complaint)
        return False
    elif box:
        form.fields.append(Drawn(Role(given["role"]), given["label"], box))
    messages.success(request, _("Saved."))
    return True


def _unfit(given: dict[str, str], form: Form) -> str:
    if not given["role"] or (given["role"] in LABELLED and not given["label"]):
        return _("Choose what the field holds, and give any other text or date a heading.")
    return (
        _("A form can have at most %(most)s fields.") % {"most": MOST_FIELDS} if len(form.fields) >= MOST_FIELDS else ""
    )


def _cells(form: Form, page: Page) -> list[Cell]:
    entry = reading.read(form, page, page.text.transcript)
    fields = columns.fields_of([one.column for one in form.fields])
    return [Cell(field, entry.values[field.name]) for field in fields if field.name in entry.values] if entry else []


def _state(kind: PageKind, page: Page) -> str:
    return xxh3_64_hexdigest(msgspec.json.encode([kind.form, page.id, page.scan_digest], order="deterministic"))
