"""Plain SQL, for the paths where the ORM would cost more than the query."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import lru_cache
from itertools import product, starmap
from typing import Any

import psycopg
from django.db import DatabaseError, InterfaceError, connection, connections
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult


class Lock(IntEnum):
    MIGRATIONS = 1
    INDEX = 2
    CHANGE_LOG = 3
    NAMING = 4
    SOURCE = 5
    PYRAMID = 6
    HOST = 7
    UPLOAD = 8
    VOCABULARY = 9
    ALERTS = 10
    DOWNLOAD = 11
    DOWNLOAD_LANE = 12
    MEANING = 13
    STUDYING = 14


@contextmanager
def _cursor() -> Iterator[psycopg.Cursor[Any]]:
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        yield cursor


def rows(sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
    """Runs a statement; its rows travel in binary."""
    with _cursor() as cursor:
        cursor.execute(sql, parameters, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []


def hot_rows(sql: bytes, *parameters: bytes) -> list[tuple[Any, ...]]:
    """Straight through libpq, for the one statement of a search: $1, $2, … are text, and values come as bytes."""
    wrapper = connections["default"]
    wrapper.close_if_health_check_failed()
    if wrapper.connection is None:
        wrapper.ensure_connection()
    with wrapper.wrap_database_errors:
        link = wrapper.connection.pgconn
        result = _checked(link.exec_prepared(_prepared(wrapper.connection, sql), parameters, result_format=1))
    cells = starmap(result.get_value, product(range(result.ntuples), range(result.nfields)))
    return list(zip(*[cells] * result.nfields, strict=True))


def array(plain_values: Iterable[int | str]) -> bytes:
    """Numbers or bare words as PostgreSQL's text for an array."""
    return f"{{{','.join(map(str, plain_values))}}}".encode()


@lru_cache(maxsize=256)
def _prepared(session: psycopg.Connection[Any], sql: bytes) -> bytes:
    # Planning takes four times as long as running, so plan once; and not for tables that are small just now.
    session.execute("SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off")
    name = secrets.token_hex(8).encode()
    _checked(session.pgconn.prepare(name, sql))
    return name


def _checked(result: PGresult) -> PGresult:
    if result.status == ExecStatus.FATAL_ERROR:
        raise psycopg.OperationalError(result.get_error_message())
    return result


def copy(table: str, columns: Mapping[str, str], values: Iterable[Sequence[Any]]) -> None:
    """Inserts many rows. `columns` gives each column's type."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
    with _cursor() as cursor, cursor.copy(statement) as stream:
        stream.set_types(list(columns.values()))
        for row in values:
            stream.write_row(row)


@contextmanager
def locked(lock: Lock, subject: int = 0, *, waits: bool = True) -> Iterator[bool]:
    """Holds a lock across transactions and machines, and says whether it does. A lost connection lets go of it."""
    name = (int(lock), subject % 2**31)
    [(answer,)] = rows(f"SELECT pg_{'' if waits else 'try_'}advisory_lock(%s::int, %s::int)::text", name)
    is_held = answer != "false"
    try:
        yield is_held
    finally:
        if is_held:
            with suppress(DatabaseError, InterfaceError):
                rows("SELECT pg_advisory_unlock(%s::int, %s::int)", name)


def lock_until_commit(lock: Lock, *, is_shared: bool = False) -> None:
    rows(f"SELECT pg_advisory_xact_lock{'_shared' * is_shared}(%s::int, 0)::text", [int(lock)])
