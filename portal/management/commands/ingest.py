import os
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from django.core.management import BaseCommand
from django.db.models import Q

from iiif.fetching import is_address
from indexer.describing import fields, sheet, toml_file
from indexer.finding import archives
from indexer.limits import Refusal
from indexer.loading.gathering import Options
from indexer.loading.run import Ingest
from indexer.ocr.models import LEAST_CONFIDENCE, MachineReading
from indexer.report import counted
from indexer.work import draining, queue
from portal.environment import OCR_COMMAND
from portal.management import waiting
from portal.management.terminal import TerminalReport
from search.models import Source, Work


class Command(BaseCommand):
    help = "Loads sources. Exit status 0: all loaded; 1: some files refused; 2: wrong call."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.parser = parser
        parser.add_argument("inputs", nargs="*", metavar="PATH_OR_URL", type=_explained(_existing))
        for name, text in fields.HELP.items():
            parser.add_argument(f"--{name}", type=_explained(_field(name)), help=text)
        parser.add_argument("--sheet", type=_explained(sheet.Sheet), help="A CSV or Excel sheet of descriptions.")
        parser.add_argument(
            "--split",
            metavar="PATTERN",
            type=_explained(toml_file.split_pattern),
            help="A regular expression; files whose names give the same first group are one source.",
        )
        parser.add_argument("--ocr", action="store_true", help="Reads images and PDFs that have no transcription.")
        parser.add_argument("--sort", action="store_true", help="Sorts the pages by layout, as --ocr does too.")
        parser.add_argument("--prune", action="store_true", help="Removes pages that are no longer among the files.")
        parser.add_argument("--dry-run", action="store_true", help="Shows what would be loaded and how it is paired.")
        parser.add_argument("--wait", action="store_true", help="Returns only when background work is done too.")

    def check_call(self, options: Namespace) -> None:
        sheets = [one for one in options.inputs if one.lower().endswith(sheet.SUFFIXES) and not is_address(one)]
        if sheets:
            self.parser.error(f"name a sheet of descriptions with --sheet: --sheet {sheets[0]}")
        if not options.inputs and not options.sheet:
            self.parser.error("name a folder, a file, an archive or a manifest's address")
        if self._flags(vars(options)).get("script") == "handwriting" and options.ocr and not OCR_COMMAND.get():
            self.parser.error("handwriting is read by the command in KILDESOK_OCR_COMMAND, which is not set")

    def _flags(self, given: dict[str, Any]) -> dict[str, str]:
        try:
            return fields.checked({name: given[name] for name in fields.HELP if given[name]})
        except Refusal as refusal:
            self.parser.error(str(refusal))

    def handle(self, *args: Any, **given: Any) -> None:
        started = time.monotonic()
        flags = self._flags(given)
        options = Options(
            flags, given["split"], given["sheet"], given["prune"], given["dry_run"], given["ocr"], given["sort"]
        )
        ingest = waiting.through_outages(lambda: _load(options, given["inputs"], waits=given["wait"]))
        report = ingest.report
        if given["dry_run"]:
            report.say(f"Would load {report.summary} Nothing was changed.")
        else:
            archives.tidy()
            for work in queue.set_aside().filter(source_id__in=ingest.source_ids):
                report.refuse(
                    f"page {work.page_id:016x} at “{work.get_stage_display()}”",
                    queue.cause_of(work),
                )
            report.say(f"Loaded {report.summary} That took {time.monotonic() - started:.1f} s.")
            if queue.outstanding().filter(source_id__in=ingest.source_ids).exists():
                report.say(
                    "The text is searchable. Leave the images in place until `status` shows no work outstanding:"
                )
                report.say("scans and names are prepared while `serve` runs, or by `ingest --wait`.")
        if report.refusals:
            sys.exit(1)


def _load(options: Options, inputs: list[str], *, waits: bool) -> Ingest:
    report = TerminalReport()
    ingest = Ingest(options, report)
    with report.progress:
        ingest.run(inputs)
        if report.wait_for_background_work(ingest.source_ids, "Reading scans", Work.Stage.READ):
            draining.until_searchable()
            _tell_of_readings(ingest.source_ids, report)
        if waits:
            report.wait_for_background_work(ingest.source_ids)
    return ingest


def _tell_of_readings(source_ids: set[int], report: TerminalReport) -> None:
    remarks = {
        "read by machine": Q(),
        "upside down or sideways, and turned for reading": Q(turn__gt=0),
        "hard to read; handwriting needs KILDESOK_OCR_COMMAND": Q(confidence__lt=LEAST_CONFIDENCE),
    }
    for source in Source.objects.filter(id__in=source_ids).order_by("slug"):
        read = MachineReading.objects.filter(page__source=source)
        lines = [f"{counted(n, 'page')} {what}" for what, which in remarks.items() if (n := read.filter(which).count())]
        if masked := read.filter(page__blackouts__isnull=False).count():
            lines.append(f"{counted(masked, 'page')} with masks, which staff can check at /review/")
        if lines:
            report.say(
                f"{source.slug}: " + "\n  ".join([*lines, f"Name its kinds of page at /review/sorting/{source.slug}/"])
            )


def _existing(name: str) -> str:
    if not is_address(name) and not os.path.exists(name):
        raise Refusal("there is no such file or folder")
    return name


def _field(name: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not (value := " ".join(text.split())):
            raise Refusal("it is empty")
        return fields.checked_value(name, value)

    return check


def _explained[Value](convert: Callable[[str], Value]) -> Callable[[str], Value]:
    def converted(text: str) -> Value:
        try:
            return convert(text)
        except Refusal as refusal:
            raise ArgumentTypeError(str(refusal) if text in str(refusal) else f"{text}: {refusal}") from refusal

    return converted
