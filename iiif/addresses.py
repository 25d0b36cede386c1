"""The paths of IIIF resources. They are ids, so they must never change.

Like those of Django's `reverse`, they begin with the sub-path that the portal stands under.
"""

from django.conf import settings

from search.models import Collection, Source, public_id


def local(route: str) -> str:
    """The path at which a browser finds one of our routes."""
    return f"{settings.SUB_PATH}{route}"


def absolute(path: str) -> str:
    """`path` is from `local`, `reverse` or this module. Another archive's address stays as it is."""
    return f"{settings.BASE_URL.removesuffix(settings.SUB_PATH)}{path}" if path.startswith("/") else path


def public(route: str) -> str:
    """The whole address of one of our routes."""
    return f"{settings.BASE_URL}{route}"


def activity() -> str:
    return local("/iiif/activity")


def manifest(first_slug: str) -> str:
    """By the slug that the source was first loaded with, whatever it is called now."""
    return local(f"/iiif/{first_slug}/manifest")


def collection(archive: Collection | None, part: tuple[int, int] | None = None) -> str:
    whole = local("/iiif/collection") + (f"/of/{archive.slug}" if archive else "")
    return f"{whole}/part/{part[0]}-{part[1]}" if part else whole


def service(name: str, version: int, within: Source | Collection | None) -> str:
    """`name` is search or autocomplete."""
    if isinstance(within, Source):
        return local(f"/iiif/{name}/{version}/source/{within.first_slug}")
    return local(f"/iiif/{name}/{version}/collection") + (f"/{within.slug}" if within else "")


def canvas(page_id: int) -> str:
    return local(f"/iiif/canvas/{public_id(page_id)}")


def image_service(page_id: int, version: int = 3) -> str:
    return local(f"/iiif/image/{version}/{public_id(page_id)}")
