"""Which language a reader gets: the one chosen here, else the browser's, else the archive's."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.signals import request_finished
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header

from portal.branding.looks import branding_of
from portal.middleware import FOR_MONITORS, FOR_PROGRAMS, OUTAGES

_OURS = {code[:2]: code for code, _ in settings.LANGUAGES} | {"no": "nb", "nn": "nb"}


class LanguageMiddleware:
    """Programs get English, whatever they ask for."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(FOR_PROGRAMS + FOR_MONITORS):
            return self.get_response(request)
        translation.activate(_language_of(request))
        response = self.get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        return response


@receiver(request_finished)
def _forget(**_: Any) -> None:
    """Not before, as a streamed answer is written after the middleware has returned."""
    translation.deactivate()


def _language_of(request: HttpRequest) -> str:
    accepted = [code for code, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight]
    for code in (request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""), *accepted):
        if ours := _OURS.get(code.partition("-")[0]):
            return ours
    with suppress(*OUTAGES):
        return branding_of(request).language
    return settings.LANGUAGE_CODE


def choose(request: HttpRequest, code: str) -> HttpResponse:
    """A link, not a form: a form's token would put a cookie on every page, and no cache could share them."""
    if code not in _OURS.values():
        raise Http404
    back = request.headers.get("Referer", "")
    response = redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) and "/" in back else "search")
    is_secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, code, timedelta(days=365), secure=is_secure, samesite="Lax")
    return response
