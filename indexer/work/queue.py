"""The work table. PostgreSQL knows what is outstanding, so a crash or a lost broker loses nothing.

Work is held by a database session. When a process dies, its session ends and the work is free at once.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.core.exceptions import EmptyResultSet
from django.db.models import BooleanField, F, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Now

from search import database
from search.models import Installation, Page, Work

MOST_ATTEMPTS = 5
STOPPED = "it crashed or hung the process that worked on it"
_ATTEMPTS_IN_COMPANY = 2  # After these a page is tried alone, so that one which crashes takes no others with it.
# They load models, or read a whole source.
_LONG_STAGES = (
    *(Work.Stage.REGISTER, Work.Stage.LINK, Work.Stage.ANALYSE, Work.Stage.EMBED),
    *(Work.Stage.READ, Work.Stage.SORT, Work.Stage.TRAIN),
)
_TIMES_LONGER = 6

_IS_ABANDONED = """(holder IS NULL OR NOT EXISTS (
    SELECT FROM pg_stat_activity WHERE pid = holder AND coalesce(backend_start <= held_since, true)))"""


def _after(*stages: Work.Stage, of: str = "source_id") -> str:
    return f"""NOT EXISTS (SELECT FROM search_work WHERE {of} = w.{of}
        AND stage IN ({", ".join(str(int(stage)) for stage in stages)}) AND attempts < {MOST_ATTEMPTS})"""


# A source's language is known when its load ends, and its names are settled when all its pages have been read.
_IS_READY = {
    Work.Stage.ANALYSE: f"""mod(source_id, {2**31}) <> ALL(array(
        SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND classid = {int(database.Lock.SOURCE)}
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())))""",
    Work.Stage.LINK: _after(Work.Stage.READ, Work.Stage.ANALYSE),
    Work.Stage.LOOK: _after(Work.Stage.READ, of="page_id"),
    Work.Stage.SORT: _after(Work.Stage.LOOK),
}
# Work that was held when PostgreSQL last stopped has not had its try.
_WAS_CUT_OFF = "(holder IS NOT NULL AND held_since < pg_postmaster_start_time())"
_OURS = "stage = %(stage)s AND page_id = ANY(%(ids)s::bigint[]) AND holder = pg_backend_pid()"


def seconds_for(stage: Work.Stage) -> int:
    """A batch that takes longer counts as hung."""
    return settings.PAGE_SECONDS * (_TIMES_LONGER if stage in _LONG_STAGES else 1)


def _is_free(stage: Work.Stage) -> str:
    """A process that hangs ends itself, but one that is frozen, or cut off with its machine, keeps its session."""
    return f"({_IS_ABANDONED} OR held_since < now() - interval '{2 * seconds_for(stage)} seconds')"


def ask(pages: QuerySet[Page], stage: Work.Stage, *, withholds: bool = False) -> None:
    """Call it in the transaction that makes the change, after raising the pages' versions."""
    select, parameters = pages.values_list("id", "source_id", "version").query.sql_with_params()
    database.rows(
        f"""INSERT INTO search_work AS w (page_id, source_id, version, stage, withholds)
            SELECT *, {int(stage)}, {withholds} FROM ({select}) AS pages
            ON CONFLICT (page_id, stage) DO UPDATE SET version = excluded.version,
                withholds = w.withholds OR excluded.withholds, attempts = 0, error = '', due = now()""",
        parameters,
    )
    if withholds:
        Installation.objects.update(withholdings=F("withholdings") + 1)


def ask_for_whole(wholes: QuerySet[Any], stage: Work.Stage, *, source: str = "id") -> None:
    """Work on a source or a classifier, which bears its id for a page's. `source` is SQL for the source's id."""
    try:
        select, parameters = wholes.order_by("pk").values_list("pk").query.sql_with_params()
    except EmptyResultSet:
        return
    database.rows(
        f"""INSERT INTO search_work AS w (page_id, source_id, version, stage)
            SELECT id, {source}, 1, {int(stage)} FROM ({select}) AS wholes (id)
            ON CONFLICT (page_id, stage) DO UPDATE
            SET version = w.version + 1, attempts = 0, error = '', due = now()""",
        parameters,
    )


def ask_again(pages: QuerySet[Page], stage: Work.Stage) -> None:
    """For a change that the pages' versions do not show. Work that is under way is then done once more."""
    ask_for_whole(pages, stage, source="(SELECT source_id FROM search_page p WHERE p.id = wholes.id)")


def ask_for_new_pages(source_id: int, work: Sequence[tuple[int, Work.Stage]], *, holding: Work.Stage) -> None:
    database.rows(
        """INSERT INTO search_work (page_id, stage, source_id, version, holder, held_since)
           SELECT *, %s, 1, CASE WHEN stage = %s THEN pg_backend_pid() END, now()
           FROM unnest(%s::bigint[], %s::smallint[]) AS new (page_id, stage)""",
        [source_id, int(holding), [page_id for page_id, _ in work], [int(stage) for _, stage in work]],
    )


