"""Lets a worker read what staff have uploaded, on whichever machine it was received."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files.storage import FileSystemStorage, default_storage

from indexer.finding import archives


@contextmanager
def local_path(name: str) -> Iterator[str]:
    """The file under its own name, alone in a folder; or nothing, for no name."""
    if not name or isinstance(default_storage, FileSystemStorage):
        yield name and default_storage.path(name)
        return
    with archives.workspace() as folder:
        copy = folder / Path(name).name
        with default_storage.open(name) as stored, copy.open("wb") as file:
            shutil.copyfileobj(stored, file)
        yield str(copy)


def discard(*names: str) -> None:
    for name in filter(None, names):
        with suppress(OSError):
            default_storage.delete(name)
            default_storage.delete(os.path.dirname(name))
