"""A page as a canvas.

iiif-prezi3 takes a millisecond to build one. So it builds one of each shape, with stand-ins for the values, and a
manifest's thousand are stamped from those.
"""

import re
from functools import cache
from typing import Any, NamedTuple

import iiif_prezi3 as prezi
import msgspec

from iiif import addresses, image_request
from iiif.addresses import absolute
from iiif.presentation import parts
from iiif.scans import Scan
from iiif.text import files
from search.models import Page

COLUMNS = (
    *("id", "number", "original_number", "period", "year_from", "year_to"),
    *("width", "height", "scan_origin", "remote_scan", "blackouts"),
)
_THUMBNAIL_WIDTH = 256


class _Values(NamedTuple):
    canvas: str = "https://canvas.invalid/x"
    label: str = "stand-in label"
    period: str = "stand-in period"
    date: str = "9001-01-01T00:00:00Z"
    image: str = "https://image.invalid/x"
    service: str = "https://service.invalid/x"
    thumbnail: str = "https://thumbnail.invalid/x"
    width: int = 9_000_001
    height: int = 9_000_002
    image_width: int = 9_000_003
    image_height: int = 9_000_004


class _Shape(NamedTuple):
    has_period: bool
    has_date: bool
    has_scan: bool = False
    service: tuple[int, int] | None = None
    """Its version and level."""


def written(page: Page) -> bytes:
    """As JSON. `page` need have only the COLUMNS."""
    has_date = bool(page.year_from) and page.year_from == page.year_to
    shape = _Shape(bool(page.period), has_date)
    values = _Values(
        absolute(addresses.canvas(page.id)),
        str(page.original_number or page.number),
        parts.text(page.period)["none"][0],
        parts.first_day(page.period, page.year_from) or "",
        width=page.width,
        height=page.height,
    )
    if scan := Scan.of(page):
        shape = shape._replace(has_scan=True, service=(scan.version, scan.level) if scan.service else None)
        width, height = image_request.largest_size(scan.width, scan.height)
        values = values._replace(
            image=absolute(scan.url),
            service=absolute(scan.service),
            thumbnail=thumbnail_address(scan, page),
            image_width=width,
            image_height=height,
        )
    pieces, fields = _template(shape)
    escaped = [msgspec.json.encode(value).removeprefix(b'"').removesuffix(b'"') for value in values]
    return pieces % tuple([escaped[field] for field in fields])


def thumbnail_address(scan: Scan, page: Page) -> str:
    return absolute(scan.whole((page.width, page.height), _THUMBNAIL_WIDTH))


def thumbnail(address: str) -> list[Any]:
    return [prezi.AnnotationBody(id=address, type="Image", format="image/jpeg")]


@cache
def _template(shape: _Shape) -> tuple[bytes, list[int]]:
    stand_ins = [str(value).encode() for value in _Values()]
    pattern = re.compile(b"|".join(map(re.escape, stand_ins)))
    built = msgspec.json.encode(parts.as_json(_build(_Values(), shape)))
    return pattern.sub(b"%b", built.replace(b"%", b"%%")), list(map(stand_ins.index, pattern.findall(built)))


def _build(values: _Values, shape: _Shape) -> Any:
    canvas, paintings = values.canvas, []
    if shape.has_scan:
        size = {"width": values.image_width, "height": values.image_height}
        service = shape.service and [_service(values.service, *shape.service)]
        image = prezi.AnnotationBody(id=values.image, type="Image", format="image/jpeg", service=service, **size)
        paintings.append(prezi.Annotation(id=f"{canvas}/scan", motivation="painting", body=image, target=canvas))
    links = {
        name: prezi.LinkedResource(
            id=f"{canvas}/{name}", type=kind.type, label={"en": [kind.label]}, format=kind.format, profile=kind.profile
        )
        for name, kind in files.KINDS.items()
    }
    return prezi.Canvas(
        id=canvas,
        label={"none": [values.label]},
        width=values.width,
        height=values.height,
        metadata=[parts.fact("Period", values.period)] if shape.has_period else None,
        navDate=values.date if shape.has_date else None,
        thumbnail=thumbnail(values.thumbnail) if shape.service and shape.service[1] else None,
        items=[prezi.AnnotationPage(id=f"{canvas}/paintings", items=paintings)],
        annotations=[
            prezi.AnnotationPageRefExtended(id=f"{canvas}/{name}s", type="AnnotationPage", textGranularity=name)
            for name in ("line", "word")
        ]
        + [prezi.AnnotationPageRefExtended(id=f"{canvas}/names", type="AnnotationPage")],
        seeAlso=[link for link in links.values() if link.type == "Dataset"],
        rendering=[link for link in links.values() if link.type == "Text"],
    )


def _service(address: str, version: int, level: int) -> Any:
    if version == 3:
        return prezi.ServiceV3(id=address, type="ImageService3", profile=f"level{level}")
    return prezi.ServiceV2(id=address, type="ImageService2", profile=f"http://iiif.io/api/image/2/level{level}.json")
