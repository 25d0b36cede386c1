"""Workers build a lost index again, finish any rebuild that was begun, and clear its files of hidden words."""

import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError
from opensearchpy import OpenSearchException

from indexer.reindexing import running
from search import expunging

logger = logging.getLogger(__name__)


@shared_task
def heal() -> None:
    try:
        if running.take_turn():
            heal.delay()  # Behind whatever else waits.
    except (OpenSearchException, OperationalError, InterfaceError) as error:
        logger.warning("A service is away, so the index cannot be checked: %s", error)


@shared_task
def expunge() -> None:
    try:
        expunging.expunge_if_due()
    except (OpenSearchException, OperationalError, InterfaceError) as error:
        logger.warning("A service is away, so the index's files cannot be cleared: %s", error)
