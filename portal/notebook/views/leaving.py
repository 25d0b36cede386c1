"""Taking everything along, and deleting the account."""

from django.contrib import messages
from django.contrib.auth import logout
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from indexer.correcting.models import Correction
from portal import spreadsheets
from portal.accounts.throttling import Limit
from portal.models import User
from portal.notebook import exporting
from portal.notebook.forms import LeavingForm
from portal.notebook.models import Notebook
from portal.notebook.views.owning import with_notebook

_NEVER_PUBLISHED = (Correction.State.PENDING, Correction.State.REJECTED, Correction.State.WITHDRAWN)


@require_POST
@with_notebook
def export(request: HttpRequest, notebook: Notebook) -> HttpResponseBase:
    if not Limit(("export", str(notebook.pk)), 10, 3600).admit():
        messages.error(request, _("You have made many exports in the last hour. Try again later."))
        return redirect("account")
    name = content_disposition_header(True, f"notebook-{timezone.localdate()}.zip") or ""
    parts = exporting.as_zip(notebook, spreadsheets.delimiter_for(request), with_pictures="pictures" in request.POST)
    return StreamingHttpResponse(parts, content_type="application/zip", headers={"Content-Disposition": name})


@sensitive_post_parameters()
@with_notebook
def delete_account(request: HttpRequest, notebook: Notebook) -> HttpResponse:
    user, is_posted = notebook.owner, request.method == "POST"
    # Whoever finds a browser left signed in could guess at the password here.
    is_throttled = is_posted and not Limit(("delete account", user.username), 5, 5 * 60).admit()
    form = LeavingForm(user, request.POST if is_posted and not is_throttled else None)
    if form.is_valid() and _delete(user):
        logout(request)
        response = render(request, "notebook/account_deleted.html")
        response["Clear-Site-Data"] = '"cache", "storage"'
        return response
    context = {"form": form, "is_throttled": is_throttled, "is_last": _superusers() == [user.id]}
    return render(request, "notebook/delete_account.html", context, status=429 if is_throttled else 200)


@transaction.atomic
def _delete(user: User) -> bool:
    """Never the last who can run the archive, not even if the last two leave at the same moment."""
    if user.is_superuser and _superusers(locks=True) == [user.id]:
        return False
    user.corrections.filter(state__in=_NEVER_PUBLISHED).delete()
    user.delete()
    return True


def _superusers(*, locks: bool = False) -> list[int]:
    able = User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("id")
    return list((able.select_for_update() if locks else able).values_list("id", flat=True))
