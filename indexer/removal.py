"""Takes pages and sources out of the record. Their index work then clears the index and the pyramids."""

from django.db import transaction
from django.db.models import F

from indexer.correcting import reloading
from indexer.describing.applying import forget_empty_collections
from indexer.finding import archives
from indexer.models import Receipt, Upload
from indexer.work import draining, queue
from search import changes, database, expunging
from search.models import Page, Source, Work
from search.spellings import learning

_OF_A_PAGE = [relation.related_model._meta.db_table for relation in Page._meta.related_objects]


@transaction.atomic
def remove_pages(source: Source, page_ids: list[int]) -> int:
    if not page_ids:
        return 0
    pages = source.pages.filter(id__in=page_ids)
    pages.update(version=F("version") + 1)
    queue.ask(pages, Work.Stage.INDEX, withholds=True)
    reloading.put_away(page_ids)
    # In SQL, as the ORM would first read every page into memory.
    database.rows(
        "DELETE FROM search_work WHERE page_id = ANY(%s::bigint[]) AND stage <> %s",
        [page_ids, int(Work.Stage.INDEX)],
    )
    for table, column in (*((table, "page_id") for table in _OF_A_PAGE), ("search_page", "id")):
        database.rows(f"DELETE FROM {table} WHERE {column} = ANY(%s::bigint[])", [page_ids])
    source.page_count = source.pages.count()
    source.save(update_fields=["page_count"])
    return len(page_ids)


def remove(source: Source) -> None:
    with database.locked(database.Lock.SOURCE, source.id), transaction.atomic():
        Receipt.objects.filter(sources=source).delete()
        Upload.objects.filter(sources=source).update(report="The report is gone, as a source in it has been removed.")
        remove_pages(source, list(source.pages.values_list("id", flat=True)))
        Source.objects.filter(id=source.id).delete()
        forget_empty_collections()
        changes.record(source, is_removed=True)


def sweep_up() -> bool:
    """Clears what removed pages left in the index, the vocabulary, unpacked archives and the tables' free space.

    False if the index's files may still hold some of it.
    """
    draining.until_searchable()
    learning.forget_removed_sources()
    archives.tidy()
    database.rows(f"VACUUM {', '.join(_OF_A_PAGE)}, search_page, search_source, search_spelling")
    return expunging.expunge()
