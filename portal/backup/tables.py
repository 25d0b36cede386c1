"""Copies rows out of PostgreSQL and in again. The tables are made by migrations, so any major version will do."""

from collections.abc import Iterable, Iterator
from compression import zstd
from contextlib import contextmanager
from typing import IO

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from portal.backup.file import CHUNK
from search import database

DERIVED = ("search_spelling", "search_freshspelling", "search_rebuild", "search_rewritten", "search_relatedwords")
"""Their rows are made again with the index."""
_HISTORY = "django_migrations"
_quoted = connection.ops.quote_name


@contextmanager
def at_one_moment() -> Iterator[None]:
    saved = [table for table in _ours() if table not in DERIVED]
    with long_transaction():
        _run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        _run(f"LOCK {', '.join(map(_quoted, saved))} IN ACCESS SHARE MODE")  # Only a migration waits for this.
        yield


@contextmanager
def long_transaction() -> Iterator[None]:
    """An outside PostgreSQL may have time limits that suit a portal."""
    with transaction.atomic():
        _run("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def columns() -> dict[str, list[str]]:
    """Of each of our tables. Others in the same database are left alone."""
    return dict(
        database.rows(
            """SELECT name, array(SELECT attname::text FROM pg_attribute WHERE attrelid = name::regclass
                   AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)
               FROM unnest(%s::text[]) AS name""",
            [_ours()],
        )
    )


def sequences(tables: list[str]) -> list[tuple[str, str, int]]:
    """Each counted column and its last number, so that no id of something deleted is given out again."""
    listed = database.rows(
        """SELECT name, attname::text, pg_sequence_last_value(pg_get_serial_sequence(name, attname)::regclass)
           FROM unnest(%s::text[]) AS name JOIN pg_attribute ON attrelid = name::regclass WHERE attidentity <> ''""",
        [tables],
    )
    return [row for row in listed if row[2] is not None]


def parts(table: str, names: list[str]) -> Iterator[bytes]:
    """The table's rows, compressed in parts that fit in memory."""
    part = bytearray()
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        with cursor.copy(_copy(table, names, "TO STDOUT")) as rows:
            for row in rows:
                part += row
                if len(part) >= CHUNK:
                    yield zstd.compress(part)
                    part.clear()
        if part:
            yield zstd.compress(part)


def fill(table: str, names: list[str], stored: Iterable[IO[bytes]]) -> None:
    with (
        connection.wrap_database_errors,
        connection.connection.cursor() as cursor,
        cursor.copy(_copy(table, names, "FROM STDIN")) as rows,
    ):
        for part in stored:
            rows.write(zstd.decompress(part.read()))


@contextmanager
def as_they_were(
    migrations: list[tuple[str, str]], tables: list[str], last: list[tuple[str, str, int]]
) -> Iterator[None]:
    """Makes empty tables as those migrations left them; and once they are filled, migrates them. In a transaction."""
    _run(f"DROP TABLE {', '.join(map(_quoted, [*_ours(), _HISTORY]))} CASCADE")
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    every = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(migrations, [step for step in every if (step[0].app_label, step[0].name) in migrations])
    _run(f"TRUNCATE {', '.join(map(_quoted, tables))}")
    # PostgreSQL would otherwise remember every row until the commit, to check its references then.
    references = database.rows(
        """SELECT conrelid::regclass::text, conname::text, pg_get_constraintdef(oid) FROM pg_constraint
           WHERE contype = 'f' AND conrelid = ANY(%s::text[]::regclass[])""",
        [tables],
    )
    for table, name, _ in references:
        _run(f"ALTER TABLE {table} DROP CONSTRAINT {_quoted(name)}")
    yield
    for table, name, definition in references:
        _run(f"ALTER TABLE {table} ADD CONSTRAINT {_quoted(name)} {definition}")
    for table, column, number in last:
        database.rows("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, number])
    _run(f"ANALYZE {', '.join(map(_quoted, tables))}")
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", verbosity=0, skip_checks=True)  # It also makes the permissions of new models.


def _ours() -> list[str]:
    return sorted(connection.introspection.django_table_names(only_existing=True, include_views=False))


def _copy(table: str, names: list[str], direction: str) -> str:
    return f"COPY {_quoted(table)} ({', '.join(map(_quoted, names))}) {direction} (FORMAT BINARY)"


def _run(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
