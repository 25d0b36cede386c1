"""Numbers the changes to sources, closed ones too, so that a watch need search only those that have changed."""

from django.db import transaction
from django.db.models import Max

from portal.notebook.models import Sighting
from search import database, index
from search.models import Work

_MOST_NAMED = 10_000  # Past this, it is as quick to search them all.
# A change is dated before the index has it. So the stamp also counts what the index is still owed, and the source is
# sighted again when that is done.
_CHANGED = """
    SELECT id, now.stamp FROM (
        SELECT s.id, concat(extract(epoch FROM s.changed), ' ', owed.pages) AS stamp FROM search_source s LEFT JOIN (
            SELECT source_id, count(*) AS pages FROM search_work WHERE stage = %s GROUP BY source_id
        ) AS owed ON owed.source_id = s.id
    ) AS now LEFT JOIN notebook_sighting seen ON seen.source_id = now.id
    WHERE now.stamp IS DISTINCT FROM seen.stamp
"""
# The newest round stays, or its number would be used twice.
_FORGET_REMOVED = """
    DELETE FROM notebook_sighting WHERE round < %s AND NOT EXISTS (SELECT FROM search_source WHERE id = source_id)
"""


def last_round() -> int:
    return Sighting.objects.aggregate(last=Max("round"))["last"] or 0


def look() -> int:
    """Returns the last round. All that it and earlier ones have seen is searchable. One may look at a time."""
    if changed := database.rows(_CHANGED, [int(Work.Stage.INDEX)]):
        index.refresh()
        round = last_round() + 1
        sightings = [Sighting(source_id, stamp, round) for source_id, stamp in changed]
        with transaction.atomic():
            Sighting.objects.bulk_create(
                sightings, 5000, update_conflicts=True, update_fields=["stamp", "round"], unique_fields=["source_id"]
            )
            database.rows(_FORGET_REMOVED, [round])
    return last_round()


def changed_since(round: int) -> list[int] | None:
    """The sources' ids; None if they are too many to name."""
    ids = list(Sighting.objects.filter(round__gt=round).values_list("source_id", flat=True)[: _MOST_NAMED + 1])
    return ids if len(ids) <= _MOST_NAMED else None
