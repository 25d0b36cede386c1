"""Asks for sources' names to be settled and linked. That work is the whole source's, and bears its id for a page's."""

from django.db.models import QuerySet

from search import database
from search.models import Source, Work


def relink(source_id: int) -> None:
    _ask(Source.objects.filter(id=source_id))


def relink_everything() -> None:
    _ask(Source.objects.all())


def _ask(sources: QuerySet[Source]) -> None:
    select, parameters = sources.order_by("id").values_list("id").query.sql_with_params()
    database.rows(
        f"""INSERT INTO search_work AS w (page_id, source_id, version, stage)
            SELECT id, id, 1, {int(Work.Stage.LINK)} FROM ({select}) AS sources (id)
            ON CONFLICT (page_id, stage) DO UPDATE
            SET version = w.version + 1, attempts = 0, error = '', due = now()""",
        parameters,
    )
