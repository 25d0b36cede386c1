"""Makes, renames and deletes lists, and moves entries between them."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from portal.notebook.forms import ListForm
from portal.notebook.models import List, Notebook
from portal.notebook.views.browsing import NO_LIST, number_in
from portal.notebook.views.owning import with_notebook


@with_notebook
@transaction.atomic
def name(request: HttpRequest, notebook: Notebook, list_id: int | None = None) -> HttpResponse:
    notebook.lock()
    own = List(notebook=notebook) if list_id is None else get_object_or_404(notebook.lists, id=list_id)
    form = ListForm(own, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "notebook/list.html", {"form": form, "list": own})
    own.name = form.cleaned_data["name"]
    own.save()
    return redirect(reverse("notebook", query={"list": own.id}))


@require_POST
@with_notebook
def delete(request: HttpRequest, notebook: Notebook, list_id: int) -> HttpResponse:
    own = get_object_or_404(notebook.lists, id=list_id)
    own.delete()
    messages.success(request, _("The list “%(name)s” is deleted. What was in it is kept.") % {"name": own.name})
    return redirect("notebook")


@require_POST
@with_notebook
def move(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    wanted = request.POST.get("to", "")
    to = notebook.lists.filter(id=number_in(wanted)).first()
    entries = notebook.entries.filter(id__in=map(number_in, request.POST.getlist("entry")))
    if not to and wanted != NO_LIST:
        messages.error(request, _("That list is no longer there. Choose another."))
    elif not (count := entries.update(list=to)):
        messages.error(request, _("Tick what you want to move first."))
    elif to:
        said = ngettext("%(count)s entry is moved to “%(name)s”.", "%(count)s entries are moved to “%(name)s”.", count)
        messages.success(request, said % {"count": count, "name": to.name})
    else:
        said = ngettext("%(count)s entry is now in no list.", "%(count)s entries are now in no list.", count)
        messages.success(request, said % {"count": count})
    return redirect(reverse("notebook", query=request.GET))
