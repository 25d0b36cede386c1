"""Sorts requests into a few kinds of route. A kind, unlike a path, says nothing of who read what."""

import re

_ROUTES = {
    "image": r"/iiif/image/",
    "ask": r"/ask/question|/api/v1/ask\Z",
    "api_search": r"/api/v1/(?:search|map|.*/similar)",
    "suggest": r"/api/v1/suggest|/iiif/autocomplete/",
    "api": r"/api/",
    "iiif_search": r"/iiif/search/",
    "iiif": r"/iiif/",
    "search": r"/\Z|/map/|/names/|/registers/|/p/\w+/similar",
    "page": r"/sources/|/p/|/ask/",
    "static": r"/static/|/branding/",
    "download": r"/downloads/",
    "account": r"/account/|/sign-|/notebook/",
    "staff": r"/admin/|/review/",
    "monitor": r"/(?:livez|readyz|metrics)\Z",
    "health": r"/healthz\Z",
}
OTHER = "other"
KINDS = (*_ROUTES, OTHER)
_match = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _ROUTES.items())).match


def kind_of(route: str) -> str:
    found = _match(route)
    return (found and found.lastgroup) or OTHER