def claim(stage: Work.Stage, most: int, *, of_page: int | None = None) -> dict[int, int]:
    """Takes hold of some work that is due. Returns the version asked for, by page."""
    return dict(
        database.rows(
            f"""WITH due AS MATERIALIZED (
                    SELECT id, attempts FROM search_work w
                    WHERE stage = %s AND attempts < {MOST_ATTEMPTS} AND due <= now() AND {_is_free(stage)}
                        AND {_IS_READY.get(stage, "true")} AND {"true" if of_page is None else f"page_id = {of_page:d}"}
                    ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED)
                UPDATE search_work SET holder = pg_backend_pid(), held_since = now(),
                    attempts = CASE WHEN {_WAS_CUT_OFF} THEN greatest(attempts, 1) ELSE attempts + 1 END,
                    error = CASE WHEN holder IS NULL OR {_WAS_CUT_OFF} THEN error ELSE %s END
                WHERE id = ANY(coalesce((SELECT array_agg(id) FROM due WHERE attempts < {_ATTEMPTS_IN_COMPANY}),
                                        ARRAY[(SELECT min(id) FROM due)]))
                RETURNING page_id, version""",
            [int(stage), most, STOPPED],
        )
    )


def finish(stage: Work.Stage, versions: Mapping[int, int]) -> None:
    """Work that was asked for again meanwhile stays, and is set free."""
    done = database.rows(
        """DELETE FROM search_work w USING unnest(%s::bigint[], %s::int[]) AS done (page_id, version)
           WHERE w.page_id = done.page_id AND w.version = done.version AND stage = %s RETURNING w.page_id""",
        [list(versions), list(versions.values()), int(stage)],
    )
    release(stage, list(versions.keys() - {page_id for (page_id,) in done}))


def has_stopped_a_process(stage: Work.Stage, page_id: int) -> bool:
    return Work.objects.filter(stage=stage, page_id=page_id, error=STOPPED).exists()


def release(stage: Work.Stage, page_ids: list[int], outage: str = "") -> None:
    """Gives work back untried, as when a service is away: that is no fault of the page's."""
    if page_ids:
        database.rows(
            f"""UPDATE search_work SET holder = NULL, attempts = greatest(attempts - 1, 0), error = %(outage)s
                WHERE {_OURS}""",
            {"stage": int(stage), "ids": page_ids, "outage": outage[:1000]},
        )


def release_lost(stage: Work.Stage, page_ids: list[int], session: int, outage: str, within_seconds: int) -> None:
    """Likewise for a session that is gone. Another may have taken the work since, and taken the loss for a crash."""
    database.rows(
        """UPDATE search_work SET holder = nullif(holder, %(session)s), attempts = greatest(attempts - 1, 0),
               error = %(outage)s, due = now() + random() * %(seconds)s * interval '1 second'
           WHERE stage = %(stage)s AND page_id = ANY(%(ids)s::bigint[])""",
        {"stage": int(stage), "ids": page_ids, "session": session, "outage": outage[:1000], "seconds": within_seconds},
    )


def fail(stage: Work.Stage, page_id: int, error: str, *, is_final: bool) -> None:
    database.rows(
        f"""UPDATE search_work SET holder = NULL, error = %(error)s, due = now() + attempts * interval '1 second',
                attempts = CASE WHEN %(is_final)s AND attempts > 0 THEN {MOST_ATTEMPTS} ELSE attempts END
            WHERE {_OURS}""",
        {"stage": int(stage), "ids": [page_id], "error": error[:1000], "is_final": is_final},
    )


def outstanding(*stages: Work.Stage) -> QuerySet[Work]:
    return Work.objects.filter(~_is_given_up(), Q(stage__in=stages) if stages else Q())


def set_aside() -> QuerySet[Work]:
    return Work.objects.filter(_is_given_up())


def _is_given_up() -> Q:
    """A last attempt that is under way may yet succeed."""
    return Q(attempts__gte=MOST_ATTEMPTS) & Q(RawSQL(_is_free(_LONG_STAGES[0]), [], BooleanField()))


def cause_of(work: Work) -> str:
    """Of work that is set aside."""
    return work.error if work.holder is None else STOPPED


def try_again(*, even_fatal: bool = False) -> None:
    """Work that stops its process costs minutes, so it is not tried again at every load."""
    is_fatal = Q(holder__isnull=False) | Q(error=STOPPED)
    Work.objects.filter(~is_fatal, attempts__gt=1).update(attempts=0, due=Now())
    if even_fatal:
        set_aside().filter(is_fatal).update(attempts=_ATTEMPTS_IN_COMPANY, due=Now())
