"""Celery's part is only to wake workers; what there is to do is in the work table."""

import logging
import time

from celery import shared_task
from django.db import InterfaceError, OperationalError
from opensearchpy import OpenSearchException

from indexer.finding import archives
from indexer.loading import uploads
from indexer.work import opening, stages

logger = logging.getLogger(__name__)
_TURN_SECONDS = 20


@shared_task
def drain() -> None:
    try:
        _drain()
    except (OpenSearchException, OperationalError, InterfaceError) as error:
        logger.warning("A service is away, so the work waits: %s", error)


def _drain() -> None:
    opening.open_what_is_due()
    if not uploads.load_next() and not stages.do_some():
        archives.tidy()
        return
    # There is work, so wake one more worker, on whichever machine; it does the same, until all are busy.
    drain.delay()
    deadline = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < deadline and stages.do_some():
        pass
