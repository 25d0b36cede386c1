"""Does work that has been claimed, and records how it went: done, failed, or put off by an outage."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from django.db import Error, connection

from iiif.borrowing import ScanUnavailable
from indexer import watchdog
from indexer.analysis.recognising import ModelUnavailable
from indexer.loading import pool
from indexer.work import losses, outages, queue
from search.models import Work

logger = logging.getLogger(__name__)

Step = Callable[[dict[int, int]], dict[int, str]]
"""Takes each page's version, and returns the error of each page that failed."""


def guarded(stage: Work.Stage, versions: dict[int, int], step: Step) -> None:
    """A worker that dies is replaced. A command is not, so it keeps a page that has killed before at arm's length."""
    if len(versions) == 1 and pool.can_have_children() and queue.has_stopped_a_process(stage, *versions):
        attempt(stage, versions, partial(_in_a_child, step, queue.seconds_for(stage)))
    else:
        with watchdog.within(queue.seconds_for(stage)):
            attempt(stage, versions, step)


def attempt(stage: Work.Stage, versions: dict[int, int], step: Step) -> None:
    """Raises only for an outage."""
    session = connection.connection  # The one that has claimed it.
    holder = session.info.backend_pid
    try:
        _attempt(stage, versions, step)
    except Exception as error:
        cause = outages.cause(error)
        if session.closed or not _release(stage, list(versions), cause):
            losses.note(losses.Loss(stage, list(versions), holder, cause))
        raise


def _release(stage: Work.Stage, page_ids: list[int], cause: str) -> bool:
    with suppress(Error):
        queue.release(stage, page_ids, cause)
        return True
    return False


def _attempt(stage: Work.Stage, versions: dict[int, int], step: Step) -> None:
    is_final = False
    try:
        errors = step(versions)
    except Exception as error:
        if outages.cause(error):
            raise
        if is_final := isinstance(error, ScanUnavailable | ModelUnavailable):
            errors = dict.fromkeys(versions, str(error))
        elif len(versions) > 1:  # One page must not hold up the others.
            for page_id, version in versions.items():
                _attempt(stage, {page_id: version}, step)
            return
        else:
            logger.exception("%s failed for page %016x", stage.label, *versions)
            errors = dict.fromkeys(versions, f"{type(error).__name__}: {error}")
    for page_id, cause in errors.items():
        queue.fail(stage, page_id, cause, is_final=is_final)
    queue.finish(stage, {page_id: version for page_id, version in versions.items() if page_id not in errors})


def _in_a_child(step: Step, seconds: int, versions: dict[int, int]) -> dict[int, str]:
    with closing(pool.Pool(seconds, size=1, needs_django=True)) as child:
        return next(child.map(step, [versions], lambda lost: dict.fromkeys(lost, queue.STOPPED)))
