"""The index of pages in OpenSearch. It is derived from PostgreSQL and holds no text to give back."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from search import bulk, geography, naming
from search.bulk import IndexingError as IndexingError
from search.engine import client, line
from search.models import AccessRule, Installation, Source
from search.transcript import Named

VERSION = 1
"""Raise it when `put` would give another document for the same page; the index is then built again."""
DESCRIBED = ("kind", "place", "language")
"""The fields of a source that can be counted and filtered on."""
COUNTED = (*DESCRIBED, "page_kind", "subject")
"""Those, and the same of a page."""
_NUMBER = re.compile(r"\d+")


class Write(NamedTuple):
    page_id: int
    request: bytes
    source_id: int = 0
    closed_by: int | None = None
    """The page's rule, unless it is public."""
    rows: Sequence[str] = ()
    is_new: bool = True
    """If not, most of its forms have been counted before."""


class Placed(NamedTuple):
    """What the index knows of a page beside its text and its source. Where it has no years, its source's count."""

    id: int
    version: int
    rule: AccessRule
    year_from: int | None
    year_to: int | None
    rank: float
    has_table: bool
    named: Sequence[Named] = ()
    kind: str = ""
    subjects: Sequence[str] = ()


@cache
def alias() -> str:
    return f"kildesok-{Installation.objects.get().id:x}"


def exists() -> bool:
    return bool(client().indices.exists_alias(name=alias()))


def put(page: Placed, source: Source, rows: list[str]) -> Write:
    year_from, year_to = (
        (source.year_from, source.year_to) if page.year_from is None else (page.year_from, page.year_to)
    )
    document = {
        "text": rows,
        "page": page.id,
        "source": source.id,
        "collections": source.lineage,
        "rule": page.rule.id,
        "year_from": year_from,
        "year_to": year_to,
        "decades": list(range(year_from // 10 * 10, year_to + 1, 10)) if year_from and year_to else [],
        "shelf": f"{_NUMBER.sub(lambda number: number[0].zfill(8), source.title[:100].lower())} {source.id}",
        "rank": page.rank,
        "has_table": page.has_table,
        **{name: getattr(source, name)[:200] or None for name in DESCRIBED},
    }
    if page.kind or page.subjects:
        document |= {"page_kind": page.kind or None, "subject": page.subjects}
    if page.named:
        document |= _of_names(page.named)
    closed_by = None if page.rule.is_public else page.rule.id
    is_new = page.version == 1
    return Write(page.id, _action("index", page.id, page.version) + line(document), source.id, closed_by, rows, is_new)


def _of_names(named: Sequence[Named]) -> dict[str, Any]:
    pins = {one.pin for one in named if one.pin}
    return {
        **{f"{type}s": list({one.name for one in named if one.type == type}) for type in naming.LINKED},
        "pins": list(map(geography.term, pins)),
        "points": [(pin.lon, pin.lat) for pin in pins],
    }


def delete(page_id: int, version: int) -> Write:
    return Write(page_id, _action("delete", page_id, version))


def write(writes: Sequence[Write], into: str = "") -> dict[int, str]:
    """Sends the writes through the alias, or `into` another, and returns the error of each page that was not taken."""
    return bulk.send({one.page_id: one.request for one in writes}, into or alias())


def refresh(name: str = "") -> None:
    """Makes all that is written searchable."""
    if client().indices.refresh(index=name or alias())["_shards"]["failed"]:
        raise IndexingError("A part of the index could not be refreshed.")


def _action(verb: str, page_id: int, version: int) -> bytes:
    return f'{{"{verb}":{{"_id":"{page_id}","version":{version},"version_type":"external_gte"}}}}\n'.encode()
