"""IIIF Presentation 3."""

from collections.abc import Iterable
from html import escape
from typing import Any

import iiif_prezi3 as prezi
from django.conf import settings

from iiif import addresses, image_request
from iiif.scans import Scan
from search.models import Page, Source

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
_LICENCES = ("http://creativecommons.org/", "http://rightsstatements.org/")
_THUMBNAIL_WIDTH = 256


def manifest(source: Source, pages: Iterable[Page]) -> str:
    facts = {**source.facts, "Held in": source.collection and source.collection.name}
    licence = source.rights.replace("https://", "http://")
    homepage = prezi.Homepage(
        id=_absolute(f"/sources/{source.slug}/"),
        type="Text",
        format="text/html",
        label={"none": [source.title]},
    )
    built = prezi.Manifest(
        id=_absolute(addresses.manifest(source.slug)),
        label={"none": [source.title]},
        summary={"none": [_as_text(source.note)]} if source.note else None,
        metadata=[_fact(label, value) for label, value in facts.items() if value] or None,
        requiredStatement=_fact("Credit", source.credit) if source.credit else None,
        rights=licence if licence.startswith(_LICENCES) and " " not in licence else None,
        homepage=[homepage],
        items=[_canvas(page) for page in pages],
    )
    return str(built.jsonld(indent=None))


def _canvas(page: Page) -> Any:
    canvas_id = _absolute(addresses.canvas(page.id))
    paintings, thumbnail = [], None
    if scan := Scan.of(page):
        painting = prezi.Annotation(id=f"{canvas_id}/scan", motivation="painting", body=_image(scan), target=canvas_id)
        paintings.append(painting)
        if scan.service and scan.level:
            small = scan.whole((page.width, page.height), _THUMBNAIL_WIDTH)
            thumbnail = [prezi.AnnotationBody(id=_absolute(small), type="Image", format="image/jpeg")]
    return prezi.Canvas(
        id=canvas_id,
        label={"none": [str(page.original_number or page.number)]},
        width=page.width,
        height=page.height,
        thumbnail=thumbnail,
        items=[prezi.AnnotationPage(id=f"{canvas_id}/paintings", items=paintings)],
    )


def _image(scan: Scan) -> Any:
    service = None
    if scan.service and scan.version == 3:
        service = [prezi.ServiceV3(id=_absolute(scan.service), type="ImageService3", profile=f"level{scan.level}")]
    elif scan.service:
        profile = f"http://iiif.io/api/image/2/level{scan.level}.json"
        service = [prezi.ServiceV2(id=scan.service, type="ImageService2", profile=profile)]
    width, height = image_request.largest_size(scan.width, scan.height)
    return prezi.AnnotationBody(
        id=_absolute(scan.url), type="Image", format="image/jpeg", width=width, height=height, service=service
    )


def _fact(label: str, value: str) -> Any:
    return prezi.KeyValueString(label={"en": [label]}, value={"none": [_as_text(value)]})


def _as_text(value: str) -> str:
    """Viewers may take a value with "<" in it for HTML."""
    return f"<span>{escape(value)}</span>" if "<" in value else value


def _absolute(path: str) -> str:
    return f"{settings.BASE_URL}{path}" if path.startswith("/") else path
