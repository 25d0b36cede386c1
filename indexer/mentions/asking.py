"""Asks for sources' names to be settled and linked. That work is the whole source's, and bears its id for a page's."""

from indexer.work import queue
from search.models import Source, Work


def relink(source_id: int) -> None:
    queue.ask_for_whole(Source.objects.filter(id=source_id), Work.Stage.LINK)


def relink_everything() -> None:
    queue.ask_for_whole(Source.objects.all(), Work.Stage.LINK)
