"""Workers build a lost index again, and finish any rebuild that was begun."""

import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError
from opensearchpy import OpenSearchException

from indexer.reindexing import running

logger = logging.getLogger(__name__)


@shared_task
def heal() -> None:
    try:
        if running.take_turn():
            heal.delay()  # Behind whatever else waits.
    except (OpenSearchException, OperationalError, InterfaceError) as error:
        logger.warning("A service is away, so the index cannot be checked: %s", error)
