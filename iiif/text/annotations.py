"""A page's text as annotations by line or by word. iiif-prezi3 would drop their granularity, so they are plain."""

from typing import Any

from iiif import addresses
from iiif.contexts import PRESENTATION, TEXT_GRANULARITY
from iiif.text import layout
from search.models import Page
from search.transcript import Box


def page_of(page: Page, granularity: str) -> dict[str, Any]:
    canvas, lines = addresses.absolute(addresses.canvas(page.id)), list(layout.lines(page.text.transcript))
    pieces: list[layout.Line | layout.Word] = (
        [*lines] if granularity == "line" else [w for one in lines for w in one.words]
    )
    language = {"language": page.source.language} if page.source.language else {}
    return {
        "@context": [TEXT_GRANULARITY, PRESENTATION],
        "id": f"{canvas}/{granularity}s",
        "type": "AnnotationPage",
        "items": [
            annotation(f"{canvas}/{granularity}s#{one.id}", one.text, target(canvas, one.box), **language)
            | {"textGranularity": granularity}
            for one in pieces
        ],
    }


def annotation(address: str, text: str, on: object, **of_body: str) -> dict[str, Any]:
    body = {"type": "TextualBody", "value": text, "format": "text/plain", **of_body}
    return {"id": address, "type": "Annotation", "motivation": "supplementing", "body": body, "target": on}


def target(canvas: str, box: Box | None) -> str:
    return f"{canvas}#xywh={','.join(map(str, box))}" if box else canvas
