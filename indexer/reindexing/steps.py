"""The steps of a rebuild. Each does a little, can be done twice, and notes how far it has come.

Meanwhile all changes go to the live index as ever, and each page that is written there is noted as `Rewritten`. At the
switch, every page is therefore as new in the new index as in the old, or still has its work, which withholds it if
it must.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import NoReturn

from django.db import OperationalError, transaction
from opensearchpy import RequestError
from psycopg.errors import DeadlockDetected, LockNotAvailable

from indexer.loading.pool import CORES, Pool
from indexer.reindexing import copying, helper
from indexer.reindexing.copying import BATCH
from indexer.work import queue
from search import database, expunging, index, indexes
from search.models import FreshSpelling, Page, Rebuild, Rewritten, Work
from search.spellings import learning, renewing

Step = Rebuild.Step
_FEW_PAGES = 10 * BATCH  # They are done before a pool has started.
_FAILURES_BORNE = 10  # And one page in a hundred.
_FOLLOWING = """
    SELECT source_id, id FROM search_page WHERE source_id >= %(source)s AND (source_id, id) > (%(source)s, %(page)s)
    ORDER BY source_id, id LIMIT %(most)s
"""


class Refused(Exception):
    """The new index would be worse than the live one."""


def name_of(rebuild: Rebuild) -> str:
    return f"{index.alias()}-{rebuild.id:x}"


def begin() -> Rebuild:
    forget()
    rebuild = Rebuild(edition=indexes.edition(), total=Page.objects.count())
    try:
        indexes.create(name_of(rebuild))
    except RequestError as error:
        if not index.exists():
            raise
        _refuse(f"OpenSearch would not make it: {error}")
    with learning.new_epoch():  # So that writers tell the fresh vocabulary even of forms that they have seen.
        rebuild.save()
    return rebuild


def _refuse(cause: str) -> NoReturn:
    """It is noted first, as each command would otherwise begin again."""
    indexes.note(index.alias(), refused={"edition": indexes.edition(), "cause": cause[:1000]})
    forget()
    raise Refused(f"The new index is refused, and the old one stays. {cause}")


def forget() -> None:
    """Leaves the live index, and nothing else."""
    indexes.delete(name for name, aliases in indexes.every().items() if index.alias() not in aliases)
    with learning.new_epoch():
        Rebuild.objects.all().delete()
    # No one writes to them now. TRUNCATE would wait for a backup, with every writer waiting behind it.
    if Rewritten.objects.all().delete()[0] + FreshSpelling.objects.all().delete()[0]:
        database.rows("VACUUM search_rewritten, search_freshspelling")


def go_on(rebuild: Rebuild, *, is_alone: bool) -> Iterator[None]:
    """Yields wherever it can be left off. `is_alone`: in this process only."""
    if rebuild.step == Step.PAGES:
        yield from _copy_pages(rebuild, is_alone or rebuild.total - rebuild.done <= _FEW_PAGES)
        failed = Rewritten.objects.filter(has_failed=True).values_list("page_id", flat=True)
        if (count := failed.count()) > _FAILURES_BORNE + rebuild.done // 100 and index.exists():
            causes = copying.copy(list(failed[:1]), indexes.entrance(name_of(rebuild)))
            example = "".join(f", such as {page_id:016x}: {cause}" for page_id, cause in causes.items())
            _refuse(f"{count:,} pages could not be indexed{example}")
        _move(rebuild, Step.SPELLINGS, FreshSpelling.objects.count())
    while rebuild.step == Step.SPELLINGS:
        last, count = renewing.renew(rebuild.last_form)
        rebuild.last_form, rebuild.done = last or "", rebuild.done + count
        rebuild.save() if last else _move(rebuild, Step.SWITCH)
        yield
    if rebuild.step == Step.SWITCH:
        while indexes.live() != name_of(rebuild):
            if _catch_up(indexes.entrance(name_of(rebuild))) < BATCH:
                _try_to_switch(name_of(rebuild))
            yield
        _move(rebuild, Step.TIDY)
    yield
    _tidy()


def _move(rebuild: Rebuild, step: Rebuild.Step, total: int = 0) -> None:
    rebuild.step, rebuild.done, rebuild.total = step, 0, total
    rebuild.save()


def _copy_pages(rebuild: Rebuild, is_alone: bool) -> Iterator[None]:
    """Source by source, as they lie on the disk; and by id, as a page's number can change."""
    into, most = indexes.entrance(name_of(rebuild)), 25 * CORES * BATCH
    with closing(Pool()) as pool:
        while pages := database.rows(
            _FOLLOWING, {"source": rebuild.last_source, "page": rebuild.last_page, "most": most}
        ):
            batches = [pages[start : start + BATCH] for start in range(0, len(pages), BATCH)]
            jobs = [([page_id for _, page_id in batch], into, rebuild.id) for batch in batches]
            for batch, _ in zip(batches, (map if is_alone else pool.map)(helper.copy, jobs), strict=True):
                rebuild.last_source, rebuild.last_page = batch[-1]
                rebuild.done += len(batch)
                rebuild.total = max(rebuild.total, rebuild.done)
                rebuild.save()
                yield


def _catch_up(into: str) -> int:
    noted = dict(Rewritten.objects.filter(has_failed=False).order_by("id").values_list("id", "page_id")[:BATCH])
    if noted:
        copying.copy(set(noted.values()), into)
        Rewritten.objects.filter(id__in=noted).delete()
    return len(noted)


def _try_to_switch(name: str) -> None:
    """Changes wait for this moment, and readers do not. It gives way to a long transaction."""
    into = indexes.entrance(name)
    index.refresh(name)  # So that little is left for the refresh that others wait for.
    try:
        with transaction.atomic():
            database.rows("SET LOCAL lock_timeout = '3s'")
            database.rows("LOCK TABLE search_work IN EXCLUSIVE MODE")  # No work is asked for, taken or finished.
            # Whoever holds work may have written it to the old index, and will take it for done.
            held = Work.objects.filter(stage=Work.Stage.INDEX, holder__isnull=False)
            page_ids = list(held.values_list("page_id", flat=True))
            for start in range(0, len(page_ids), BATCH):
                copying.copy(page_ids[start : start + BATCH], into)
            while _catch_up(into):
                pass
            index.refresh(name)
            indexes.switch_to(name)
    except OperationalError as error:
        if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
            raise


def _tidy() -> None:
    # A switch may have taken effect only after its process had died, and so after some last writes to the old index.
    for _ in range(0, Rewritten.objects.filter(has_failed=False).count(), BATCH):
        _catch_up(index.alias())
    failed = Rewritten.objects.filter(has_failed=True).values("page_id")
    queue.ask(Page.objects.filter(id__in=failed), Work.Stage.INDEX)
    Work.objects.filter(stage=Work.Stage.INDEX, attempts__gt=1).update(attempts=0)  # The old index may be to blame.
    renewing.settle_doubts()
    expunging.merge_away()  # Pages that were masked or removed after they were copied. A worker sees to the latest.
    forget()
