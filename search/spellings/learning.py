"""Keeps the vocabulary in step with the index. A page's forms are added after it is indexed, before its work is done.

A process remembers what it has written. Whatever takes forms away starts a new epoch, which makes all forget.
During a rebuild, all that is learned also goes to the fresh vocabulary; see `renewing`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

from django.db import transaction

from search import database, engine, index
from search.models import (
    AccessRule,
    FreshSpelling,
    Installation,
    Rebuild,
    Rewritten,
    Source,
    Spelling,
    note_new_epoch,
    random_id,
)
from search.spellings import keys

_MOST_REMEMBERED = 300_000
_CHECKED_AT_ONCE = 2000


class _Memory(dict[str, int]):
    """On how many public pages this process has seen each form; and with a rule after it, that a closed page has it."""

    epoch = -1


_seen, _seen_afresh = _Memory(), _Memory()
_Tallies = dict[tuple[int, int | None], Counter[str]]
_LIVE, _FRESH = "search_spelling", "search_freshspelling"


def learn(writes: Sequence[index.Write]) -> None:
    """Of pages written to the live index. An index that is being built is told that it must have them too."""
    tallies = _tallied(write for write in writes if write.is_new or write.closed_by)
    again = _tallied(write for write in writes if not (write.is_new or write.closed_by))
    with _locked():
        [(epoch, is_rebuilding)] = database.rows(
            "SELECT vocabulary_epoch, EXISTS (SELECT FROM search_rebuild) FROM search_installation"
        )
        if is_rebuilding:
            Rewritten.objects.bulk_create([Rewritten(page_id=write.page_id) for write in writes])
        tables = [_LIVE, _FRESH] if is_rebuilding else [_LIVE]
        _store(tallies, _seen, epoch, tables)
        for table, ((source_id, _), tally) in product(tables, again.items()):
            _add(table, _lacking(table, tally), source_id, None)


def learn_afresh(writes: Sequence[index.Write], rebuild_id: int) -> None:
    """Of pages written to the new index. One that has been rewritten is learned already, and may have been masked."""
    tallies = _tallied(writes)
    with transaction.atomic():
        database.lock_until_commit(database.Lock.VOCABULARY)
        if Rebuild.objects.filter(id=rebuild_id).exists():
            rewritten = Rewritten.objects.filter(page_id__in=[write.page_id for write in writes])
            if known := set(rewritten.values_list("page_id", flat=True)):
                tallies = _tallied(write for write in writes if write.page_id not in known)
            _store(tallies, _seen_afresh, rebuild_id, [_FRESH])


def _tallied(writes: Iterable[index.Write]) -> _Tallies:
    tallies: _Tallies = defaultdict(Counter)
    for write in writes:
        tallies[write.source_id, write.closed_by].update(forms_in(write.rows))
    return tallies


def _store(tallies: _Tallies, seen: _Memory, epoch: int, tables: list[str]) -> None:
    if seen.epoch != epoch or len(seen) > _MOST_REMEMBERED:
        seen.clear()
    seen.epoch = -1  # Until this is stored.
    for (source_id, rule), tally in tallies.items():
        news = dict(_news_behind(rule, tally, seen) if rule else _news(tally, seen))
        for table in tables:
            _add(table, news, source_id, rule)
    transaction.on_commit(lambda: setattr(seen, "epoch", epoch))


def forms_in(rows: Iterable[str]) -> set[str]:
    """Without names' tokens, which are no words."""
    forms = set((text := " ".join(rows)).replace("|", " ").split())
    return {form for form in forms if ":" not in form} if ":" in text else forms


def _news_behind(rule: int, forms: Iterable[str], seen: _Memory) -> Iterator[tuple[str, int]]:
    for form in forms:
        if (name := f"{form} {rule}") not in seen:
            seen[name] = 0
            yield form, 0


def _news(tally: Counter[str], seen: _Memory) -> Iterator[tuple[str, int]]:
    """A count is written when it reaches 1, 4, 16, 64 and so on. That is enough to tell common from rare."""
    for form, pages in tally.items():
        before = seen.get(form)
        now = seen[form] = (before or 0) + pages
        if before is None or (now.bit_length() + 1) >> 1 != (before.bit_length() + 1) >> 1:
            yield form, _rounded(now) - _rounded(before or 0)


def _lacking(table: str, tally: Counter[str]) -> dict[str, int]:
    """A page is indexed again for its names, a correction or a new title. That must not make its words commoner."""
    counts = database.array(map(_rounded, tally.values())).decode()
    return dict(
        database.rows(
            f"""SELECT form, fewest - coalesce(known, 0)
                FROM unnest(string_to_array(%s, ' '), %s::int[]) AS own (form, fewest),
                    LATERAL (SELECT (SELECT pages FROM {table} WHERE form = own.form) OFFSET 0) AS s (known)
                WHERE fewest > coalesce(known, 0)""",
            [" ".join(tally), counts],
        )
    )


def _rounded(pages: int) -> int:
    return pages and 1 << (pages.bit_length() - 1 & ~1)


def _add(table: str, pages: dict[str, int], source_id: int, rule: int | None) -> None:
    if forms := sorted(pages):
        database.rows(
            f"""INSERT INTO {table} AS s (form, key, pages, source_id, rules)
               SELECT form, coalesce(key, ''), pages, %s, %s::bigint[]
               FROM unnest(string_to_array(%s, ' '), string_to_array(%s, ' '), %s::int[]) AS new (form, key, pages)
               ON CONFLICT (form) DO UPDATE SET pages = s.pages + excluded.pages, rules = s.rules || excluded.rules
               WHERE excluded.pages > 0 OR NOT coalesce(s.rules, '{{}}') @> excluded.rules""",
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
        with new_epoch():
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
        with new_epoch():
            index.refresh()
            some = listed[start : start + _CHECKED_AT_ONCE]
            FreshSpelling.objects.filter(form__in=some).update(is_doubtful=True)
            _recount(list(Spelling.objects.filter(form__in=some)))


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
    if any("error" in one or one["_shards"]["successful"] < one["_shards"]["total"] for one in answers):
        raise index.IndexingError("A part of the index could not be searched.")
    return [one["hits"] for one in answers]


def start_again() -> None:
    """Forgets every form."""
    with new_epoch():
        Spelling.objects.all().delete()


@contextmanager
def new_epoch() -> Iterator[None]:
    with _locked():
        yield
        note_new_epoch()


@contextmanager
def _locked() -> Iterator[None]:
    with transaction.atomic():
        database.lock_until_commit(database.Lock.VOCABULARY)
        yield
        Installation.objects.update(vocabulary_version=random_id())
