"""API tokens: making them, and knowing a request by one."""

import hashlib
import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from iiif.views.common import CORS
from portal.middleware import FOR_PROGRAMS, OUTAGES, outage_notice
from portal.models import Token, User
from search.gate import token_of

_PREFIX = "ks_"  # So that a scanner can know a leaked one.
_SHOWN = len(_PREFIX) + 6


def issue(owner: User) -> str:
    secret = _PREFIX + secrets.token_hex(32)
    Token.objects.create(owner=owner, digest=_digest(secret), beginning=secret[:_SHOWN])
    return secret


def _digest(secret: str) -> str:
    """Nobody can guess 256 random bits, so a slow hash would only slow every request."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("owner").filter(digest=_digest(secret), owner__is_active=True).first()
    if token and token.last_used != (today := timezone.localdate()):
        Token.objects.filter(id=token.id).update(last_used=today)
    return token.owner if token else None


class TokenMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (secret := token_of(request)) is not None and request.path_info.startswith(FOR_PROGRAMS):
            try:
                owner = _owner_of(secret)
            except OUTAGES as error:  # Django offers other middleware only the exceptions of views.
                return outage_notice(request, error)
            if not owner:
                detail = "That token is not known, or no longer works. Ask the archive for a new one."
                headers = {**CORS, "WWW-Authenticate": 'Bearer error="invalid_token"'}
                return JsonResponse({"detail": detail}, status=401, headers=headers)
            request.user = owner
        return self.get_response(request)
