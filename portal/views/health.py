"""What monitors and balancers ask for."""

from hmac import compare_digest

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from opensearchpy import OpenSearchException

from iiif.views.common import plain
from portal.asking import Asked
from portal.middleware import OUTAGES
from search import index
from search.gate import PUBLIC, token_of
from search.query import QueryError

_ANY_SEARCH = {"s": "kildesøk", "exact": "1"}


def alive(request: HttpRequest) -> HttpResponse:
    return plain("ok\n", 200)


def can_browse(request: HttpRequest) -> HttpResponse:
    try:
        PUBLIC.sources().exists()
    except OUTAGES:
        return plain("PostgreSQL does not answer\n", 503)
    return alive(request)


def can_search(request: HttpRequest) -> HttpResponse:
    """By making one, as a cluster that has lost a shard still answers everything else."""
    try:
        if not index.exists():
            return plain("no index\n", 503)
        if Asked(PUBLIC, _ANY_SEARCH).results(size=1, hit_limit=0).is_partial:
            return plain("a part of the index does not answer\n", 503)
    except OpenSearchException, QueryError:
        return plain("OpenSearch does not answer\n", 503)
    except OUTAGES:
        return plain("PostgreSQL does not answer\n", 503)
    return alive(request)


def metrics(request: HttpRequest) -> HttpResponse:
    """Loopback proves nothing, as a proxy's requests come from there too."""
    if not settings.METRICS_TOKEN:
        raise Http404
    if not compare_digest((token_of(request) or "").encode(errors="replace"), settings.METRICS_TOKEN.encode()):
        return HttpResponse("Send the token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    from portal.operating import gauges

    return HttpResponse(gauges.with_requests(), content_type="text/plain; version=0.0.4; charset=utf-8")
