"""Asks for pages to be looked at, sorted, and read as forms. Call these in the transaction that makes the change."""

from django.db.models import F, QuerySet

from indexer.sorting.models import SortedSource
from indexer.work import queue
from search.models import Page, Source, Work


def begin(source: Source) -> None:
    SortedSource.objects.get_or_create(source=source)
    follow(source)


def follow(source: Source) -> None:
    """After a load."""
    if SortedSource.objects.filter(source=source).exists():
        unseen = source.pages.filter(scan_digest__isnull=False).exclude(look__scan_digest=F("scan_digest"))
        queue.ask_again(unseen, Work.Stage.LOOK)


def sort(*source_ids: int) -> None:
    queue.ask_for_whole(SortedSource.objects.filter(source__in=source_ids), Work.Stage.SORT)


def read_forms(pages: QuerySet[Page]) -> None:
    queue.ask_again(pages.filter(kind__form__isnull=False), Work.Stage.FORM)
