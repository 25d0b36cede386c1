"""What chat programs and social sites show of a shared link."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.text import Truncator

from iiif.addresses import absolute
from portal.citing import references
from portal.citing.spots import Spot
from search.gate import PUBLIC


class Card(NamedTuple):
    title: str
    description: str
    address: str
    image: str


def card(spot: Spot) -> Card | None:
    """None unless the public may see the page: a reader's own phone may be the one that makes the preview."""
    page = spot.page
    if not PUBLIC.pages().filter(id=page.id).exists():
        return None
    return Card(
        f"{references.dated_title(page.source)}, {references.place(spot)}",
        Truncator(" ".join(spot.text[:1000].split())).chars(200) or references.of_source(page.source),
        # Not the permanent link, which redirects here and so would lead a crawler in a circle.
        absolute(reverse("page", args=[page.source.slug, page.number], query=spot.parameters)),
        absolute(spot.path("preview")),
    )
