"""The advanced form. It only writes a query, so its results have the same addresses as any others."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from portal.asking import Asked
from portal.views.rendering import render_page
from search import parsing
from search.gate import reader_of
from search.query import QueryError

_SYNTAX = re.compile(rf"[(),{parsing.QUOTES}]|(?<!\S)[-−]+")
_DISTANCES = (2, 5, 10, 20, 40)


def form(request: HttpRequest) -> HttpResponse:
    asked = Asked(reader_of(request), request.GET.dict())
    context = {"given": request.GET, "distances": _DISTANCES}
    if not request.GET:
        return render_page(request, "advanced.html", context)
    try:
        text = _written(asked)
        parsing.parse(text)
        asked.filters  # noqa: B018 - it refuses a wrong period
    except QueryError as error:
        return render_page(request, "advanced.html", {**context, "problem": error}, status=400)
    kept = {name: asked.get(name) for name in ("periodFrom", "periodTo", "exact", "sort") if asked.get(name)}
    return redirect(reverse("search", query={"s": text, **kept}))


def _written(asked: Asked) -> str:
    def words(name: str) -> list[str]:
        plain = _SYNTAX.sub(" ", asked.get(name)).split()
        return [word.lower() if word in ("OR", "NOT", "AND") else word for word in plain]

    given, surname, farm, phrase, near = (
        " ".join(words(name)) for name in ("given", "surname", "farm", "phrase", "near")
    )
    parts = (
        words("all") + [word + "~1" for word in words("like")] + [word.rstrip("*") + "*" for word in words("begins")]
    )
    if given and surname:
        parts.insert(0, f"person({', '.join(filter(None, [given, surname, farm]))})")
    elif name := given or surname:
        parts.insert(0, f'"{name} {farm}"~10' if farm else f'"{name}"')
    elif farm:
        parts.append(f'"{farm}"')
    if phrase:
        parts.append(f'"{phrase}"')
    if near:
        distance = asked.number("distance", _("Choose how near the words must be."), 0, 99)
        parts.append(f'"{near}"~{distance or 5}')
    if words("any"):
        parts.append(f"({' OR '.join(words('any'))})")
    if not parts:
        raise QueryError(_("Fill in a name, or some words that must be on the page."))
    return " ".join([*parts, *(f"-{word}" for word in words("none"))])
