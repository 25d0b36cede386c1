from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache


def for_staff(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Others get the same answer whether or not the page exists."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return view(request, **arguments) if request.user.is_staff else render(request, "404.html", status=404)

    return never_cache(guarded)
