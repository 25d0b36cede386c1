"""The tables of vectors. They are derived like the index, and are in no backup."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from django.db import transaction

from search import database
from search.meaning.embedder import Vector

WIDEST = 4000
_TABLES = """
    CREATE TABLE search_passage (
        page_id bigint NOT NULL REFERENCES search_page ON DELETE CASCADE, first int NOT NULL, last int NOT NULL,
        source_id bigint NOT NULL, digest bigint NOT NULL, vector halfvec({0}) NOT NULL, PRIMARY KEY (page_id, first));
    ALTER TABLE search_passage ALTER vector SET STORAGE MAIN;
    CREATE TABLE search_guidance (digest bigint PRIMARY KEY, vector halfvec({0}) NOT NULL);
    CREATE TABLE search_word (
        word text PRIMARY KEY, forms text[] NOT NULL, rarity float NOT NULL, vector halfvec({0}) NOT NULL);
    CREATE INDEX nearest_words ON search_word USING hnsw (vector halfvec_ip_ops)
"""
INDEX = "CREATE INDEX nearest_passages ON search_passage USING hnsw (vector halfvec_ip_ops)"
_COLUMNS = "page_id, first, last, digest, -(vector <#> %(vector)s::halfvec)"
_CANDIDATES = 200


class Stored(NamedTuple):
    page_id: int
    first: int
    last: int
    digest: int
    cosine: float


def model() -> str | None:
    """The model's name, if search by meaning is on and has its tables."""
    rows = database.hot_rows(b"SELECT model FROM search_meaning WHERE to_regclass('search_passage') IS NOT NULL")
    return rows[0][0].decode() if rows else None


def create(width: int) -> None:
    drop()
    for statement in ("CREATE EXTENSION IF NOT EXISTS vector", *_TABLES.format(width).split(";"), INDEX):
        database.rows(statement)


def drop() -> None:
    database.rows("DROP TABLE IF EXISTS search_passage, search_guidance, search_word")


def written(vector: Vector) -> str:
    return msgspec.json.encode(vector.astype(float).round(5).tolist()).decode()


def of_page(page_id: int) -> dict[int, tuple[int, int, Vector]]:
    """By digest: the first and last word, and the vector."""
    rows = database.rows("SELECT digest, first, last, vector::text FROM search_passage WHERE page_id = %s", [page_id])
    return {one: (first, last, np.array(msgspec.json.decode(text), np.float32)) for one, first, last, text in rows}


def replace(page_id: int, passages: Sequence[tuple[int, int, int, Vector]]) -> None:
    """Each is its first and last word, its digest and its vector. A page that is gone gets none."""
    firsts, lasts, digests, vectors = list(map(list, zip(*passages, strict=True))) or [[]] * 4
    with transaction.atomic():
        source = database.rows("SELECT source_id FROM search_page WHERE id = %s FOR KEY SHARE", [page_id])
        database.rows("DELETE FROM search_passage WHERE page_id = %s", [page_id])
        if source:
            database.rows(
                """INSERT INTO search_passage (page_id, source_id, first, last, digest, vector)
                   SELECT %s, %s, * FROM unnest(%s::int[], %s::int[], %s::bigint[], %s::text[]::halfvec[])""",
                [page_id, source[0][0], firsts, lasts, digests, list(map(written, vectors))],
            )


def nearest(vector: Vector, rules: list[int], sources: list[int] | None, most: int) -> list[Stored]:
    """Through the index, which is searched on until enough passages have passed."""
    within = "true" if sources is None else "source_id = ANY(%(sources)s::bigint[])"
    with transaction.atomic():
        database.rows(
            """SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('enable_sort', 'off', true),
                      set_config('hnsw.ef_search', %s, true), set_config('hnsw.scan_mem_multiplier', '8', true)""",
            [str(_CANDIDATES)],
        )
        rows = database.rows(
            f"""SELECT {_COLUMNS} FROM search_passage
                WHERE {within} AND (SELECT rule_id FROM search_page WHERE id = page_id) = ANY(%(rules)s::bigint[])
                ORDER BY vector <#> %(vector)s::halfvec LIMIT {most:d}""",
            {"vector": written(vector), "rules": rules, "sources": sources},
        )
    return list(map(Stored._make, rows))


def on_pages(vector: Vector, page_ids: Collection[int], most: int | None = None) -> list[Stored]:
    """Every passage is compared. The nearest come first."""
    rows = database.rows(
        f"""SELECT {_COLUMNS} FROM search_passage WHERE page_id = ANY(%(pages)s::bigint[])
            ORDER BY 5 DESC, 1, 2 LIMIT %(most)s""",
        {"vector": written(vector), "pages": list(page_ids), "most": most},
    )
    return list(map(Stored._make, rows))
