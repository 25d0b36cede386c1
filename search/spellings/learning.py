"""Keeps the vocabulary in step with the index. A page's forms are added after it is indexed, before its work is done.

A process remembers what it has written. Whatever takes forms away starts a new epoch, which makes all forget.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from search import database, engine, index
from search.models import AccessRule, Equivalence, Installation, Source, Spelling, note_new_vocabulary, random_id
from search.spellings import keys

_MOST_REMEMBERED = 300_000
_CHECKED_AT_ONCE = 2000


class _Memory(dict[str, int]):
    """On how many public pages this process has seen each form; and with a rule after it, that a closed page has it."""

    epoch = -1


_seen = _Memory()


def learn(writes: Iterable[index.Write]) -> None:
    tallies: defaultdict[tuple[int, int | None], Counter[str]] = defaultdict(Counter)
    for write in writes:
        tallies[write.source_id, write.closed_by].update(forms_in(write.rows))
    with _locked():
        epoch = Installation.objects.values_list("vocabulary_epoch", flat=True).get()
        if _seen.epoch != epoch or len(_seen) > _MOST_REMEMBERED:
            _seen.clear()
        _seen.epoch = -1  # Until this is stored.
        for (source_id, rule), tally in tallies.items():
            _add(dict(_news_behind(rule, tally) if rule else _news(tally)), source_id, rule)
        transaction.on_commit(lambda: setattr(_seen, "epoch", epoch))


def forms_in(rows: Iterable[str]) -> set[str]:
    """Without names' tokens, which are no words."""
    forms = set((text := " ".join(rows)).replace("|", " ").split())
    return {form for form in forms if ":" not in form} if ":" in text else forms


def _news_behind(rule: int, forms: Iterable[str]) -> Iterator[tuple[str, int]]:
    for form in forms:
        if (name := f"{form} {rule}") not in _seen:
            _seen[name] = 0
            yield form, 0


def _news(tally: Counter[str]) -> Iterator[tuple[str, int]]:
    """A count is written when it reaches 1, 4, 16, 64 and so on. That is enough to tell common from rare."""
    for form, pages in tally.items():
        before = _seen.get(form)
        now = _seen[form] = (before or 0) + pages
        if before is None or (now.bit_length() + 1) >> 1 != (before.bit_length() + 1) >> 1:
            yield form, _rounded(now) - _rounded(before or 0)


def _rounded(pages: int) -> int:
    return pages and 1 << (pages.bit_length() - 1 & ~1)


def _add(pages: dict[str, int], source_id: int, rule: int | None) -> None:
    if forms := sorted(pages):
        database.rows(
            """INSERT INTO search_spelling AS s (form, key, pages, source_id, rules)
               SELECT form, coalesce(key, ''), pages, %s, %s::bigint[]
               FROM unnest(string_to_array(%s, ' '), string_to_array(%s, ' '), %s::int[]) AS new (form, key, pages)
               ON CONFLICT (form) DO UPDATE SET pages = s.pages + excluded.pages, rules = s.rules || excluded.rules
               WHERE excluded.pages > 0 OR NOT coalesce(s.rules, '{}') @> excluded.rules""",
            [
                source_id,
                rule and [rule],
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
    elsewhere = {"must_not": {"terms": {"source": gone}}}
    answers = _ask_of_each([(form, elsewhere) for form in forms], size=1, terminate_after=1, sort="source")
    return {
        form: int(found["hits"][0]["sort"][0]) if found["hits"] else 0
        for form, found in zip(forms, answers, strict=True)
    }


def recount(forms: Collection[str]) -> None:
    """For forms that some readers have lost sight of, which must not sway those readers' searches."""
    listed = sorted(forms)
    for start in range(0, len(listed), _CHECKED_AT_ONCE):
        with _new_epoch():
            index.refresh()
            _recount(list(Spelling.objects.filter(form__in=listed[start : start + _CHECKED_AT_ONCE])))


def _recount(spellings: list[Spelling]) -> None:
    public = AccessRule.objects.get(audience=AccessRule.Audience.PUBLIC).id
    pairs = [(one.form, rule) for one in spellings for rule in (*[public] * bool(one.pages), *(one.rules or ()))]
    answers = _ask_of_each([(form, {"must": {"term": {"rule": rule}}}) for form, rule in pairs], size=0)
    counts = {pair: found["total"]["value"] for pair, found in zip(pairs, answers, strict=True)}
    for one in spellings:
        one.pages = _rounded(counts.get((one.form, public), 0))
        one.rules = [rule for rule in one.rules or () if counts[one.form, rule]] or None
    kept = [one for one in spellings if one.pages or one.rules]
    Spelling.objects.bulk_create(kept, update_conflicts=True, update_fields=["pages", "rules"], unique_fields=["form"])
    Spelling.objects.filter(form__in={one.form for one in spellings} - {one.form for one in kept}).delete()


def _ask_of_each(questions: list[tuple[str, Any]], **options: object) -> list[Any]:
    """The hits of each form under its condition."""
    lines: list[object] = []
    for form, condition in questions:
        query = {"bool": {"filter": {"term": {"text": form}}, **condition}}
        lines += [{}, {"query": query, "stored_fields": "_none_", **options}]
    body = b"".join(map(engine.line, lines))
    answers = engine.client().msearch(body=body, index=index.alias())["responses"] if body else []
    if any("error" in one or one["_shards"]["failed"] for one in answers):
        raise index.IndexingError("A part of the index could not be searched.")
    return [one["hits"] for one in answers]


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
