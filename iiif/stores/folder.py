"""Files in a folder that only its owner can enter."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from iiif.stores.base import Store


class Folder(Store):
    def __init__(self, root: Path) -> None:
        self._root = str(root)

    def __str__(self) -> str:
        return self._root

    def size(self, name: str) -> int:
        return os.path.getsize(f"{self._root}/{name}")

    def read(self, name: str, offset: int, length: int) -> bytes:
        with FileIO(f"{self._root}/{name}") as file:
            return os.pread(file.fileno(), length, offset)

    def open(self, name: str) -> FileIO:
        return FileIO(f"{self._root}/{name}")

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        path = Path(self._root, name)
        Path(self._root).mkdir(mode=0o700, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        try:
            yield draft
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(path)
            folder = os.open(path.parent, os.O_RDONLY)  # The new name is not on disk until its folder is.
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        finally:
            draft.unlink(missing_ok=True)

    def names(self, folder: str = "") -> Iterator[str]:
        for parent, _, files in os.walk(Path(self._root, folder)):
            yield from (os.path.relpath(Path(parent, file), self._root) for file in files)

    def delete(self, name: str) -> None:
        Path(self._root, name).unlink(missing_ok=True)

    def clear(self, folder: str = "", *, keep: str = "") -> None:
        super().clear(folder, keep=keep)
        if folder:
            with suppress(OSError):  # It is gone, or holds what is kept.
                Path(self._root, folder).rmdir()
