"""Brings a backup back on an empty home. All rows come in one transaction, which is committed last."""

import os
import shutil
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from django.contrib.auth.models import Group
from django.db.models.functions import Now

from iiif import storage
from indexer.gazetteer import default
from indexer.models import Upload
from portal.backup import tables, unfinished
from portal.backup.file import CHUNK, Progress, Reader
from portal.backup.manifest import SAMPLE_IS_LOADED, Manifest
from portal.branding.models import Branding, HelpPage
from portal.downloads.models import Download
from portal.models import User
from portal.services import home
from portal.services.home import SetupError
from search import database, index, indexes
from search.models import Change, Dataset, Equivalence, Installation, Page, Source, Work, random_id

_OTHER_SESSIONS = """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
    AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""


def check_home() -> None:
    held = {
        "sources": Source.objects.all(),
        "a change log": Change.objects.all(),
        "accounts": User.objects.all(),
        "groups": Group.objects.all(),
        "uploads": Upload.objects.all(),
        "a gazetteer": Dataset.objects.exclude(name=default.NAME),
        "equivalences": Equivalence.objects.all(),
        "a name and look": Branding.objects.all(),
        "help pages": HelpPage.objects.all(),
    }
    if found := [what for what, rows in held.items() if rows.exists()]:
        raise SetupError(
            f"This installation is not empty: it has {', '.join(found)}. "
            "Set KILDESOK_HOME to a new folder, and DATABASE_URL, if you use it, to a new database."
        )
    if database.rows(_OTHER_SESSIONS)[0][0]:
        raise SetupError("Something else is using this installation's database. Stop `serve` and the workers first.")
    if not unfinished.left_files():
        for store in (storage.scans(), storage.uploads()):
            if any(not name.endswith(".part") for name in store.names()):
                raise SetupError(f"{store} is not empty. Two installations cannot share a folder or a bucket's prefix.")


def restore(backup: Reader, said: Manifest, progress: Progress) -> None:
    """Everything but the index."""
    with database.locked(database.Lock.MIGRATIONS):  # Commands that start now wait here.
        check_home()
        # The id names the index, and the original may still be using its own.
        attempt = unfinished.Attempt(Installation.objects.get().id, random_id(), backup.checksum)
        indexes.delete(indexes.every())
        with unfinished.undone_on_failure(attempt), tables.long_transaction():
            with tables.as_they_were(said.migrations, list(said.columns), said.sequences):
                _unpack(backup, said, progress)
            Installation.objects.update(id=attempt.id_after)
            _name_late_pyramids(backup)
            _start_work_again()
            _keep_in_the_home(said)
    index.alias.cache_clear()


def _unpack(backup: Reader, said: Manifest, progress: Progress) -> None:
    def counted() -> Iterator[tuple[str, IO[bytes]]]:
        for name, content in backup.members():
            yield name, content
            progress(f"Restoring {name.partition('/')[0]}", content.tell())

    stores = {"scans": storage.scans(), "late-scans": storage.scans(), "uploads": storage.uploads()}
    for folder, members in groupby(counted(), lambda member: os.path.dirname(member[0])):
        kind, _, table = folder.partition("/")
        if kind == "tables":
            tables.fill(table, said.columns[table], (content for _, content in members))
        elif kind in stores:
            for name, content in members:
                with stores[kind].writing(name.partition("/")[2]) as draft, draft.open("wb") as file:
                    shutil.copyfileobj(content, file, CHUNK)


def _name_late_pyramids(backup: Reader) -> None:
    """These were made after the rows were saved, and their originals may be gone now."""
    for path, _ in backup.members():
        kind, _, name = path.partition("/")
        if kind == "late-scans":
            page_id = int(name.split("/")[1], 16)
            Page.objects.filter(id=page_id).update(pyramid=name)
            Work.objects.filter(page_id=page_id, stage=Work.Stage.PYRAMID).delete()


def _start_work_again() -> None:
    Work.objects.exclude(holder=None).update(holder=None, attempts=0)
    # Their files are not saved, as they can be made again.
    nothing = dict.fromkeys(("done", "seal", "missing_scans", "size", "attempts"), 0)
    Download.objects.filter(state=Download.State.READY).update(
        **nothing, state=Download.State.MAKING, page_ids=[], files=[], due=Now()
    )


def _keep_in_the_home(said: Manifest) -> None:
    with open(os.open(home.HOME / "secret-key", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(said.secret_key)
        file.flush()
        os.fsync(file.fileno())
    if said.has_had_sample:
        SAMPLE_IS_LOADED.parent.mkdir(exist_ok=True)
        SAMPLE_IS_LOADED.touch()
