"""How many requests one client may make. Each web process counts for itself, so that no service is asked."""

import math
from collections.abc import Callable
from functools import lru_cache
from ipaddress import ip_network
from typing import NamedTuple
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from iiif.views.common import CORS
from portal import proxies
from portal.middleware import FOR_MONITORS, FOR_PROGRAMS
from portal.operating.kinds import KINDS


class Allowance(NamedTuple):
    name: str
    at_once: int
    per_second: float


# Each is for a reading room of thirty behind one address, not for one reader.
IMAGES = Allowance("images", 6000, 300)
SUGGESTIONS = Allowance("suggestions", 1200, 60)
SEARCHES = Allowance("searches", 300, 10)
QUESTIONS = Allowance("questions", 30, 0.2)
THE_REST = Allowance("the rest", 1200, 30)
_ALLOWANCES = {
    **dict.fromkeys(set(KINDS) - {"static", "monitor"}, THE_REST),
    **dict.fromkeys(("search", "api_search", "iiif_search", "health"), SEARCHES),
    "ask": QUESTIONS,
    "image": IMAGES,
    "suggest": SUGGESTIONS,
}
WAIT = "kildesok.wait"
_MOST_CLIENTS = 20_000
_LONGEST_CHAIN = 400  # Ours are the last entries, and the rest must not fill the memory.


def seconds_to_wait(environ: WSGIEnvironment, kind: str, now: float) -> int:
    """Counts a request, and gives 0; or refuses it, which does not lengthen the wait."""
    paid_until = _account_of(environ.get("REMOTE_ADDR", ""), environ.get("HTTP_X_FORWARDED_FOR", "")[-_LONGEST_CHAIN:])
    if paid_until is None or not (allowance := _ALLOWANCES.get(kind)):
        return 0
    # Each request costs its share of a second, and a client may be in debt for as long as a full burst takes.
    until = max(paid_until.get(allowance.name, now), now) + 1 / (allowance.per_second * settings.RATE_LIMIT)
    if (excess := until - now - allowance.at_once / allowance.per_second) > 0:
        return math.ceil(excess)
    paid_until[allowance.name] = until
    return 0


@lru_cache(_MOST_CLIENTS)
def _account_of(peer: str, forwarded_for: str) -> dict[str, float] | None:
    """None for a client with no limit."""
    chain = [proxies.address_of(peer, forwarded_for)]
    if forwarded_for and not settings.TRUSTED_PROXIES:
        # We cannot tell which entry is true. With them all as its name, a client may slip out of its own
        # limit, but cannot use up another's, and readers behind the proxy do not share one.
        chain += [proxies.subscriber(one.strip()) for one in forwarded_for.split(",")]
    return None if all(map(_is_unlimited, chain)) else _account(*chain)


@lru_cache(_MOST_CLIENTS)
def _account(*client: str) -> dict[str, float]:
    return {}


def _is_unlimited(address: str) -> bool:
    """Those whose address a proxy withholds would all share one limit."""
    return address == proxies.UNKNOWN or any(map(ip_network(address).overlaps, settings.UNLIMITED))


class RefusalMiddleware:
    """Answers a request that is over its limit, before its session or token is looked up."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not (wait := request.META.get(WAIT)):
            return self.get_response(request)
        heading, headers = _("Too many requests have come from your address."), {"Retry-After": str(wait)}
        if request.path_info.startswith(FOR_PROGRAMS + FOR_MONITORS):
            headers |= CORS | {"Access-Control-Expose-Headers": "Retry-After"}
            return JsonResponse({"detail": f"{heading} Try again in {wait} s."}, status=429, headers=headers)
        return HttpResponse(render_to_string("500.html", {"heading": heading}), status=429, headers=headers)
