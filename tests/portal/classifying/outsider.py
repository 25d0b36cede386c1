"""This feature's part of the outsider's walk in test_canaries."""

from indexer.work import queue
from search.models import Page, Work

ADDRESSES = (
    "/review/classes/ /review/classes/emne/ /review/{id}/classes /review/restrictions/ /?s=felles&subject=Lukket"
)
SEARCHING_ADDRESSES = ""


def plant():
    closed = Page.objects.exclude(rule__audience="public")
    closed.update(subjects=["Gjemmeslag av emne"])
    queue.ask(closed, Work.Stage.INDEX)
