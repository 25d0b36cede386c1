"""Asks for a source's register to be brought up to date. That work bears the source's id for a page's."""

from search import database
from search.models import Work


def refresh(source_id: int) -> None:
    """Call it in the transaction that makes the change. A source with no register gets no work."""
    database.rows(
        f"""INSERT INTO search_work AS w (page_id, source_id, version, stage)
            SELECT source_id, source_id, 1, {int(Work.Stage.REGISTER)} FROM search_tablelayout WHERE source_id = %s
            ON CONFLICT (page_id, stage) DO UPDATE
            SET version = w.version + 1, attempts = 0, error = '', due = now()""",
        [source_id],
    )


def is_waiting(source_id: int) -> bool:
    return Work.objects.filter(page_id=source_id, stage=Work.Stage.REGISTER).exists()
