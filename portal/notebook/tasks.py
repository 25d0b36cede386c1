import logging

from celery import shared_task

from portal.middleware import OUTAGES
from portal.notebook.alerts import mailing, watching
from search import database
from search.index import IndexingError

logger = logging.getLogger(__name__)
_TURN_SECONDS = 15


@shared_task
def alert() -> None:
    """All that it has to remember is in PostgreSQL, so it may be cut off anywhere."""
    try:
        with database.locked(database.Lock.ALERTS, waits=False) as is_alone:
            if is_alone:
                watching.check_all(_TURN_SECONDS)
                mailing.send_digests(_TURN_SECONDS)
    except (*OUTAGES, IndexingError) as error:
        logger.warning("A service is away, so the alerts wait: %s", type(error).__name__)
