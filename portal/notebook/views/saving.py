"""Saves, changes and deletes entries. What is to be saved is in the address, so it outlasts signing in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from portal.asking import Asked
from portal.citing.spots import PARAMETERS, Spot
from portal.notebook import searches, showing
from portal.notebook.alerts import watching
from portal.notebook.forms import EntryForm
from portal.notebook.models import Entry, Notebook, Watch
from portal.notebook.views.owning import with_notebook
from search.gate import reader_of
from search.query import QueryError


@with_notebook
def search(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    asked = Asked(reader_of(request), request.GET.dict())
    entry, results = Entry(notebook=notebook, query=searches.query_of(asked)), reverse("search", query=request.GET)
    if not asked.is_search:
        return redirect(results)
    try:
        searches.check(asked)
    except QueryError as error:
        return render(request, "notebook/refused.html", {"problem": error, "back": results}, status=400)
    return _fill_in(request, entry, results)


@with_notebook
def clipping(request: HttpRequest, notebook: Notebook, page_id: int) -> HttpResponse:
    readable = reader_of(request).pages().select_related("source", "text")
    if request.method == "POST" and not readable.filter(id=page_id).exists():
        # The page was closed while the note was being written. The note is kept all the same.
        query = urlencode({name: request.GET[name][:100] for name in PARAMETERS if name in request.GET})
        return _fill_in(request, Entry(notebook=notebook, page_id=page_id, query=query), reverse("notebook"))
    spot = Spot.parse(get_object_or_404(readable, id=page_id), request.GET.dict())
    entry = Entry(notebook=notebook, page_id=page_id, query=urlencode(spot.parameters))
    return _fill_in(request, entry, f"{spot.path('cite')}#keep")


@with_notebook
def change(request: HttpRequest, notebook: Notebook, entry_id: int) -> HttpResponse:
    return _fill_in(request, get_object_or_404(notebook.entries, id=entry_id), _whence(request))


@with_notebook
def delete(request: HttpRequest, notebook: Notebook, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(notebook.entries, id=entry_id)
    [shown] = showing.shown([entry], reader_of(request))
    if request.method != "POST":
        return render(request, "notebook/delete_entry.html", {"one": shown, "back": _whence(request)})
    messages.success(request, _("“%(name)s” is deleted.") % {"name": shown.title})
    entry.delete()
    return redirect(_whence(request))


def _whence(request: HttpRequest) -> str:
    """The list, the finding and the page of the notebook that the reader came from."""
    return reverse("notebook", query=request.GET)


def _fill_in(request: HttpRequest, entry: Entry, back: str) -> HttpResponse:
    is_new = not entry.pk
    if is_new and request.method != "POST" and (twin := entry.twin()):
        return redirect("notebook-entry", twin.id)
    form = EntryForm(entry, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        [shown] = showing.shown([entry], reader_of(request))
        context = {"form": form, "one": shown, "back": back, "heading": _heading(shown)}
        return render(request, "notebook/entry.html", context)
    entry = form.save()
    watch = Watch.objects.filter(entry=entry)
    try:
        if not form.cleaned_data.get("is_watched") and not is_new:
            watch.delete()
        elif form.cleaned_data.get("is_watched") and not watch.exists():
            watching.begin(entry)
    except watching.Refusal as refusal:
        messages.error(request, _("The search is saved, but not watched. %(reason)s") % {"reason": refusal})
        return redirect("notebook-entry", entry.id)
    if not is_new:
        messages.success(request, _("Your changes are saved."))
    return redirect(back)


def _heading(one: showing.Shown) -> str:
    if one.entry.pk:
        return _("Your saved search") if one.is_search else _("Your clipping")
    return _("Save this search") if one.is_search else _("Save the clipping")
