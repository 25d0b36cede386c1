"""Signing in and out. Guesses are limited in a way that a stranger cannot turn against an account's owner."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from portal.accounts.pages import FormPage, too_many
from portal.accounts.throttling import Limit
from portal.proxies import client_address

_WINDOW = 5 * 60
_KNOWN_COOKIE = f"known-{settings.SESSION_COOKIE_NAME.removeprefix('session-')}"
_KNOWN_FOR = timedelta(days=365)


def remember_browser(response: HttpResponse, name: str) -> None:
    """From now on, this browser's tries at this name are counted apart from those of strangers."""
    response.set_signed_cookie(
        _KNOWN_COOKIE,
        _mark(name),
        max_age=_KNOWN_FOR,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _mark(name: str) -> str:
    return salted_hmac(__name__, name, algorithm="sha256").hexdigest()


def _limits(request: HttpRequest, name: str) -> list[Limit]:
    """An attempt that one refuses does not reach the next, so one address cannot use up a name's allowance."""
    if request.get_signed_cookie(_KNOWN_COOKIE, None, max_age=_KNOWN_FOR) == _mark(name):
        return [Limit(("sign-in by a known browser", name), 5, _WINDOW)]
    address = client_address(request)
    return [
        Limit(("sign-in from", address), 30, _WINDOW),
        Limit(("sign-in as, from", name, address), 5, _WINDOW),
        Limit(("sign-in as", name), 15, _WINDOW),
    ]


class _SignInForm(AuthenticationForm):
    request: HttpRequest
    error_messages = {"invalid_login": _("That name and password do not fit together. Check both, and try again.")}

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        limits = _limits(self.request, self.cleaned_data["username"])
        if not all(limit.admit() for limit in limits):
            raise too_many(5)
        cleaned = super().clean()
        for limit in limits:
            limit.take_back()
        return cleaned


class SignIn(FormPage, LoginView):
    template_name = "accounts/sign_in.html"
    form_class = _SignInForm
    wording = {"username": (_("User name"), "")}

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(**given, may_register=settings.REGISTRATION != "closed")

    def get_redirect_url(self, *args: object) -> str:
        """Back to the page that the reader came from, unless another is named."""
        came_from = urlsplit(self.request.headers.get("Referer", ""))
        is_ours = came_from.netloc == self.request.get_host() and came_from.path.startswith(reverse("search"))
        is_for_reading = not came_from.path.startswith((self.request.path, reverse("account")))
        return super().get_redirect_url() or (came_from.geturl() if is_ours and is_for_reading else "")

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.get_user().get_username())
        return response


class SignOut(LogoutView):
    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().post(request, *args, **kwargs)
        # Or else the Back button shows closed pages to the next person at a reading room's machine.
        # Storage is cleared for a whole host, and under a sub-path most of it is others'.
        response["Clear-Site-Data"] = '"cache"' if settings.SUB_PATH else '"cache", "storage"'
        return response


def from_the_admin(request: HttpRequest) -> HttpResponse:
    """The admin's own form would be a way round the limits."""
    return redirect(reverse("sign-in", query={"next": request.GET.get("next") or reverse("admin:index")}))
