from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers
from django_htmx.middleware import HtmxDetails


def render_page(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """The whole page; or for htmx, the same template's title and main part alone."""
    htmx = HtmxDetails(request)
    is_partial = htmx.boosted and not htmx.history_restore_request
    response = render(
        request, template, {**context, "frame": "partial.html" if is_partial else "base.html"}, status=status
    )
    patch_vary_headers(response, ["HX-Boosted", "HX-History-Restore-Request"])
    return response


def redirect_with_query(request: HttpRequest, name: str, *arguments: object, permanent: bool = False) -> HttpResponse:
    response = redirect(name, *arguments, permanent=permanent)
    if request.GET:
        response["Location"] += f"?{request.GET.urlencode()}"
    return response
