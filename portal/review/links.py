"""Lets staff confirm, change or reject what a name is linked to, once for a whole source."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, Max, Min, OuterRef, QuerySet, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from indexer.gazetteer import lookup
from indexer.mentions.asking import relink
from indexer.mentions.settling import about
from indexer.models import Ruling
from portal.asking import Asked
from portal.review.guard import for_staff
from search import naming
from search.gate import reader_of
from search.models import Entry, Mention, Place, Source, public_id

_LISTS = ("place", "organisation", "person")


def _names(source: Source, type: str) -> QuerySet[Any]:
    return (
        Mention.objects.filter(page__source=source, type=type)
        .values("key")
        .annotate(mentions=Sum("count"), spelling=Min("text"), id=Max("name"), at=Max("place_id"), to=Max("entry_id"))
    )


@for_staff
def of_source(request: HttpRequest, slug: str) -> HttpResponse:
    source, asked = get_object_or_404(Source, slug=slug), Asked(reader_of(request), request.GET.dict())
    type = asked.get("type") if asked.get("type") in _LISTS else "place"
    stray = source.rulings.exclude(
        Exists(Mention.objects.filter(page__source=source, type=OuterRef("type"), key=OuterRef("key")))
    )
    if request.method == "POST":
        with transaction.atomic():
            stray.delete()
            relink(source.id)
        messages.success(request, _("They are forgotten."))
        return redirect(request.get_full_path())
    names = _names(source, type).filter(key__contains=naming.key(asked.get("q")[:200])).order_by("-mentions", "key")
    listed = Paginator(names, 50).get_page(asked.get("page"))
    rulings = {one.key: one for one in source.rulings.filter(type=type).select_related("place", "entry")}
    places, entries = (
        model.objects.in_bulk([row[field] or 0 for row in listed]) for model, field in ((Place, "at"), (Entry, "to"))
    )
    rows = []
    for row in listed:
        ruling = rulings.get(row["key"])
        link = ruling.entry or ruling.place if ruling else entries.get(row["to"]) or places.get(row["at"])
        rows.append({**row, "link": link, "ruling": ruling})
    lists = [(one, naming.TYPES[one]) for one in _LISTS]
    context = {"source": source, "type": type, "lists": lists, "rows": rows, "listed": listed, "stray": stray.count()}
    return render(request, "review/links.html", context)


@for_staff
def rule(request: HttpRequest, slug: str) -> HttpResponse:
    source, asked = get_object_or_404(Source, slug=slug), Asked(reader_of(request), request.GET.dict())
    type, key = asked.get("type"), asked.get("key")
    if type not in _LISTS or not (name := _names(source, type).filter(key=key).order_by("key").first()):
        raise Http404
    own = {"source": source, "type": type, "key": key}
    ruling = Ruling.objects.filter(**own).first()
    if request.method == "POST":
        if _save(request, own, name):
            saved = _("Saved for “%(name)s”. Pages and map follow in a few seconds.")
            messages.success(request, saved % {"name": name["spelling"]})
            return redirect(reverse("review-links", args=[slug], query={"type": type}))
        messages.error(request, _("Choose one of the answers, and save again."))
    place_id, entry_id = (ruling.place_id, ruling.entry_id) if ruling else (name["at"], name["to"])
    sought = asked.get("q")[:200] or name["spelling"]
    entries = [*Entry.objects.filter(id=entry_id or 0), *(lookup.entries(sought, type) if type != "place" else ())]
    places = [
        *Place.objects.filter(id=place_id or 0),
        *(lookup.candidates(sought, about(source)) if type != "person" else ()),
    ]
    context = {
        **own,
        "name": name,
        "name_id": public_id(name["id"]),
        "ruling": ruling,
        "sought": sought,
        "chosen": f"entry {entry_id}" if entry_id else f"place {place_id}" if place_id else "none",
        "entries": [(f"entry {one.id}", one) for one in dict.fromkeys(entries)],
        "places": [(f"place {one.id}", one) for one in dict.fromkeys(places)],
    }
    return render(request, "review/link.html", context)


@transaction.atomic
def _save(request: HttpRequest, own: dict[str, Any], name: dict[str, Any]) -> bool:
    kind, number = request.POST.get("link", "").partition(" ")[::2]
    chosen = int(number) if number.isdecimal() and len(number) < 19 else 0
    entry = Entry.objects.filter(id=chosen, type=own["type"]).first() if kind == "entry" else None
    place = Place.objects.filter(id=chosen).first() if kind == "place" else entry.place if entry else None
    if own["type"] == "person":  # Where a register says that someone lived is no pin.
        place = None
    elif entry and entry.id == name["to"] and name["at"]:  # Confirming a link does not move its pin.
        place = Place.objects.filter(id=name["at"]).first()
    if kind == "machine":
        Ruling.objects.filter(**own).delete()
    elif entry or place or kind == "none":
        defaults = {"place": place, "entry": entry, "user": request.user.get_username()}
        Ruling.objects.update_or_create(**own, defaults=defaults)
    else:
        return False
    relink(own["source"].id)
    return True
