"""Turns search by meaning on and off."""

from django.db import NotSupportedError, ProgrammingError, transaction

from indexer.work import queue
from search import database
from search.meaning import embedder, vectors
from search.models import Meaning, Page, RelatedWords, Work

_OLDEST_PGVECTOR = [0, 8]


def turn_on(name: str) -> None:
    """With the model that it has already, this only sees to it that this machine has that too."""
    width = embedder.prepare(name).width
    if width > vectors.WIDEST:
        raise embedder.Unavailable(f"The model {name} has vectors of more than {vectors.WIDEST} numbers.")
    with transaction.atomic():
        database.lock_until_commit(database.Lock.MEANING)
        if vectors.model() != name:
            Meaning.objects.all().delete()
            _begin(Meaning.objects.create(model=name, width=width))


def resume() -> None:
    """A backup says that it is on, but holds no vectors."""
    with transaction.atomic():
        database.lock_until_commit(database.Lock.MEANING)
        if not vectors.model() and (meaning := Meaning.objects.first()):
            Meaning.objects.update(learned_from=0)
            _begin(meaning)


def turn_off() -> None:
    with transaction.atomic():
        database.lock_until_commit(database.Lock.MEANING)
        Meaning.objects.all().delete()
        RelatedWords.objects.all().delete()
        Work.objects.filter(stage=Work.Stage.EMBED).delete()
        vectors.drop()


def _begin(meaning: Meaning) -> None:
    advice = "Search by meaning needs pgvector 0.8 or later in PostgreSQL. Install it, and run CREATE EXTENSION vector."
    try:
        vectors.create(meaning.width)
    except (NotSupportedError, ProgrammingError) as error:
        raise embedder.Unavailable(advice) from error
    [(version,)] = database.rows("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if list(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise embedder.Unavailable(advice)
    Work.objects.filter(stage=Work.Stage.EMBED).delete()  # So that what is under way with another model ends nothing.
    queue.ask(Page.objects.all(), Work.Stage.EMBED)
