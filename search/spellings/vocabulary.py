"""Looks up the forms that the archive's pages have. They are candidates only, and are never shown as they come."""

import re
import time
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.db import OperationalError, transaction
from django.utils.translation import gettext as _
from psycopg.errors import QueryCanceled

from search import database, queueing
from search.gate import PASSED_RULES, Reader
from search.query import QueryError
from search.spellings import wanting
from search.spellings.choosing import MOST_WEIGHED, Candidate
from search.spellings.wanting import Wanted

LARGE = 1_000_000  # forms
_SHORTEST_HALF = {0: 0, 300_000: 3, LARGE: 4, 20 * LARGE: 5}  # From so many forms on, shorter ones begin too many keys.
_MOST_CANDIDATES = 1500
_SCAN_SECONDS = 3
_LAG_SECONDS = 300
_TELLING_HEAD = 3  # letters; with fewer, so many forms begin alike that the look-up needs a time limit

# Words of closed pages must not use up a reader's limits: that would tell that they are there. $1 is the audiences.
_IS_OPEN = f"(pages > 0 OR rules && array({PASSED_RULES}))"
_HALF = f"""
    SELECT form, key, pages FROM search_spelling
    WHERE length(key) = size AND {{0}} >= {{1}} AND {{0}} < {{1}} || chr(1114111)
        AND levenshtein_less_equal(key, probe, edits) <= edits AND {_IS_OPEN} OFFSET 0
"""
_WITH_KEY = f"""
    SELECT form, key, pages FROM search_spelling
    WHERE length(key) = length(wanted) AND key = wanted AND {_IS_OPEN} OFFSET 0
"""
_CANDIDATES = f"""
    WITH same AS (
        SELECT own.* FROM string_to_table($2, ' ') AS wanted, LATERAL ({_WITH_KEY}) AS own
        ORDER BY pages DESC LIMIT {MOST_WEIGHED}
    ), near AS (
        SELECT own.* FROM
            unnest(string_to_array($3, ' '), string_to_array($4, ' '), string_to_array($5, ' '), $6::int[])
                AS probes (probe, head, tail, edits),
            generate_series(length(probe) - edits, length(probe) + edits) AS size,
            LATERAL (({_HALF.format("key", "head")}) UNION ALL ({_HALF.format("reverse(key)", "tail")})) AS own
        UNION ALL
        SELECT own.* FROM string_to_table($8, ' ') AS wanted, LATERAL ({_WITH_KEY}) AS own
        ORDER BY pages DESC LIMIT {_MOST_CANDIDATES}
    )
    SELECT (SELECT string_agg(array_to_string(forms, ' '), ' ') FROM search_equivalence WHERE keys @> ARRAY[$7]),
           string_agg(form || ' ' || key || ' ' || pages, ' ')
    FROM (TABLE same UNION ALL SELECT * FROM near WHERE (SELECT count(*) FROM same) < {MOST_WEIGHED}) AS found
""".encode()
_BEGINNING = f"""
    SELECT string_agg(form, ' ') FROM (
        SELECT DISTINCT found.*
        FROM unnest(string_to_array($2, ' '), string_to_array($3, ' ')) AS wanted (head, pattern),
            LATERAL (
                SELECT pages, form FROM search_spelling
                WHERE form >= head AND form < head || chr(1114111) AND form LIKE pattern AND {_IS_OPEN} OFFSET 0
            ) AS found
        ORDER BY pages DESC, form LIMIT $4
    ) AS commonest
""".encode()
# At each place in the word, it skips through the index from one letter that can stand there to the next.
_ONE_EDIT = f"""
    WITH RECURSIVE letters (head, tail, letter) AS (
        SELECT left($2, n), substr($2, n + 1), '' COLLATE "C" FROM generate_series(0, length($2)) AS n
        UNION ALL
        SELECT head, tail, substr(form, length(head) + 1, 1) FROM letters, LATERAL (
            SELECT form FROM search_spelling
            WHERE form > head || letter || repeat(chr(1114111), length(letter)) AND form < head || chr(1114111)
            ORDER BY form LIMIT 1
        ) AS next
    )
    SELECT string_agg(form, ' ') FROM (
        SELECT form FROM search_spelling WHERE {_IS_OPEN} AND form = ANY(array(
            SELECT unnest(ARRAY[
                head || letter || tail,
                head || letter || substr(tail, 2),
                CASE letter WHEN '' THEN head || reverse(left(tail, 2)) || substr(tail, 3) END
            ]) FROM letters))
        ORDER BY pages DESC, form LIMIT $3
    ) AS commonest
""".encode()


