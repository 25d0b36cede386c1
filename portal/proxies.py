"""What a request was before a reverse proxy passed it on: from whom, and whether over TLS."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from portal import environment

logger = logging.getLogger(__name__)
UNKNOWN = "unknown"


def client_address(request: HttpRequest) -> str:
    return address_of(request.META.get("REMOTE_ADDR", ""), request.headers.get("X-Forwarded-For", ""))


def address_of(peer: str, forwarded_for: str) -> str:
    """Each proxy appends the address that called it, so whatever stands left of our own proxies' may be forged."""
    forwarded = [one.strip() for one in forwarded_for.split(",") if one.strip()]
    if forwarded and not settings.TRUSTED_PROXIES:
        _warn_of_unknown_proxy()
    is_through_all = 0 < settings.TRUSTED_PROXIES <= len(forwarded)
    return subscriber(forwarded[-settings.TRUSTED_PROXIES] if is_through_all else peer)


def subscriber(written: str) -> str:
    """Without the port that some proxies add. With IPv6, one household has a whole /64."""
    has_port = written.startswith("[") or written.count(":") == 1
    try:
        address = ip_address(
            written.removeprefix("[").split("]" if "]" in written else ":")[0] if has_port else written
        )
    except ValueError:
        return UNKNOWN
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address.packed, 64), strict=False))
    return str(address)


@cache
def _warn_of_unknown_proxy() -> None:
    logger.warning(
        "A proxy seems to stand in front. Set %s, or readers share a sign-in limit.", environment.PROXIES.name
    )


def came_in_the_clear(environ: Mapping[str, Any]) -> bool:
    """Only when the proxy says so. To assume it would send the readers of a silent proxy round in circles."""
    return bool(environ.get("HTTP_X_FORWARDED_PROTO", "").split(",")[0].strip().lower() == "http")


class SchemeMiddleware:
    """TLS ends at the proxy, so Django must be told of it."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT:
            request.META["wsgi.url_scheme"] = "http" if came_in_the_clear(request.META) else "https"
        return self.get_response(request)
