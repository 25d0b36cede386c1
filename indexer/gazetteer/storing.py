"""Stores a dataset, changing only the rows that differ from what was loaded before."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import xxhash
from django.db import transaction

from indexer.gazetteer import aliases, merging
from indexer.gazetteer.records import Origin, PlaceRecord
from indexer.limits import Refusal
from search import database
from search.models import Dataset

_BATCH = 5000


class Tables(NamedTuple):
    table: str
    dataset: str
    columns: Mapping[str, str]
    owner: str
    name_columns: Mapping[str, str]


class Row(NamedTuple):
    code: str
    values: Sequence[Any]
    names: Sequence[Sequence[Any]]


class Tally(NamedTuple):
    size: int
    added: int
    changed: int
    withdrawn: int

    @property
    def has_changes(self) -> bool:
        return bool(self.added or self.changed or self.withdrawn)


PLACES = Tables(
    "search_place",
    "dataset",
    {"name": "text", "kind": "text", "lat": "float8", "lon": "float8", "municipality": "text", "region": "text"}
    | {"country": "text", "population": "int8", "parish": "text", "farm_number": "text", "geonames_id": "int8"},
    "place_id",
    {"key": "text", "sound": "text", "trust": "float8", "fame": "float8"},
)


def take_turn() -> None:
    """Until the transaction ends, no other process loads. Readers do not wait."""
    database.rows("LOCK TABLE search_dataset IN EXCLUSIVE MODE")
    # A session that has searched shuns whole-table scans, which are just what a load needs.
    database.rows("SET LOCAL enable_seqscan = on")
    database.rows("SET LOCAL work_mem = 65536")


def batches[Record](records: Iterable[Record]) -> Iterator[list[Record]]:
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


@transaction.atomic
def store_places(name: str, origin: Origin, records: Iterable[PlaceRecord]) -> Tally:
    rows = (
        [
            Row(record.code, [getattr(record, column) for column in PLACES.columns], names)
            for record, names in zip(batch, aliases.stored(batch), strict=True)
        ]
        for batch in batches(records)
    )
    tally = store(PLACES, name, origin, rows)
    if tally.has_changes:
        merging.merge()
    return tally


@transaction.atomic
def store(tables: Tables, name: str, origin: Origin, rows: Iterable[list[Row]]) -> Tally:
    take_turn()
    if not _stage(tables, rows):
        raise Refusal("it has no rows that can be loaded")
    table, names, columns = tables.table, f"{tables.table}name", ", ".join(tables.columns)
    ours = f"old.{tables.dataset} = %(name)s AND old.code <> ''"

    def count(statement: str) -> int:
        touch = "INSERT INTO touched SELECT * FROM done RETURNING 1"
        sql = f"WITH done AS ({statement}), noted AS ({touch}) SELECT count(*) FROM noted"
        return int(database.rows(sql, {"name": name})[0][0])

    # A row that has left its file only loses its names, since staff may have ruled on it.
    withdrawn = count(
        f"""UPDATE {table} old SET digest = NULL WHERE {ours} AND digest IS NOT NULL
            AND NOT EXISTS (SELECT FROM staged WHERE staged.code = old.code) RETURNING id"""
    )
    changed = count(
        f"""UPDATE {table} old SET ({columns}, digest) = ({", ".join(f"new.{one}" for one in tables.columns)},
            new.digest) FROM staged new WHERE {ours} AND new.code = old.code
            AND new.digest IS DISTINCT FROM old.digest RETURNING old.id"""
    )
    database.rows(f"DELETE FROM {names} WHERE {tables.owner} IN (SELECT id FROM touched)")
    added = count(
        f"""INSERT INTO {table} ({tables.dataset}, code, digest, {columns})
            SELECT %(name)s, code, digest, {columns} FROM staged new
            WHERE NOT EXISTS (SELECT FROM {table} old WHERE {ours} AND old.code = new.code)
            ORDER BY number RETURNING id"""
    )
    [(size,)] = database.rows("SELECT count(*) FROM staged")
    tally = Tally(size, added, changed, withdrawn)
    if tally.has_changes:
        database.rows(f"ANALYZE touched, {table}")
        database.rows(
            f"""INSERT INTO {names} ({tables.owner}, {", ".join(tables.name_columns)})
                SELECT id, {", ".join(tables.name_columns)} FROM touched JOIN (SELECT id, code FROM {table}) one
                USING (id) JOIN (SELECT code, number FROM staged) new USING (code)
                JOIN staged_names ON staged_names.number = new.number"""
        )
        database.rows(f"ANALYZE {names}")
    database.rows("DROP TABLE staged, staged_names, touched")
    described = {"credit": origin.credit, "rank": origin.rank, "size": size, "is_register": tables is not PLACES}
    Dataset.objects.update_or_create(name=name, defaults=described)
    return tally


def _stage(tables: Tables, rows: Iterable[list[Row]]) -> int:
    columns = {"number": "int8", "code": "text", "digest": "int8", **tables.columns}
    name_columns = {"number": "int8", **tables.name_columns}
    touched = {"id": "int8"}
    for table, types in (("staged", columns), ("staged_names", name_columns), ("touched", touched)):
        database.rows(f"CREATE TEMPORARY TABLE {table} ({', '.join(map(' '.join, types.items()))})")
    count = 0
    for batch in rows:
        numbered = list(enumerate(batch, count))
        count += len(batch)
        database.copy("staged", columns, ((number, row.code, _digest(row), *row.values) for number, row in numbered))
        database.copy("staged_names", name_columns, ((number, *one) for number, row in numbered for one in row.names))
    database.rows("ANALYZE staged, staged_names")
    database.rows(
        "DELETE FROM staged later USING staged WHERE later.code = staged.code AND later.number > staged.number"
    )
    return count


def _digest(row: Row) -> int:
    return xxhash.xxh3_64_intdigest(repr(row).encode()) >> 1
