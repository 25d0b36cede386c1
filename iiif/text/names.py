"""A page's names as tagging annotations, and a source's places as navPlace."""

from typing import Any

from django.db.models import Count

from iiif import addresses
from iiif.addresses import absolute
from iiif.contexts import PRESENTATION
from iiif.text.annotations import target
from search import names
from search.gate import Reader
from search.models import Page, Place, Source, public_id
from search.transcript import Named

_MOST_PLACES = 100


def page_of(page: Page) -> dict[str, Any]:
    canvas, transcript = absolute(addresses.canvas(page.id)), page.text.transcript
    items = []
    for number, one in enumerate(transcript.details.named, 1):
        targets = [target(canvas, box) for box in transcript.boxes(one.word, one.word + one.count - 1)] or [canvas]
        items.append(
            {
                "id": f"{canvas}/names#{number}",
                "type": "Annotation",
                "motivation": "tagging",
                "body": _bodies(one),
                "target": targets if len(targets) > 1 else targets[0],
            }
        )
    return {"@context": PRESENTATION, "id": f"{canvas}/names", "type": "AnnotationPage", "items": items}


def _bodies(one: Named) -> list[dict[str, Any]]:
    plain = {"type": "TextualBody", "format": "text/plain"}
    return [
        plain | {"purpose": "tagging", "value": one.text},
        plain | {"purpose": "classifying", "value": one.type},
        {
            "type": "SpecificResource",
            "purpose": "identifying",
            "source": addresses.public(f"/names/{public_id(one.name)}/"),
        },
    ]


def nav_place(source: Source, reader: Reader, manifest: str) -> dict[str, Any] | None:
    """The places that stand on most of its pages."""
    pinned = names.mentions(reader).filter(page__source=source).exclude(place_id=None).values_list("place_id")
    counted = pinned.annotate(pages=Count("page", distinct=True)).order_by("-pages", "place_id")[:_MOST_PLACES]
    places = Place.objects.in_bulk(ids := [place_id for place_id, _ in counted])
    features = [
        {
            "id": f"{manifest}/place/{place.id}",
            "type": "Feature",
            "properties": {"label": {"none": [place.name]}},
            "geometry": {"type": "Point", "coordinates": [place.lon, place.lat]},
        }
        for place in filter(None, map(places.get, ids))
    ]
    return {"id": f"{manifest}/places", "type": "FeatureCollection", "features": features} if features else None
