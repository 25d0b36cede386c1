"""Links out to other IIIF viewers, and in from them."""

from typing import NamedTuple

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from iiif import addresses, content_state
from iiif.addresses import absolute
from portal.views.rendering import render_page
from search.models import Page, Source
from search.transcript import Box


class Share(NamedTuple):
    address: str
    """To copy."""
    link: str
    state: str
    """Both to drag."""


def of_source(source: Source) -> Share:
    address = absolute(addresses.manifest(source.first_slug))
    state = msgspec.json.encode({"id": address, "type": "Manifest"}).decode()
    return Share(address, f"{address}?{urlencode({'manifest': address})}", state)


def of_page(page: Page, region: Box | None) -> Share:
    state = content_state.annotation(page, region)
    within = {"manifest": state["target"]["partOf"][0]["id"], "canvas": absolute(addresses.canvas(page.id))}
    address = addresses.public(f"/?iiif-content={content_state.encode(state)}")
    return Share(address, f"{address}&{urlencode(within)}", msgspec.json.encode(state).decode())


def open_state(request: HttpRequest, text: str) -> HttpResponse:
    if not (place := content_state.decode(text.strip())):
        return render_page(request, "elsewhere.html", {}, status=400)
    if place.page_id is not None:
        region = {"xywh": ",".join(map(str, place.region))} if place.region else None
        return redirect(reverse("permanent", args=[place.page_id], query=region))
    if place.slug and place.slug.isascii():
        return redirect("source", place.slug)
    return redirect(reverse("sources", query={"archive": place.archive} if place.archive else None))
