"""Celery's part is only to wake workers; what there is to do is in the table of downloads."""

import logging

from celery import shared_task
from django.db.models.functions import Now

from indexer.work import stages
from portal.downloads import mailing, pieces, sealing, working
from portal.downloads.models import Download
from portal.middleware import OUTAGES
from search.models import Work

logger = logging.getLogger(__name__)
State = Download.State


@shared_task
def make() -> None:
    try:
        if working.take_turn():
            stages.do_some(Work.Stage.INDEX)  # Even a lone worker then indexes between turns.
        mailing.send_next()
    except OUTAGES as error:
        logger.warning("A service is away, so the downloads wait: %s", error)


@shared_task
def tidy() -> None:
    """Deletes what has expired, what may no longer be had, and what a crash or a deleted account left behind."""
    Download.objects.filter(expires__lte=Now()).delete()
    for download in Download.objects.filter(state=State.READY).select_related("owner").iterator(chunk_size=10):
        if not sealing.is_intact(download):
            working.end(download, State.OUTDATED)
    holders = pieces.holders()  # Listed first, so that a download which begins now is not taken for an orphan.
    alive = Download.objects.filter(state__in=[State.MAKING, State.READY]).values_list("id", flat=True)
    for download_id in holders - set(alive):
        pieces.discard(download_id)
