"""Loads, on a worker, what staff have uploaded."""

import logging
import os
import time

from django.db.models import F

from indexer import uploaded
from indexer.describing.sheet import Sheet
from indexer.limits import Refusal
from indexer.loading.gathering import Options
from indexer.loading.run import Ingest
from indexer.models import Upload
from indexer.report import Report
from indexer.work import outages
from search import database
from search.models import Source

logger = logging.getLogger(__name__)
_MOST_ATTEMPTS = 3
_MOST_LINES = 5000


class _StoredReport(Report):
    def __init__(self, upload: Upload) -> None:
        super().__init__()
        self.upload, self.lines, self._saved = upload, list[str](), 0.0

    def say(self, line: str) -> None:
        if len(self.lines) < _MOST_LINES:
            self.lines.append(line)

    def show_progress(self) -> None:
        if time.monotonic() - self._saved > 0.5:
            self.save()

    def save(self, **more: object) -> None:
        progress = {"files_done": self.done, "files_expected": self.expected, "report": "\n".join(self.lines)}
        Upload.objects.filter(id=self.upload.id).update(**progress, **more)
        self._saved = time.monotonic()


def load_next() -> bool:
    """Loads an upload that no living worker holds. False if there is none."""
    waiting = Upload.objects.filter(state__in=[Upload.State.WAITING, Upload.State.LOADING]).order_by("id")
    for upload_id in waiting.values_list("id", flat=True):
        with database.locked(database.Lock.UPLOAD, upload_id, waits=False) as is_ours:
            if is_ours and (upload := waiting.filter(id=upload_id).first()):
                _load(upload)
                return True
    return False


def _load(upload: Upload) -> None:
    report = _StoredReport(upload)
    names = upload.file.name or "", upload.sheet.name or ""
    report.save(state=Upload.State.LOADING, attempts=F("attempts") + 1)
    state = Upload.State.FAILED
    try:
        if upload.attempts >= _MOST_ATTEMPTS:
            raise Refusal("the worker stopped each time that it tried")
        with uploaded.local_path(names[0]) as file, uploaded.local_path(names[1]) as sheet:
            report.lasting_origins = {f"{os.path.dirname(path)}/": "" for path in (file, sheet) if path}
            ingest = Ingest(
                Options(upload.flags, sheet=Sheet(sheet) if sheet else None, reads_scans=upload.reads_scans), report
            )
            ingest.run([file])
        upload.sources.set(Source.objects.filter(id__in=ingest.source_ids))
        report.lines.append(f"Loaded {report.summary}")
        state = Upload.State.REFUSED if report.refusals else Upload.State.DONE
    except Refusal as refusal:
        report.refuse(upload.name, str(refusal))
    except Exception as error:
        if outages.cause(error):
            report.save(state=Upload.State.WAITING, attempts=upload.attempts)
            raise
        logger.exception("Upload %s failed", upload.id)
        report.refuse(upload.name, f"{type(error).__name__}: {error}")
    report.lines = list(map(report.as_known, report.lines))
    report.save(state=state, file="", sheet="")
    uploaded.discard(*names)
