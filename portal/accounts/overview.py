"""A reader's own account: what it opens, and its API tokens."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from portal.models import Token


@login_required
def show(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html")


@require_POST
@login_required(redirect_field_name=None)
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    if token := Token.objects.filter(owner__username=request.user.get_username(), id=token_id).first():
        token.delete()
        messages.success(request, _("The token %(token)s no longer works.") % {"token": token})
    return redirect("account")
