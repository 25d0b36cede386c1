"""The paths of IIIF resources. They are ids, so they must never change."""

from search.models import public_id


def manifest(slug: str) -> str:
    return f"/iiif/{slug}/manifest"


def canvas(page_id: int) -> str:
    return f"/iiif/canvas/{public_id(page_id)}"


def image_service(page_id: int) -> str:
    return f"/iiif/image/3/{public_id(page_id)}"
