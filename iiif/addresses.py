"""The paths of IIIF resources. They are ids, so they must never change."""

from django.conf import settings

from search.models import Collection, Source, public_id

ACTIVITY = "/iiif/activity"


def absolute(path: str) -> str:
    return f"{settings.BASE_URL}{path}" if path.startswith("/") else path


def manifest(first_slug: str) -> str:
    """By the slug that the source was first loaded with, whatever it is called now."""
    return f"/iiif/{first_slug}/manifest"


def collection(archive: Collection | None, part: tuple[int, int] | None = None) -> str:
    whole = "/iiif/collection" + (f"/of/{archive.slug}" if archive else "")
    return f"{whole}/part/{part[0]}-{part[1]}" if part else whole


def service(name: str, version: int, within: Source | Collection | None) -> str:
    """`name` is search or autocomplete."""
    if isinstance(within, Source):
        return f"/iiif/{name}/{version}/source/{within.first_slug}"
    return f"/iiif/{name}/{version}/collection" + (f"/{within.slug}" if within else "")


def canvas(page_id: int) -> str:
    return f"/iiif/canvas/{public_id(page_id)}"


def image_service(page_id: int, version: int = 3) -> str:
    return f"/iiif/image/{version}/{public_id(page_id)}"
