import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command

from portal import environment
from portal.backup import file, manifest, restoring, showing, unfinished
from portal.backup.manifest import Manifest

_NOTHING_DONE = "Nothing was restored. Put that right, and run the command again."


class Command(BaseCommand):
    help = "Brings back a backup on an empty home, and builds its index."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--check", action="store_true", help="Only says whether the file is whole and readable.")

    def check_call(self, given: Namespace) -> None:
        """Neither a wrong file nor a check needs the services."""
        with file.opened(given.file) as backup:
            if given.check:
                self._check(backup)
                sys.exit(0)

    def handle(self, *args: Any, **given: Any) -> None:
        with file.opened(given["file"]) as backup:
            if given["check"]:
                self._check(backup)
                return
            if unfinished.lacks_only_its_index(backup.checksum):
                said = manifest.of(backup)
            else:
                restoring.check_home()  # Before the file is read through, which may take hours.
                said = _verified(backup)
                with showing.bytes_done(_NOTHING_DONE, backup.size) as progress:
                    restoring.restore(backup, said, progress)
        self.stdout.write(f"Restored {showing.contents(said)}.")
        if environment.SECRET_KEY.get() not in ("", said.secret_key):
            self.stdout.write(
                f"{environment.SECRET_KEY.name} is not the backup's key, so sessions and links in mail no longer work. "
                "To keep them, unset it, or set it to the home's file secret-key."
            )
        if said.base_url != settings.BASE_URL:
            self.stdout.write(f"To keep its IIIF ids and links, set {environment.BASE_URL.name}={said.base_url}")
        self.stdout.write(
            "Building the index … If this is stopped, run the command again, or let `serve` go on with it."
        )
        self.stdout.flush()
        call_command("reindex", stdout=self.stdout)
        unfinished.forget()

    def _check(self, backup: file.Reader) -> None:
        self.stdout.write(f"{backup.path} is whole, and holds {showing.contents(_verified(backup))}.")


def _verified(backup: file.Reader) -> Manifest:
    with showing.bytes_done("The backup cannot be read.", backup.size) as progress:
        backup.verify(progress)
    return manifest.of(backup)
