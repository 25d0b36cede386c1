"""Gives pages their kinds, and does what staff ask of a kind."""

from django.db import transaction
from django.db.models import F, QuerySet

from indexer.locking import lock_sources
from indexer.sorting import asking
from indexer.sorting.models import Look
from indexer.work import queue
from search import changes
from search.models import Page, PageKind, RegisterRow, Source, Work

_CHUNK = 5000


def named(name: str) -> PageKind:
    return PageKind.objects.filter(name__iexact=name).first() or PageKind.objects.get_or_create(name=name)[0]


@transaction.atomic
def label(source: Source, looks: QuerySet[Look], kind: PageKind | None) -> int:
    """Staff's word, which the machine learns from and never changes. Returns the number of pages."""
    lock_sources(source.id)
    page_ids = list(looks.values_list("page", flat=True))
    for start in range(0, len(page_ids), _CHUNK):
        own = page_ids[start : start + _CHUNK]
        Look.objects.filter(page__in=own).update(is_by_staff=True, guess=None)
        give(source, source.pages.filter(id__in=own), kind)
    asking.sort(source.id)
    return len(page_ids)


def give(source: Source, pages: QuerySet[Page], kind: PageKind | None) -> None:
    """Call it with the source's row locked."""
    if page_ids := list(pages.exclude(kind=kind).values_list("id", flat=True)):
        changed = Page.objects.filter(id__in=page_ids)
        changed.update(kind=kind, version=F("version") + 1)
        RegisterRow.objects.filter(page__in=page_ids, is_of_form=True).delete()
        queue.ask(changed, Work.Stage.INDEX)
        asking.read_forms(changed)
        changes.record(source)


@transaction.atomic
def rename(kind: PageKind, name: str) -> PageKind:
    """With another kind's name, it is merged into that. Returns the one that remains."""
    sources = _locked_sources(kind)
    if not (other := PageKind.objects.filter(name__iexact=name).exclude(id=kind.id).first()):
        PageKind.objects.filter(id=kind.id).update(name=name)
        kind.pages.update(version=F("version") + 1)
        queue.ask(kind.pages.all(), Work.Stage.INDEX)
        return kind
    if PageKind.objects.filter(id=kind.id, begins_document=True).exists():
        PageKind.objects.filter(id=other.id).update(begins_document=True)
    if kind.form and not other.form:
        set_form(other, kind.form)
    for source in sources:
        give(source, kind.pages.filter(source=source), other)
    Look.objects.filter(guess=kind).update(guess=other)
    kind.delete()
    return other


@transaction.atomic
def remove(kind: PageKind) -> None:
    """Its pages are sorted anew."""
    for source in _locked_sources(kind):
        Look.objects.filter(source_id=source.id, page__kind=kind).update(is_by_staff=False, cluster=None)
        give(source, kind.pages.filter(source=source), None)
        asking.sort(source.id)
    kind.delete()


@transaction.atomic
def set_form(kind: PageKind, form: object) -> None:
    _locked_sources(kind)
    PageKind.objects.filter(id=kind.id).update(form=form)
    RegisterRow.objects.filter(page__kind=kind, is_of_form=True).delete()
    asking.read_forms(kind.pages.all())


def _locked_sources(kind: PageKind) -> list[Source]:
    return list(Source.objects.filter(id__in=lock_sources(*kind.pages.values_list("source", flat=True).distinct())))
