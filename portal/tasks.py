import logging

from celery import shared_task

from iiif import clearing
from portal.middleware import OUTAGES

logger = logging.getLogger(__name__)


@shared_task
def clear_pyramids() -> None:
    """Those that were kept for a backup which never ended."""
    try:
        clearing.catch_up()
    except OUTAGES as error:
        logger.warning("A service is away, so old pyramids stay for now: %s", error)
