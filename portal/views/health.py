from django.http import HttpRequest, HttpResponse

from search import index
from search.gate import PUBLIC


def check(request: HttpRequest) -> HttpResponse:
    """200 when a search could be answered; the middleware answers 503 for a service that is away."""
    PUBLIC.gate()
    if not index.exists():
        return HttpResponse("no index\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
