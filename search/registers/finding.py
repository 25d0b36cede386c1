"""Searches and sorts the rows of registers, through the gate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import BooleanField, F, Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Collate

from search import folding, parsing, searching
from search.gate import Reader
from search.models import RegisterRow, Source
from search.models.registers import SORTED_FIELDS
from search.query import All, Phrase, Query, Word, words_of
from search.registers.entries import Day, term

_BATCH = 1000
_SYNTAX = str.maketrans(dict.fromkeys('"“”„«»():|!+-/', " "))


@dataclass(frozen=True)
class Wanted:
    source: Source | None = None
    words: Mapping[str, Sequence[Word]] = field(default_factory=dict)
    """By field, where "" is any. Each must stand there."""
    earliest: Mapping[str, Day] = field(default_factory=dict)
    latest: Mapping[str, Day] = field(default_factory=dict)
    is_exact: bool = False
    order: str = ""
    """A field; or nothing, for the order of a source's pages."""
    is_descending: bool = False


def words_in(text: str) -> list[Word]:
    """With wildcards and ~, as in any search, but no operators. Raises QueryError."""
    typed = [one.lower() for one in text.translate(_SYNTAX).split() if folding.cut(one)]
    return [word for one in typed for word in words_of(parsing.parse(one).root)]


def visible(reader: Reader) -> QuerySet[RegisterRow]:
    """A row is shown only while every page that it has anything from is there, and open to the reader."""
    rules = reader.rules()
    draws_on_open_pages = RawSQL(
        f"""(draws_on = '{{}}' OR cardinality(draws_on) = (
                SELECT count(*) FROM search_page drawn
                WHERE drawn.id = ANY(draws_on) AND drawn.rule_id IN ({rules.sql})))""",
        rules.params,
        BooleanField(),
    )
    return RegisterRow.objects.filter(draws_on_open_pages, page__rule__in=rules)


def ids(wanted: Wanted, reader: Reader, most: int) -> list[int]:
    """In order. Rows with nothing to be sorted by come last either way."""
    rows, sign = matching(wanted, reader), "-" * wanted.is_descending
    if not wanted.order:
        return list(rows.order_by(f"{sign}rank", f"{sign}id").values_list("id", flat=True)[:most])
    rows = rows.alias(key=_key(wanted.order))
    found = list(rows.filter(key__isnull=False).order_by(f"{sign}key", f"{sign}id").values_list("id", flat=True)[:most])
    return found + list(
        rows.filter(key__isnull=True).order_by("key", "id").values_list("id", flat=True)[: most - len(found)]
    )


def batches(row_ids: Sequence[int], reader: Reader) -> Iterator[list[RegisterRow]]:
    """Each passes the gate as it is read."""
    for start in range(0, len(row_ids), _BATCH):
        own = row_ids[start : start + _BATCH]
        rows = {row.id: row for row in visible(reader).filter(id__in=own).only("source_id", "places", "values")}
        yield [rows[one] for one in own if one in rows]


def matching(wanted: Wanted, reader: Reader) -> QuerySet[RegisterRow]:
    rows = visible(reader).filter(source_id=wanted.source.id) if wanted.source else visible(reader)
    if every := [word for words in wanted.words.values() for word in words]:
        query = Query(All(tuple(Phrase((word,)) for word in every)), ())
        forms = searching.of(query, reader, searching.Choices(wanted.is_exact)).forms
        for name, words in wanted.words.items():
            for word in words:
                rows = rows.filter(terms__overlap=[term(name, form) for form in forms[word]])
    for name, day in wanted.earliest.items():
        # A row that gives only the year or the month may be of any day in it.
        vague = [Day(day.year).key, Day(day.year, day.month).key]
        rows = rows.alias(start=_key(name)).filter(Q(start__gte=day.key) | Q(start__in=vague))
    for name, day in wanted.latest.items():
        rows = rows.alias(end=_key(name)).filter(end__lte=Day(day.year, day.month or 12, day.day or 31).key)
    return rows


def _key(name: str) -> F | Collate:
    return F(name) if name in SORTED_FIELDS else Collate(Cast(KT(f"keys__{name}"), TextField()), "C")
