"""Where pyramids and uploaded files are kept: in the home, or in a bucket. They are reached by name and byte range."""

from functools import cache
from pathlib import Path

from django.conf import settings

from iiif.stores.base import Store
from iiif.stores.base import StoreUnavailable as StoreUnavailable
from iiif.stores.folder import Folder


@cache
def scans() -> Store:
    return _store("scans", settings.SCANS_ROOT)


@cache
def uploads() -> Store:
    """What Django's default storage holds: uploads and downloads."""
    return _store("uploads", settings.MEDIA_ROOT)


def folder_of(page_id: int) -> str:
    return f"{page_id % 256:02x}/{page_id:016x}"


def _store(area: str, root: Path) -> Store:
    if not settings.S3_URL:
        return Folder(root)
    from iiif.stores.bucket import Bucket  # Its client is loaded only where it is used.

    return Bucket(settings.S3_URL, area)
