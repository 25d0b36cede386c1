"""Keeps the vocabulary in step with the index. A page's forms are added after it is indexed, before its work is done.

A process remembers what it has written. Whatever takes forms away starts a new epoch, which makes all forget.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from search import database, engine, index
from search.gate import PUBLIC
from search.models import Equivalence, Installation, Source, Spelling, note_new_vocabulary, random_id
from search.spellings import keys

_MOST_REMEMBERED = 300_000
_CHECKED_AT_ONCE = 2000


class _Memory(dict[str, int]):
    """On how many public pages this process has seen each form."""

    epoch = -1


_seen = _Memory()


def learn(writes: Iterable[index.Write]) -> None:
    tallies: defaultdict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
    for write in writes:
        tallies[write.source_id, write.is_public].update(_forms(write))
    with _locked():
        epoch = Installation.objects.values_list("vocabulary_epoch", flat=True).get()
        if _seen.epoch != epoch or len(_seen) > _MOST_REMEMBERED:
            _seen.clear()
        _seen.epoch = -1  # Until this is stored.
        for (source_id, is_public), tally in tallies.items():
            _add(dict(_news(tally, is_public=is_public)), source_id)
        transaction.on_commit(lambda: setattr(_seen, "epoch", epoch))


def _forms(write: index.Write) -> set[str]:
    return set(" ".join(write.rows).replace("|", " ").split())


def _news(tally: Counter[str], *, is_public: bool) -> Iterator[tuple[str, int]]:
    """A count is written when it reaches 1, 4, 16, 64 and so on. That is enough to tell common from rare."""
    for form, pages in tally.items():
        before = _seen.get(form)
        now = _seen[form] = (before or 0) + pages * is_public
        if before is None or (now.bit_length() + 1) >> 1 != (before.bit_length() + 1) >> 1:
            yield form, _rounded(now) - _rounded(before or 0)


def _rounded(pages: int) -> int:
    return pages and 1 << (pages.bit_length() - 1 & ~1)


def _add(pages: dict[str, int], source_id: int) -> None:
    if forms := sorted(pages):
        database.rows(
            """INSERT INTO search_spelling AS s (form, key, pages, source_id)
               SELECT form, coalesce(key, ''), pages, %s
               FROM unnest(string_to_array(%s, ' '), string_to_array(%s, ' '), %s::int[]) AS new (form, key, pages)
               ON CONFLICT (form) DO UPDATE SET pages = s.pages + excluded.pages WHERE excluded.pages > 0""",
            [
                source_id,
                " ".join(forms),
                " ".join(keys.loose(forms)),
                database.array(map(pages.__getitem__, forms)).decode(),
            ],
        )


def forget_removed_sources() -> None:
    """Each form names one source that has it. Where that is gone, it gets another or goes too."""
    orphans = Spelling.objects.exclude(source_id__in=Source.objects.values("id"))
    gone = list(orphans.values_list("source_id", flat=True).distinct())
    forms = list(orphans.values_list("form", flat=True)) if gone else []
    for start in range(0, len(forms), _CHECKED_AT_ONCE):
        with _new_epoch():
            index.refresh()
            holders = _holders(forms[start : start + _CHECKED_AT_ONCE], gone)
            Spelling.objects.filter(form__in=[form for form, holder in holders.items() if not holder]).delete()
            database.rows(
                """UPDATE search_spelling s SET source_id = holder
                   FROM unnest(%s::text[], %s::bigint[]) AS kept (form, holder) WHERE s.form = kept.form""",
                [list(holders), list(holders.values())],
            )


def _holders(forms: list[str], gone: list[int]) -> dict[str, int]:
    answers = _ask_of_each(forms, {"must_not": {"terms": {"source": gone}}}, size=1, terminate_after=1, sort="source")
    return {form: int(found["hits"][0]["sort"][0]) if found["hits"] else 0 for form, found in answers.items()}


def recount(closed: Iterable[index.Write]) -> None:
    """Counts these pages' forms anew, as the pages may have been public and must not sway the public's searches."""
    own = set().union(*map(_forms, closed))
    forms = list(Spelling.objects.filter(form__in=own, pages__gt=0).values_list("form", flat=True)) if own else []
    for start in range(0, len(forms), _CHECKED_AT_ONCE):
        with _new_epoch():
            index.refresh()
            public = {"must": {"terms": {"rule": PUBLIC.gate().rules}}}
            answers = _ask_of_each(forms[start : start + _CHECKED_AT_ONCE], public, size=0)
            database.rows(
                """UPDATE search_spelling s SET pages = new.pages
                   FROM unnest(%s::text[], %s::int[]) AS new (form, pages) WHERE s.form = new.form""",
                [list(answers), [_rounded(found["total"]["value"]) for found in answers.values()]],
            )


def _ask_of_each(forms: list[str], condition: dict[str, Any], **options: object) -> dict[str, Any]:
    lines: list[object] = []
    for form in forms:
        query = {"bool": {"filter": {"term": {"text": form}}, **condition}}
        lines += [{}, {"query": query, "stored_fields": "_none_", **options}]
    answers = engine.client().msearch(body=b"".join(map(engine.line, lines)), index=index.alias())["responses"]
    if any("error" in one or one["_shards"]["failed"] for one in answers):
        raise index.IndexingError("A part of the index could not be searched.")
    return {form: one["hits"] for form, one in zip(forms, answers, strict=True)}


def start_again() -> None:
    """For when every page is to be indexed anew, as the keys may have changed."""
    with _new_epoch():
        Spelling.objects.all().delete()
        for equivalence in Equivalence.objects.all():
            equivalence.save()


@contextmanager
def _new_epoch() -> Iterator[None]:
    with _locked():
        yield
        Installation.objects.update(vocabulary_epoch=random_id())


@contextmanager
def _locked() -> Iterator[None]:
    with transaction.atomic():
        database.lock_until_commit(database.Lock.VOCABULARY)
        yield
        note_new_vocabulary()
