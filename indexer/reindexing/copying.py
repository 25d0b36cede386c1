"""Brings pages from the record into the index that is being built."""

import logging
from collections.abc import Collection

from django.db import DatabaseError, InterfaceError

from indexer.work import documents
from search import index
from search.models import Rewritten
from search.spellings import learning

logger = logging.getLogger(__name__)
BATCH = 200
_BATCH_BYTES = 5_000_000
_LAST_VERSION = 2**31  # A removed page's id is never used again.


def copy(page_ids: Collection[int], into: str, learns_for: int | None = None) -> dict[int, str]:
    """A page that fails is left out, lest an older version of it stay, and is noted for the workers. Returns why."""
    gone, versions, failed = set(page_ids), {}, dict[int, str]()
    writes: list[index.Write] = []

    def send() -> None:
        failed.update(index.write(writes, into))
        if learns_for is not None:
            learning.learn_afresh(writes, learns_for)
        writes.clear()

    size = 0
    for text in documents.texts_of(page_ids):
        gone.remove(text.page_id)
        versions[text.page_id] = text.page.version
        try:
            writes.append(documents.write_of(text))
        except DatabaseError, InterfaceError:
            raise
        except Exception as error:
            logger.exception("Indexing failed for page %016x", text.page_id)
            failed[text.page_id] = f"{type(error).__name__}: {error}"
            continue
        if (size := size + len(writes[-1].request)) > _BATCH_BYTES:
            send()
            size = 0
    send()
    left_out = [index.delete(page_id, versions.get(page_id, _LAST_VERSION)) for page_id in gone | failed.keys()]
    if errors := index.write(left_out, into):
        raise index.IndexingError(errors.popitem()[1])
    Rewritten.objects.bulk_create([Rewritten(page_id=page_id, has_failed=True) for page_id in failed])
    return failed
