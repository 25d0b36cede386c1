"""Reads the rows of the pages that a search found, through the gate, and no more of each than its hits need."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from search import database, hits, packing, postings
from search.excerpts import Hit, excerpt
from search.gate import GATE_STATE, Reader
from search.hits import Match
from search.models import SERVES_ITS_SCAN
from search.packing import Outline, Range
from search.searching import Search
from search.transcript import Transcript

_MOST_BUCKETS = 8  # More are read faster as one.

# Each OFFSET 0 keeps the planner from rearranging what is best done as one look-up after another.
_PAGES = f"""
    SELECT stamp, found.* FROM ({GATE_STATE} OFFSET 0) AS gate LEFT JOIN LATERAL (
        SELECT CASE WHEN t.outline IS NULL OR $3 = '{{}}'::int[] THEN t.tokens ELSE (
                   SELECT string_agg(substr(t.tokens, t.buckets[n + 1] + 1, t.buckets[n + 2] - t.buckets[n + 1]), '')
                   FROM unnest($3) AS n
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


class Shown(NamedTuple):
    """A match, with at least the lines around it."""

    transcript: Transcript
    match: Match
    hit: Hit


class Result(NamedTuple):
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


_UNREAD: Any = None


class _Wanted(NamedTuple):
    result: Result
    version: int
    outline: Outline
    cut: Range
    matches: list[tuple[int, Match]]
    """Each with its place among the result's."""


def read(reader: Reader, search: Search, page_ids: list[int], hit_limit: int) -> tuple[str, list[Result]]:
    """The gate's stamp now, and the results in the order given."""
    buckets = postings.buckets(form for word, forms in search.forms.items() for form in word.tokens(forms))
    parameters = map(database.array, (reader.audiences, page_ids, buckets if len(buckets) <= _MOST_BUCKETS else ()))
    rows = database.hot_rows(_PAGES, *parameters)
    results: list[Result] = []
    wanted: list[_Wanted] = []
    for _, tokens, packed, version, page_id, slug, title, number, original, period, is_local, remote in rows:
        count, matches = hits.find(search, tokens or b"", hit_limit)
        if not count:  # The page has changed, and the index has yet to hear of it.
            continue
        result = Result(
            int.from_bytes(page_id),
            slug.decode(),
            title.decode(),
            int.from_bytes(number),
            original and int.from_bytes(original),
            period.decode(),
            is_local == b"\1",
            remote and msgspec.json.decode(remote),
            count,
            [_UNREAD] * len(matches),
        )
        results.append(result)
        if version:
            wanted += _passages(result, int.from_bytes(version), packing.unpack_outline(packed), matches)
        else:
            _show(result, packing.unpack(packed), enumerate(matches))
    if wanted and not _show_passages(wanted):
        return read(reader, search, page_ids, hit_limit)
    return rows[0][0].decode(), results


def _passages(result: Result, version: int, outline: Outline, matches: list[Match]) -> list[_Wanted]:
    """Hits that lie close share one piece."""
    pieces: list[_Wanted] = []
    for place, match in sorted(enumerate(matches), key=itemgetter(1)):
        cut, near = outline.around(match.first_word, match.last_word), []
        if pieces and cut.first <= pieces[-1].cut.end:
            near = pieces.pop().matches
            cut = outline.around(near[0][1].first_word, match.last_word)
        pieces.append(_Wanted(result, version, outline, cut, [*near, (place, match)]))
    return pieces


def _show_passages(wanted: list[_Wanted]) -> bool:
    """False if a page has changed since its tokens were read."""
    columns = zip(*((one.result.page_id, one.version, one.cut.offset, one.cut.length) for one in wanted), strict=True)
    for one, (packed,) in zip(wanted, database.hot_rows(_PASSAGES, *map(database.array, columns)), strict=True):
        if packed is None:
            return False
        _show(one.result, one.outline.unpack(one.cut, packed), one.matches)
    return True


def _show(result: Result, transcript: Transcript, matches: Iterable[tuple[int, Match]]) -> None:
    for place, match in matches:
        result.shown[place] = Shown(transcript, match, excerpt(transcript, match))
