import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from rich.filesize import decimal

from indexer.report import counted
from portal.backup import file, saving, showing
from portal.services.home import SetupError


class Command(BaseCommand):
    help = "Saves the whole installation in one file, while it runs. The file holds unmasked text and the secret key."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="Replaces the file, once the new one is whole.")

    def check_call(self, given: Namespace) -> None:
        try:
            file.check_target(given.file, overwrites=given.overwrite)
        except SetupError as error:
            self.stderr.write(str(error))
            sys.exit(2)

    def handle(self, *args: Any, **given: Any) -> None:
        path, lacking = given["file"], 0

        def lacks(why: str) -> None:
            nonlocal lacking
            lacking += 1
            self.stderr.write(why)

        with showing.bytes_done("No backup was written.") as progress:
            said = saving.save(path, progress, lacks, overwrites=given["overwrite"])
        self.stdout.write(f"Saved {showing.contents(said)}, in {path} ({decimal(path.stat().st_size)}).")
        if lacking:
            self.stdout.write(f"It lacks {counted(lacking, 'scan')}, which could not be read.")
            sys.exit(3)
