"""All that is kept about a reader, as a ZIP that is written while it is sent."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import translation

from iiif.borrowing import ScanUnavailable
from portal import spreadsheets
from portal.citing import clippings
from portal.notebook import records, showing
from portal.notebook.models import Notebook
from search.gate import reader_for


class _Outbox(io.RawIOBase):
    """Holds what has been written until it is sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, part: Any) -> int:
        self._parts.append(bytes(part))
        return len(part)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def as_zip(notebook: Notebook, delimiter: str, *, with_pictures: bool) -> Iterator[bytes]:
    outbox = _Outbox()
    with ZipFile(outbox, "w", ZIP_DEFLATED) as archive:
        with translation.override(notebook.language):
            tables = records.tables(notebook)
            whole = {"account": records.account(notebook), **{name: table.rows for name, table in tables.items()}}
            archive.writestr("notebook.json", json.dumps(whole, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1))
            for name, table in tables.items():
                archive.writestr(f"{name}.csv", b"".join(spreadsheets.as_csv(table.for_a_sheet(), delimiter)))
        yield outbox.take()
        for name, picture in _pictures(notebook) if with_pictures else ():
            archive.writestr(name, picture, ZIP_STORED)
            yield outbox.take()
    yield outbox.take()


def _pictures(notebook: Notebook) -> Iterator[tuple[str, bytes]]:
    reader = reader_for(notebook.owner)
    for one in showing.shown(list(notebook.entries.exclude(page_id=None)), reader):
        with suppress(ScanUnavailable, OSError):  # One scan that is away must not cost the reader all the notes.
            if one.spot and (picture := clippings.picture(one.spot, reader)):
                picture.save(file := io.BytesIO(), "JPEG", quality=88)
                yield f"clippings/{one.entry.id}.jpg", file.getvalue()
