"""Shows a load in the terminal: a progress bar on standard error, and the report on standard output."""

import re
import sys
from collections.abc import Collection

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from indexer.report import Report
from indexer.work import draining, queue
from search.models import Work

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class TerminalReport(Report):
    def __init__(self) -> None:
        super().__init__()
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self.progress = Progress(
            *columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty(), refresh_per_second=4
        )
        self._reading = self.progress.add_task("Reading files", total=0, visible=False)

    def say(self, line: str) -> None:
        print(_CONTROL.sub("?", line), flush=True)  # Names of files must not steer the terminal.

    def show_progress(self) -> None:
        self.progress.update(self._reading, completed=self.done, total=self.expected, visible=self.expected > 0)

    def wait_for_background_work(
        self, source_ids: Collection[int], label: str = "Preparing scans and names", *only: Work.Stage
    ) -> int:
        """Returns how much there was."""
        if total := queue.outstanding(*only).filter(source_id__in=source_ids).count():
            task = self.progress.add_task(label, total=total)
            draining.until_done(source_ids, lambda left: self.progress.update(task, completed=total - left), *only)
        return total
