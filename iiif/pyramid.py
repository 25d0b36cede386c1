"""Makes and discards pyramids: a page's scan at every scale, as `iiif.tiles` reads it."""

import hashlib
from pathlib import Path

import xxhash
from django.db import transaction

from iiif import storage, tiles
from search import changes, database
from search.models import Page


class ScanUnavailable(Exception):
    """The pyramid is not made, and the original cannot be read."""


def ensure(page: Page, *, recheck: bool = False) -> str:
    """The name of the page's pyramid, made now if need be. `recheck`: its original may have changed."""
    if page.pyramid and not recheck:
        return page.pyramid
    from iiif import originals  # libvips is loaded only by processes that make pyramids.

    with database.locked(database.Lock.PYRAMID, page.id):
        page.refresh_from_db()
        if page.pyramid and not recheck:
            return page.pyramid
        folder, original = storage.folder_of(page.id), Path(page.scan_origin)
        try:
            with original.open("rb") as file:
                name = f"{folder}/{hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()}.tif"
            if not storage.exists(name):
                if originals.describe(original)[:2] != (page.width, page.height):
                    raise originals.ImageError("it has changed since it was loaded; load it again")
                with storage.writing(name) as draft:
                    originals.write_pyramid(original, draft, tile=tiles.TILE, quality=tiles.QUALITY)
                    with draft.open("r+b") as written:
                        tiles.append_edges(written)
        except (OSError, originals.ImageError) as error:
            raise ScanUnavailable(f"{original}: {getattr(error, 'strerror', None) or error}") from error
        # If the page was loaded again meanwhile, that has asked for a pyramid of its own.
        with transaction.atomic():
            if page.pyramid not in ("", name):  # The original has changed where its ends did not tell.
                changes.record(page.source)
            is_current = Page.objects.filter(id=page.id, scan_stamp=page.scan_stamp).update(pyramid=name)
        if is_current:
            storage.clear(folder, keep=name)
        page.pyramid = name
        return name


def discard(page_id: int) -> None:
    with database.locked(database.Lock.PYRAMID, page_id):
        storage.clear(storage.folder_of(page_id))
