"""The archive's name, logo and colour, as pages get them."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import cache_control

from portal.branding import colours
from portal.branding.models import Branding

_unchanging = cache_control(public=True, immutable=True, max_age=365 * 24 * 3600)


def current() -> Branding:
    return Branding.objects.defer("logo").first() or Branding()


def branding_of(request: HttpRequest) -> Branding:
    if "branding" not in vars(request):
        vars(request)["branding"] = current()
    branding: Branding = vars(request)["branding"]
    return branding


def in_context(request: HttpRequest) -> dict[str, Any]:
    return {"branding": SimpleLazyObject(lambda: branding_of(request))}


@_unchanging
def stylesheet(request: HttpRequest, colour: str) -> HttpResponse:
    light, dark = colours.legible(bytes.fromhex(colour))
    return HttpResponse(f":root {{ --accent: light-dark(#{light.hex()}, #{dark.hex()}); }}\n", "text/css")


@_unchanging
def logo(request: HttpRequest, digest: str) -> HttpResponse:
    if not (png := Branding.objects.filter(logo_digest=digest).values_list("logo", flat=True).first()):
        raise Http404
    return HttpResponse(bytes(png), "image/png")
