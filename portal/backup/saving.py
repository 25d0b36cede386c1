"""Writes a backup: the rows as they were at one moment, and the files that those rows name."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.db import connection
from django.db.models import Exists, OuterRef, Q

from iiif import clearing, pyramid, storage
from iiif.borrowing import ScanUnavailable
from iiif.stores.base import Store
from indexer.loading.preparing import stamp
from indexer.models import Upload
from indexer.work import outages
from portal.backup import file, manifest, tables
from portal.backup.file import Progress, Writer
from portal.backup.manifest import Manifest
from search import database
from search.models import SERVES_ITS_SCAN, Page, Work

_SCAN_FIELDS = ("id", "pyramid", "width", "height", "scan_origin", "scan_stamp", "scan_digest", "remote_scan")


def save(path: Path, progress: Progress, lacks: Callable[[str], None], *, overwrites: bool) -> Manifest:
    """`lacks` is told of each scan that exists neither as a pyramid nor as an original, and of each lost upload."""
    with clearing.put_off(), file.writing(path, progress, overwrites=overwrites) as backup, TemporaryFile() as listed:
        # The scans take far longer than the rows, and an old snapshot keeps PostgreSQL from vacuuming.
        with tables.at_one_moment():
            said = manifest.now()
            backup.add(file.MANIFEST, msgspec.json.format(msgspec.json.encode(said)))
            _save_uploads(backup, lacks)
            for table, names in said.columns.items():
                for number, part in enumerate(() if table in tables.DERIVED else tables.parts(table, names)):
                    backup.add(f"tables/{table}/{number}.zst", part)
            _list_scans(listed)
        for page, is_settled in _scans_in(listed):
            try:
                _save_scan(backup, page, is_settled=is_settled)
            except ScanUnavailable as error:
                lacks(f"The scan of page {page.public_id} is not in the backup: {error}")
        connection.connection.execute("SELECT")  # Had the connection been lost, so had the hold on the pyramids.
    with suppress(storage.StoreUnavailable):  # The backup is whole, and a worker does this later.
        clearing.catch_up()
    return said


def _save_uploads(backup: Writer, lacks: Callable[[str], None]) -> None:
    """First of all, as a worker deletes each when it has been loaded."""
    for names in Upload.objects.exclude(file="").values_list("file", "sheet"):
        for name in filter(None, names):
            if not _copied(backup, storage.uploads(), name, "uploads"):
                lacks(f"The upload {name} is not in the backup, as its load ended meanwhile. Take another.")


def _list_scans(listed: IO[bytes]) -> None:
    """Those that wait for a pyramid come last, by when the workers may have made it."""
    awaits = Q(pyramid="") | Exists(Work.objects.filter(page_id=OuterRef("id"), stage=Work.Stage.PYRAMID))
    pages = Page.objects.extra(where=[SERVES_ITS_SCAN]).values(*_SCAN_FIELDS)
    for is_settled, some in ((True, pages.exclude(awaits)), (False, pages.filter(awaits))):
        listed.writelines(msgspec.json.encode([row, is_settled]) + b"\n" for row in some.iterator())


def _scans_in(listed: IO[bytes]) -> Iterator[tuple[Page, bool]]:
    listed.seek(0)
    for line in listed:
        row, is_settled = msgspec.json.decode(line, type=tuple[dict[str, Any], bool])
        yield Page(**row), is_settled


def _save_scan(backup: Writer, page: Page, *, is_settled: bool) -> None:
    if is_settled and _copied(backup, storage.scans(), page.pyramid, "scans"):
        return
    try:
        name = _made_now(page)
    except (ScanUnavailable, OSError) as error:  # The second is another archive's server.
        if outage := outages.cause(error):  # The scan exists, so a backup without it will not do.
            raise OSError(outage) from error
        if not (page.pyramid and _copied(backup, storage.scans(), page.pyramid, "late-scans")):
            raise ScanUnavailable(error) from error
    else:
        if not _copied(backup, storage.scans(), name, "late-scans"):
            raise ScanUnavailable(f"its pyramid {name} is missing")


def _made_now(page: Page) -> str:
    """A pyramid of the scan that the page had at the backup's moment, as its masks were placed on that one."""
    with database.locked(database.Lock.PYRAMID, page.id):
        live = Page.objects.filter(id=page.id, scan_digest=page.scan_digest).first()
        if live:
            is_awaited = Work.objects.filter(page_id=page.id, stage=Work.Stage.PYRAMID).exists()
            is_there = bool(live.pyramid) and storage.scans().exists(live.pyramid)
            name = pyramid.ensure(live, recheck=is_awaited or not is_there)
            if live.scan_digest == page.scan_digest:
                return name
        if page.scan_origin and stamp(page.scan_origin) != page.scan_stamp:
            raise ScanUnavailable(f"{page.scan_origin} was replaced or removed during the backup")
        clearing.note(page.id)
        return pyramid.make(page)


def _copied(backup: Writer, store: Store, name: str, folder: str) -> bool:
    try:
        size, content = store.size(name), store.open(name)
    except FileNotFoundError:
        return False
    with content:
        backup.copy(f"{folder}/{name}", content, size)
    return True
