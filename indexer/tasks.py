"""Celery's part is only to wake workers; what there is to do is in the work table."""

import time

from celery import shared_task

from indexer.finding import archives
from indexer.work import stages

_TURN_SECONDS = 20


@shared_task
def drain() -> None:
    if not stages.do_some():
        archives.tidy()
        return
    # There is work, so wake one more worker, on whichever machine; it does the same, until all are busy.
    drain.delay()
    deadline = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < deadline and stages.do_some():
        pass
