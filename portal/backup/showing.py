"""Shows a backup or a restore in the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError
from rich import progress
from rich.console import Console

from indexer.report import counted
from portal.backup.file import Progress
from portal.backup.manifest import Manifest
from portal.services.home import SetupError


@contextmanager
def bytes_done(failure: str, total: int | None = None) -> Iterator[Progress]:
    """`failure` is what the operator is told if a disk, the store or the database gives up."""
    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.FileSizeColumn()
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=total)
        try:
            yield lambda what, size: bar.update(task, description=what, advance=size)
        except (OSError, DatabaseError) as error:
            raise SetupError(f"{error}\n{failure}") from error


def contents(said: Manifest) -> str:
    return f"{counted(said.sources, 'source')} and {counted(said.pages, 'page')}, as of {said.made:%Y-%m-%d %H:%M} UTC"
