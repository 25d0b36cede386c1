import logging

from celery import shared_task

from indexer.meaning import studying, switching
from portal.answers import conversations, guidance
from portal.middleware import OUTAGES
from search.meaning import embedder, vectors

logger = logging.getLogger(__name__)


@shared_task
def tend() -> None:
    try:
        conversations.tidy()
        switching.resume()
        if name := vectors.model():
            guidance.embed_some(embedder.prepare(name))
            studying.study_if_due()
    except OUTAGES as error:
        logger.warning("A service is away, so search by meaning is not tended: %s", type(error).__name__)
    except embedder.Unavailable as error:
        logger.warning("%s", str(error))
