"""What a reader chooses: mail, the feed and the history."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db.models.functions import Least, Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal.accounts.throttling import Limit, admit
from portal.notebook.alerts import feed, mailing
from portal.notebook.forms import MailForm
from portal.notebook.models import Notebook, Opened
from portal.notebook.views.owning import with_notebook

_HOUR = 3600


@with_notebook
def show(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    initial = {"address": notebook.address or notebook.owner.email, "pace": notebook.pace}
    form = MailForm(request.POST if request.method == "POST" and settings.SENDS_MAIL else None, initial=initial)
    if form.is_valid():
        if not (problem := _subscribe(request, notebook, **form.cleaned_data)):
            return redirect("notebook-settings")
        form.add_error(None, problem)
    context = {
        "notebook": notebook,
        "form": form,
        "sends_mail": settings.SENDS_MAIL,
        "feed": feed.address(notebook),
        "has_history": Opened.objects.filter(owner=notebook.pk).exists(),
    }
    return render(request, "notebook/settings.html", context)


def _subscribe(request: HttpRequest, notebook: Notebook, address: str, pace: int) -> str:
    """Returns what went wrong, if anything did."""
    own = Notebook.objects.filter(pk=notebook.pk)
    paced = {"pace": pace, "digest_due": Least("digest_due", Now() + timedelta(days=pace))}
    if notebook.is_confirmed and address == notebook.address:
        own.update(**paced)
        messages.success(request, _("Your changes are saved."))
        return ""
    limits = Limit(("confirm by", str(notebook.pk)), 5, _HOUR), Limit(("confirm for", address.casefold()), 3, _HOUR)
    if not (admit(request, "confirm from", most=20, seconds=_HOUR) and all(limit.admit() for limit in limits)):
        return _("Several such mails have been sent already. Look for them, or try again in an hour.")
    try:
        mailing.ask_to_confirm(Notebook(pk=notebook.pk, address=address))
    except OSError, ValueError:
        return _("The mail could not be sent. Check the address, or try again later.")
    own.update(address=address, is_confirmed=False, **paced)
    messages.success(request, _("We have sent a mail to %(address)s. Open the link in it.") % {"address": address})
    return ""


@require_POST
@with_notebook
def switch(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    own, opened = Notebook.objects.filter(pk=notebook.pk), Opened.objects.filter(owner=notebook.pk)
    match request.POST.get("do"):
        case "stop-mail":
            mailing.stop(notebook.pk)
            messages.success(request, _("You will get no more mail about new hits."))
        case "new-feed":
            own.update(feed_secret=secrets.token_urlsafe(24))
            messages.success(request, _("Your feed has a new address. No other address leads to it."))
        case "stop-feed":
            own.update(feed_secret=None)
            messages.success(request, _("The feed is turned off, and its address no longer works."))
        case "clear-history":
            opened.delete()
            messages.success(request, _("Your history is cleared."))
        case "stop-history":
            own.update(keeps_history=False)
            opened.delete()
            messages.success(request, _("Your history is cleared and turned off."))
        case "start-history":
            own.update(keeps_history=True)
            messages.success(request, _("The pages that you open from now on are remembered."))
    return redirect("notebook-settings")
