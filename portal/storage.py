"""Django's storage for uploads and downloads, in the home or in the bucket."""

import io
import os
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage

from iiif import storage

_BUFFER_BYTES = 4 * 2**20


class _KeepingNames(Storage):
    def get_valid_name(self, name: str) -> str:
        """An export's name is its source's title, and what a sheet's row is matched by, so it keeps its spaces."""
        return name


class UploadStorage(_KeepingNames, FileSystemStorage):
    pass


class BucketStorage(_KeepingNames):
    def _open(self, name: str, mode: str = "rb") -> File[Any]:
        ranges = storage.uploads().open(name)
        ranges.seek(0, os.SEEK_END)  # A missing file is noticed now, and not in the middle of an answer.
        ranges.seek(0)
        return File(io.BufferedReader(ranges, _BUFFER_BYTES), name)

    def _save(self, name: str, content: File[bytes]) -> str:
        with storage.uploads().writing(name) as draft, draft.open("wb") as file:
            file.writelines(content.chunks())
        return name

    def exists(self, name: str) -> bool:
        return storage.uploads().exists(name)

    def size(self, name: str) -> int:
        return storage.uploads().size(name)

    def delete(self, name: str) -> None:
        storage.uploads().delete(name)

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        below = [name.removeprefix(f"{path}/").partition("/") for name in storage.uploads().names(path)]
        return list({name for name, slash, _ in below if slash}), [name for name, slash, _ in below if not slash]
