"""Reads the rows of the pages that a search found, through the gate, and no more of each than its hits need."""

from operator import attrgetter
from typing import Any

import msgspec

from search import database, packing
from search.excerpts import Hit, excerpt
from search.gate import GATE_STATE, Reader
from search.hits import Finder, Match
from search.models import SERVES_ITS_SCAN
from search.packing import Outline, Range
from search.searching import Search
from search.transcript import Transcript

_MOST_BUCKETS = 128  # More are sent faster as one.
_MOST_READ_APART = 5  # More are cut faster from a copy of the whole.
_NUMBER, _whole = attrgetter("number"), int.from_bytes

# Each OFFSET 0 keeps the planner from rearranging what is best done as one look-up after another.
_PAGES = f"""
    SELECT stamp, found.* FROM ({GATE_STATE} OFFSET 0) AS gate LEFT JOIN LATERAL (
        SELECT CASE WHEN t.outline IS NULL OR $3 = '{{}}'::int[] THEN t.tokens ELSE (
                   SELECT string_agg(substr(tokens, t.buckets[n + 1] + 1, t.buckets[n + 2] - t.buckets[n + 1]), '')
                   FROM (
                       SELECT CASE WHEN cardinality($3) > {_MOST_READ_APART} THEN substr(t.tokens, 1) ELSE t.tokens END
                       OFFSET 0
                   ) AS own (tokens), (SELECT unnest($3)) AS chosen (n)
               ) END,
               coalesce(t.outline, t.packed), CASE WHEN t.outline IS NOT NULL THEN t.xmin END,
               p.id, s.slug, s.title, p.number, p.original_number,
               coalesce(nullif(p.period, ''), s.period), {SERVES_ITS_SCAN}, p.remote_scan::text
        FROM unnest($2::bigint[]) AS wanted,
            LATERAL (SELECT * FROM search_page WHERE id = wanted OFFSET 0) AS p,
            LATERAL (SELECT xmin, * FROM search_text WHERE page_id = wanted OFFSET 0) AS t,
            LATERAL (SELECT * FROM search_source WHERE id = p.source_id OFFSET 0) AS s
        WHERE p.rule_id = ANY(rules) OFFSET 0
    ) AS found ON true
""".encode()
# Only of the very version of the row that has passed the gate.
_PASSAGES = b"""
    SELECT (SELECT substr(packed, start + 1, length) FROM search_text WHERE page_id = page AND xmin = version)
    FROM unnest($1::bigint[], $2::xid[], $3::int[], $4::int[]) AS wanted (page, version, start, length)
"""


class Shown(msgspec.Struct, gc=False):
    """A match, with at least the lines around it."""

    transcript: Transcript
    match: Match
    hit: Hit


class Result(msgspec.Struct, gc=False):
    page_id: int
    slug: str
    title: str
    number: int
    original_number: int | None
    period: str
    has_local_scan: bool
    remote_scan: dict[str, Any] | None
    hit_count: int
    shown: list[Shown]
    passage: str = ""
    """Its address on the page, where the one hit is a whole passage."""


class _Piece(msgspec.Struct, gc=False):
    """Some passages of a long page that are yet to be read, and the hits in them."""

    result: Result
    version: int
    outline: Outline
    cut: Range
    matches: list[Match]


def read(reader: Reader, search: Search, page_ids: list[int], hit_limit: int) -> tuple[str, list[Result]]:
    """The gate's stamp now, and the results in the order given."""
    finder = Finder(search)
    buckets = finder.sought.buckets()
    parameters = map(database.array, (reader.audiences, page_ids, buckets if len(buckets) <= _MOST_BUCKETS else ()))
    rows = database.hot_rows(_PAGES, *parameters)
    results: list[Result] = []
    pieces: list[_Piece] = []
    orders: list[tuple[Result, list[Match]]] = []
    for _, tokens, packed, version, page_id, slug, title, number, original, period, is_local, remote in rows:
        count, matches = finder.find(tokens or b"", hit_limit)
        if not count:  # The page has changed, and the index has yet to hear of it.
            continue
        result = Result(
            _whole(page_id),
            slug.decode(),
            title.decode(),
            _whole(number),
            original and _whole(original),
            period.decode(),
            is_local == b"\1",
            remote and msgspec.json.decode(remote),
            count,
            [],
        )
        results.append(result)
        if not version:
            _show(result, packing.unpack(packed), matches)
            continue
        in_reading_order = sorted(matches, key=_NUMBER)
        pieces += _pieces(result, _whole(version), packing.unpack_outline(packed), in_reading_order)
        if in_reading_order != matches:
            orders.append((result, matches))
    if pieces and not _show_pieces(pieces):
        return read(reader, search, page_ids, hit_limit)
    for result, matches in orders:
        by_number = {one.match.number: one for one in result.shown}
        result.shown = [by_number[match.number] for match in matches]
    return rows[0][0].decode(), results


def _pieces(result: Result, version: int, outline: Outline, matches: list[Match]) -> list[_Piece]:
    """Hits that lie close share one."""
    pieces: list[_Piece] = []
    for match in matches:
        cut = outline.around(match.first_word, match.last_word)
        if pieces and cut.first <= (last := pieces[-1]).cut.end:
            last.matches.append(match)
            last.cut = outline.around(last.matches[0].first_word, match.last_word)
        else:
            pieces.append(_Piece(result, version, outline, cut, [match]))
    return pieces


def _show_pieces(pieces: list[_Piece]) -> bool:
    """False if a page has changed since its tokens were read."""
    columns = zip(*[(one.result.page_id, one.version, one.cut.offset, one.cut.length) for one in pieces], strict=True)
    for one, (packed,) in zip(pieces, database.hot_rows(_PASSAGES, *map(database.array, columns)), strict=True):
        if packed is None:
            return False
        _show(one.result, one.outline.unpack(one.cut, packed), one.matches)
    return True


def _show(result: Result, transcript: Transcript, matches: list[Match]) -> None:
    for match in matches:
        result.shown.append(Shown(transcript, match, excerpt(transcript, match)))
