"""Plain SQL, for the paths where the ORM would cost more than the query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any

import psycopg
from django.db import DatabaseError, connection


class Lock(IntEnum):
    MIGRATIONS = 1
    INDEX = 2
    CHANGE_LOG = 3
    NAMING = 4
    SOURCE = 5
    PYRAMID = 6
    HOST = 7


@contextmanager
def _cursor() -> Iterator[psycopg.Cursor[Any]]:
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        yield cursor


def rows(sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
    """Runs a statement; one that recurs is prepared, and rows travel in binary."""
    with _cursor() as cursor:
        cursor.execute(sql, parameters, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []


def copy(table: str, columns: Mapping[str, str], values: Iterable[Sequence[Any]]) -> None:
    """Inserts many rows. `columns` gives each column's type."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    with _cursor() as cursor, cursor.copy(statement) as stream:
        stream.set_types(list(columns.values()))
        for row in values:
            stream.write_row(row)


@contextmanager
def locked(lock: Lock, subject: int = 0) -> Iterator[None]:
    """Holds a lock across transactions and machines. A lost connection lets go of it."""
    name = (int(lock), subject % 2**31)
    rows("SELECT pg_advisory_lock(%s::int, %s::int)::text", name)
    try:
        yield
    finally:
        with suppress(DatabaseError):
            rows("SELECT pg_advisory_unlock(%s::int, %s::int)", name)


def lock_until_commit(lock: Lock) -> None:
    rows("SELECT pg_advisory_xact_lock(%s::int, 0)::text", [int(lock)])
