"""Makes and discards pyramids: a page's scan at every scale, as `iiif.tiles` reads it."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile

import xxhash
from django.db import transaction

from iiif import borrowing, clearing, storage, tiles
from iiif.borrowing import ScanUnavailable
from search import changes, database
from search.models import Page


def reading[Read](page_id: int, name: str, read: Callable[[str], Read]) -> Read:
    """Reads the page's pyramid, which is made first if it has no name or is missing."""
    if name:
        try:
            return read(name)
        except FileNotFoundError:
            pass
    return read(ensure(Page.objects.get(id=page_id), recheck=bool(name)))


def ensure(page: Page, *, recheck: bool = False) -> str:
    """The name of the page's pyramid, made now if need be. `recheck`: its original may have changed."""
    if page.pyramid and not recheck:
        return page.pyramid
    with database.locked(database.Lock.PYRAMID, page.id):
        page.refresh_from_db()
        if page.pyramid and not recheck:
            return page.pyramid
        name = make(page)
        # If the page was loaded again meanwhile, that has asked for a pyramid of its own.
        with transaction.atomic():
            if page.pyramid not in ("", name):  # The original has changed where its ends did not tell.
                changes.record(page.source)
            is_current = Page.objects.filter(
                id=page.id, scan_stamp=page.scan_stamp, scan_digest=page.scan_digest
            ).update(pyramid=name)
        if is_current:
            clearing.clear(page.id, keep=name)
        page.pyramid = name
        return name


def make(page: Page) -> str:
    """Stores a pyramid of its scan, and leaves its row as it is. Call it with the page's pyramid locked."""
    return _copy_remote(page) if page.remote_scan and not page.scan_origin else _convert_original(page)


def _convert_original(page: Page) -> str:
    from iiif import leaves, originals  # libvips is loaded only by processes that make pyramids.

    original = Path(page.scan_origin)
    try:
        with leaves.file_of(original).open("rb") as file:
            # A leaf's own digest is of all of it, and its file may have thousands.
            is_leaf = leaves.is_leaf(original)
            digest = f"{page.scan_digest:x}" if is_leaf else hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
        if not storage.scans().exists(name := f"{storage.folder_of(page.id)}/{digest}.tif"):
            if originals.describe(original)[:2] != (page.width, page.height) or (
                is_leaf and leaves.digest_of(original) != page.scan_digest
            ):
                raise originals.ImageError("it has changed since it was loaded; load it again")
            _write(original, name)
    except storage.StoreUnavailable:
        raise
    except (OSError, ValueError, originals.ImageError) as error:
        raise ScanUnavailable(f"{original}: {getattr(error, 'strerror', None) or error}") from error
    return name


def _copy_remote(page: Page) -> str:
    if not storage.scans().exists(name := f"{storage.folder_of(page.id)}/{page.scan_digest:x}.tif"):
        with NamedTemporaryFile() as copy:
            borrowing.scan(page, (page.width, page.height), "RGB").save(copy.name, "TIFF")
            _write(Path(copy.name), name)
    return name


def _write(original: Path, name: str) -> None:
    from iiif import originals

    with storage.scans().writing(name) as draft:
        originals.write_pyramid(original, draft, tile=tiles.TILE, quality=tiles.QUALITY)
        with draft.open("r+b") as written:
            tiles.append_edges(written)


def discard(page_id: int) -> None:
    with database.locked(database.Lock.PYRAMID, page_id):
        Page.objects.filter(id=page_id).update(pyramid="")
        clearing.clear(page_id)
