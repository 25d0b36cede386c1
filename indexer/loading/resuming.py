"""Lets a load that follows an interrupted one end as that would have. Each batch is committed by itself, so the
stored pages no longer tell which are new, or what the others were called."""

from typing import NamedTuple

from indexer.loading.preparing import Known
from indexer.models import UnfinishedLoad
from search.models import Source


class Former(NamedTuple):
    id: int
    stem: str
    text_digest: int
    scan_digest: int | None


def begin(source: Source, known: list[Known]) -> dict[int, Former]:
    """The pages as the last load that ended left them."""
    now = [Former(page.id, page.stem, page.text_digest, page.scan.digest if page.scan else None) for page in known]
    load, _ = UnfinishedLoad.objects.get_or_create(source=source, defaults={"pages": now})
    return {page[0]: Former(*page) for page in load.pages}


def end(source: Source) -> None:
    """In the transaction of the load's last step."""
    UnfinishedLoad.objects.filter(source=source).delete()
