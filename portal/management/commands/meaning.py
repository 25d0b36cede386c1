import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from indexer.meaning import studying, switching
from indexer.report import counted
from indexer.work import queue
from portal.management.terminal import TerminalReport
from search.meaning import embedder
from search.models import Meaning, Source, Work


class Command(BaseCommand):
    help = "Turns search by meaning, and asking the archive, on or off."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        on = actions.add_parser("on", help="Fetches the model, and has every page embedded in the background.")
        on.add_argument("--model", metavar="NAME", help=f"On Hugging Face, or a folder. Default: {embedder.DEFAULT}")
        on.add_argument("--wait", action="store_true", help="Does the work itself, and returns when it is done.")
        actions.add_parser("off", help="Deletes the vectors and the related words.")

    def handle(self, *args: Any, **given: Any) -> None:
        if given["action"] == "off":
            switching.turn_off()
            self.stdout.write("Search by meaning is off.")
            return
        name = given["model"] or Meaning.objects.values_list("model", flat=True).first() or embedder.DEFAULT
        name = str(folder.resolve()) if (folder := Path(name).expanduser()).is_dir() else name
        print(f"Preparing {name} …", file=sys.stderr)
        try:
            switching.turn_on(name)
        except embedder.Unavailable as error:
            raise CommandError(error) from error
        queue.try_again()
        if given["wait"]:
            with (report := TerminalReport()).progress:
                report.wait_for_background_work(list(Source.objects.values_list("id", flat=True)), "Embedding")
            print("Learning the archive's words …", file=sys.stderr)
            studying.study_if_due()
        self.stdout.write(f"Search by meaning is on, with {name}.")
        if left := queue.outstanding().filter(stage=Work.Stage.EMBED).count():
            self.stdout.write(f"Workers embed {counted(left, 'page')} while `serve` runs; `status` shows how far.")
        if failed := queue.set_aside().filter(stage=Work.Stage.EMBED).count():
            raise CommandError(f"{counted(failed, 'page')} could not be embedded; `status` says why.")
