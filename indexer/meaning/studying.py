"""Learns what can be learned of the archive's words from a sample of its public pages."""

import sys
from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from search import database, folding
from search.gate import PUBLIC
from search.meaning import embedder, passages
from search.models import Installation, Meaning, RelatedWords, Text, Work

_MOST_WORDS = 5_000_000
_GROWTH, _PAUSE = 1.2, timedelta(days=1)


def study_if_due() -> bool:
    """When the public pages have grown by a fifth; or at most daily, when they have changed in other ways."""
    with database.locked(database.Lock.STUDYING, waits=False) as is_held:
        if not (is_held and (meaning := Meaning.objects.first())):
            return False
        pages = PUBLIC.sources().aggregate(all=Sum("pages_shown"))["all"] or 0
        epoch, now = Installation.objects.get().vocabulary_epoch, timezone.now()
        has_changed = epoch != meaning.learned_epoch and (not meaning.learned or now - meaning.learned > _PAUSE)
        is_loading = Work.objects.filter(stage=Work.Stage.INDEX, error="").exists()
        if is_loading or not (pages > _GROWTH * meaning.learned_from or has_changed):
            return False
        related = _study(meaning.model)
        with transaction.atomic():
            if Meaning.objects.filter(id=meaning.id).update(learned_from=pages, learned_epoch=epoch, learned=now):
                RelatedWords.objects.all().delete()
                RelatedWords.objects.bulk_create(related, 2000)
        return True


def _study(model: str) -> list[RelatedWords]:
    from indexer.meaning import glossary, relating, updating  # They load spaCy and SciPy.

    pages = [(forms, updating.style_of(text, language, year)) for forms, text, language, year in _sample() if forms]
    glossary.renew(pages, embedder.prepare(model))
    return [RelatedWords(form=form, related=own) for form, own in relating.related([one for one, _ in pages]) if own]


def _sample() -> Iterator[tuple[list[str], str, str, int | None]]:
    """Each page's forms, text, language and year. Pages' ids are random, so the first are a fair sample."""
    count, last = 0, -1
    public = Text.objects.filter(page__rule__in=PUBLIC.rules()).select_related("page__source").order_by("page_id")
    while count < _MOST_WORDS and (texts := list(public.filter(page_id__gt=last).defer("tokens")[:50])):
        for text in texts:
            words, source = [word.text for word in passages.whole_words(text.transcript)], text.page.source
            forms = [sys.intern(form) for word in words for form in folding.cut(word) if form.isalpha()]
            yield forms, " ".join(words), source.language, text.page.year_to or source.year_to
            count, last = count + len(words), text.page_id
