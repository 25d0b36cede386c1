"""Makes long downloads in short turns, so that none holds up another or the indexing, and a crash costs one turn."""

import logging
import time
from contextlib import ExitStack
from datetime import timedelta
from tempfile import TemporaryFile
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import translation

from indexer.loading.pool import CORES
from portal.downloads import formats, pieces, sealing
from portal.downloads.models import KEPT, Download
from portal.middleware import OUTAGES
from search import database
from search.database import Lock
from search.query import QueryError

logger = logging.getLogger(__name__)
State = Download.State
TURN_SECONDS = 5
MOST_ATTEMPTS = 5
_MOST_RESTARTS = 3
_MOST_MISSING_SCANS = 20
_LANES = max(CORES // 2, 1)


def take_turn() -> bool:
    """Gives one turn to the download that has waited longest. False if none could have one."""
    waiting = Download.objects.filter(state=State.MAKING, due__lte=Now())
    with ExitStack() as held:
        if not any(held.enter_context(database.locked(Lock.DOWNLOAD_LANE, n, waits=False)) for n in range(_LANES)):
            return False
        for one in waiting.order_by("due").values_list("id", flat=True)[: _LANES + 1]:
            is_ours = held.enter_context(database.locked(Lock.DOWNLOAD, one, waits=False))
            # The attempt is counted first, as a page that kills the process leaves no chance to do it later.
            if is_ours and waiting.filter(id=one).update(attempts=F("attempts") + 1, due=Now()):
                if download := Download.objects.filter(id=one).first():
                    _attempt(download)
                return True
    return False


def end(download: Download, state: str) -> None:
    """Leaves it with no file, unless it has come to another state meanwhile."""
    if _row(download).update(state=state, files=[], size=0, page_ids=[], due=Now()):
        pieces.discard(download.id)
    download.state = state


def _attempt(download: Download) -> None:
    if download.attempts > MOST_ATTEMPTS:
        end(download, State.FAILED)
        return
    try:
        with translation.override(download.language):
            if _advance(download):
                _finish(download)
    except OUTAGES:
        _row(download).update(attempts=download.attempts - 1, due=Now() + timedelta(seconds=10))
        raise
    except QueryError, FileNotFoundError:  # The list has changed beneath it, or a part is gone.
        _start_again(download)
    except Exception:
        logger.exception("Download %s could not go on", download.id)
        _row(download).update(due=Now() + timedelta(seconds=5 * download.attempts))


def _advance(download: Download) -> bool:
    """Adds one part. True when no page is left."""
    deadline, is_last = time.monotonic() + TURN_SECONDS, True
    with TemporaryFile() as part:
        for piece in formats.pieces(download):
            pieces.append(part, piece.content)
            download.page_ids.extend(piece.marks)
            download.missing_scans += piece.lacks_scan
            for mark in piece.marks.values():
                download.seal ^= mark
            if not _row(download).update(done=len(download.page_ids)):  # Cancelled.
                return False
            if time.monotonic() > deadline:
                is_last = False
                break
        if not part.tell():
            return is_last
        download.size += part.tell()
        download.files.append(pieces.keep(download.id, f"part-{len(download.files)}", part))
    kept = {name: getattr(download, name) for name in ("page_ids", "seal", "missing_scans", "files", "size")}
    if download.missing_scans > _MOST_MISSING_SCANS:
        end(download, State.FAILED)
        return False
    return _save(download, **kept, attempts=0) and is_last


def _finish(download: Download) -> None:
    download.refresh_from_db(fields=["owner"])  # Whose rights may have changed during the turn.
    if not download.page_ids:
        end(download, State.OUTDATED)
    elif not sealing.is_intact(download):
        _start_again(download)
    else:
        with TemporaryFile() as file:
            formats.bind(download, pieces.contents(download.files), file)
            size, name = file.tell(), pieces.keep(download.id, "whole", file)
        if _save(download, state=State.READY, files=[name], size=size, expires=Now() + KEPT):
            pieces.discard(download.id, but=[name])


def _start_again(download: Download) -> None:
    if download.restarts >= _MOST_RESTARTS:
        end(download, State.OUTDATED)
        return
    nothing = dict.fromkeys(("done", "seal", "missing_scans", "size", "attempts"), 0)
    _save(download, **nothing, page_ids=[], files=[], restarts=download.restarts + 1)
    pieces.discard(download.id)


def _save(download: Download, **values: Any) -> bool:
    """False if it has been cancelled meanwhile."""
    if not (is_wanted := bool(_row(download).update(**values, due=Now()))):
        pieces.discard(download.id)
    return is_wanted


def _row(download: Download) -> QuerySet[Download]:
    return Download.objects.filter(id=download.id, state=download.state)
