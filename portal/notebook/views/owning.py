from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache

from portal.notebook.models import Notebook


def with_notebook(view: Callable[Concatenate[HttpRequest, Notebook, ...], HttpResponseBase]) -> Callable[..., Any]:
    """Gives a view the reader's notebook, after signing in if need be. Mail and feed keep the language last used."""

    @never_cache
    @login_required
    @wraps(view)
    def opened(request: HttpRequest, **arguments: Any) -> Any:
        notebook = Notebook.objects.get_or_create(owner_id=request.user.pk)[0]
        if (language := get_language()) and notebook.language != language:
            notebook.language = language
            notebook.save(update_fields=["language"])
        return view(request, notebook, **arguments)

    return opened
