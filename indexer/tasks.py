"""Celery's part is only to wake workers; what there is to do is in the work table."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from celery import shared_task
from kombu.exceptions import KombuError

from indexer.finding import archives
from indexer.loading import uploads
from indexer.work import opening, outages, stages
from search.models import Work

logger = logging.getLogger(__name__)
_TURN_SECONDS = 20
_CALL_SECONDS = 3  # Calls that outlasted the clock's own would crowd out downloads and the index's check.


@shared_task
def drain() -> None:
    with _waiting_out_outages():
        opening.open_what_is_due()
    has_loaded, possible = False, list(Work.Stage)
    with _waiting_out_outages():
        has_loaded = uploads.load_next()
    if not has_loaded and not _do_some(possible):
        with _waiting_out_outages():
            archives.tidy()
        return
    # There is work, so wake one more worker, on whichever machine; it does the same, until all are busy.
    with suppress(KombuError):
        drain.apply_async(retry=False, expires=_CALL_SECONDS)
    deadline = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < deadline and _do_some(possible):
        pass


def _do_some(possible: list[Work.Stage]) -> bool:
    """A stage that meets an outage is struck off for this turn, and the others go on."""
    for stage in list(possible):
        with _waiting_out_outages():
            if stages.do_some(stage):
                return True
            continue
        possible.remove(stage)
    return False


@contextmanager
def _waiting_out_outages() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not (cause := outages.cause(error)):
            raise
        logger.warning("Work waits. %s", cause)