def version() -> tuple[bytes, int]:
    """Differs whenever a look-up might give another answer. In a large vocabulary, where look-ups are dear, forms that
    come in the midst of a load or with a correction count only after some minutes."""
    [(latest, epoch)] = database.hot_rows(b"SELECT vocabulary_version, vocabulary_epoch FROM search_installation")
    return (epoch, int(time.monotonic() // _LAG_SECONDS)) if size() >= LARGE else (latest, 0)


def size() -> int:
    """About how many forms there were a minute ago."""
    return _size(time.monotonic() // 60)


@lru_cache(maxsize=1)
def _size(minute: float) -> int:
    sql = b"SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = 'search_spelling'::regclass"
    return int.from_bytes(database.hot_rows(sql)[0][0])


def pages(forms: Iterable[str]) -> dict[str, int]:
    """Roughly how many public pages have each. This is for planning work, and no reader is told."""
    sql = b"SELECT form, pages FROM search_spelling WHERE form = ANY(string_to_array($1, ' ')) AND is_common"
    return {form.decode(): int.from_bytes(count) for form, count in database.hot_rows(sql, " ".join(forms).encode())}


def candidates(want: Wanted, reader: Reader) -> tuple[list[Candidate], tuple[str, ...]]:
    """Also the forms that the archive has declared equal to the word."""
    shortest = max(letters for forms, letters in _SHORTEST_HALF.items() if size() >= forms)
    narrow, between = wanting.narrowed(want.probes, shortest)
    probes = [(probe.key, probe.start, probe.end[::-1]) for probe in narrow]
    columns = [" ".join(column).encode() for column in zip(*probes, strict=True)] or [b""] * 3
    edits = database.array(probe.edits for probe in narrow)
    own = database.array(reader.audiences), " ".join(want.keys).encode()
    last = want.word.plain.encode(), " ".join(between).encode()
    [[equivalents, found]] = database.hot_rows(_CANDIDATES, *own, *columns, edits, *last)
    cells = found.decode().split(" ") if found else []
    by_form = dict(
        zip(cells[::3], map(Candidate, cells[::3], cells[1::3], map(int, cells[2::3]), strict=True), strict=True)
    )
    return list(by_form.values()), tuple(equivalents.decode().split()) if equivalents else ()


def beginning_with(start: str, reader: Reader, most: int) -> list[str]:
    return _scan("starts_with(form, %s) AND form !~ '_'", [start], reader, most, is_heavy=False)


def like(patterns: Sequence[str], reader: Reader, most: int) -> list[str]:
    """The commonest forms that fit any of these, with * for any letters and ? for one."""
    written = [pattern.replace("_", r"\_").replace("*", "%").replace("?", "_") for pattern in patterns]
    heads = [re.split("[*?]", pattern)[0] for pattern in patterns]
    if min(map(len, heads)) >= _TELLING_HEAD:
        return _forms(_BEGINNING, reader, " ".join(heads), " ".join(written), most)
    is_heavy = any(sign in patterns[0][:2] for sign in "*?")  # The index on beginnings is then of little use.
    return _scan(" OR ".join(["form LIKE %s"] * len(written)), written, reader, most, is_heavy=is_heavy)


def within(form: str, edits: int, reader: Reader, most: int) -> list[str]:
    """Those within one or two edits, and perhaps a few more. Two letters that have changed places are one edit."""
    if edits == 1:
        return _forms(_ONE_EDIT, reader, form, most)
    pieces = 2 * edits + 1  # An edit spoils two of them at most.
    whole = [f"%{form[len(form) * n // pieces : len(form) * (n + 1) // pieces]}%" for n in range(pieces)]
    once = _swapped(form)
    twice = [other for one in once for other in _swapped(one)]
    # PostgreSQL counts each such change of places as two.
    condition = """form LIKE ANY(%s) AND abs(length(form) - %s) <= 2
        AND CASE greatest(levenshtein_less_equal(form, %s, 3), 2)
            WHEN 2 THEN true
            WHEN 3 THEN EXISTS (SELECT FROM unnest(%s::text[]) AS one WHERE levenshtein_less_equal(form, one, 1) <= 1)
            ELSE form = ANY(%s::text[]) END"""
    return _scan(condition, [whole, len(form), form, once, twice], reader, most, is_heavy=True)


def _swapped(form: str) -> list[str]:
    return [form[:at] + form[at + 1] + form[at] + form[at + 2 :] for at in range(len(form) - 1)]


def _forms(sql: bytes, reader: Reader, *parameters: str | int) -> list[str]:
    [[found]] = database.hot_rows(sql, database.array(reader.audiences), *(str(one).encode() for one in parameters))
    return found.decode().split(" ") if found else []


def _scan(condition: str, parameters: Sequence[object], reader: Reader, most: int, *, is_heavy: bool) -> list[str]:
    """The common forms are few, and where enough of them fit, the rest need not be read."""
    is_open, audiences = _IS_OPEN.replace("$1", "%s"), reader.rules().params
    sql = f"SELECT form FROM search_spelling WHERE ({condition}) AND {{}} ORDER BY pages DESC, form LIMIT %s"
    try:
        with queueing.turn(is_heavy=is_heavy), transaction.atomic():
            settings = (
                f"statement_timeout = {_SCAN_SECONDS}000",
                "enable_seqscan = on",
                "plan_cache_mode = force_custom_plan",
                "max_parallel_workers_per_gather = 0",
            )
            for setting in settings:
                database.rows(f"SET LOCAL {setting}")
            found = database.rows(sql.format("is_common"), [*parameters, most])
            if len(found) < most:
                found = database.rows(sql.format(is_open), [*parameters, *audiences, most])
            return [form for (form,) in found]
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise QueryError(
                _("Looking for words like that took too long. Give the first letters of the word.")
            ) from error
        raise
