from argparse import ArgumentParser
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from indexer.reindexing import running, steps
from indexer.report import counted
from indexer.work import draining, queue
from search.models import Page, Work


class Command(BaseCommand):
    help = "Builds the index and the vocabulary again beside the live ones, and switches at once."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--afresh", action="store_true", help="Does not go on with a reindex that was cut short.")

    def handle(self, *args: Any, **given: Any) -> None:
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        console, said = Console(stderr=True), None
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Starting", total=None)

            def show(step: str, done: int, total: int) -> None:
                nonlocal said
                progress.update(bar, description=step, completed=done, total=total)
                # A log gets a line for each tenth.
                if not console.is_terminal and said != (said := (step, total and 10 * done // total)):
                    self.stderr.write(f"{step}: {done:,} of {total:,}" if total else step)

            try:
                running.reindex(show, afresh=given["afresh"])
            except steps.Refused as refusal:
                raise CommandError(refusal) from refusal
            except BrokenProcessPool as error:
                raise CommandError("A helping process died. Nothing is lost; run the command again.") from error
        draining.until_searchable()
        if failed := queue.set_aside().filter(stage=Work.Stage.INDEX).count():
            raise CommandError(f"The new index is live, but lacks {counted(failed, 'page')}. `status` says why.")
        self.stdout.write(f"The new index is live, with {counted(Page.objects.count(), 'page')}.")
