"""What staff do to a register, and what they are shown to do it by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from django.db import transaction
from django.db.models import F

from indexer.locking import lock_sources
from indexer.registers import building, grids, pages
from indexer.registers.fitting import Targets
from indexer.registers.pages import Reading, Sheet
from search.models import RegisterRow, Source, TableLayout, TablePage
from search.registers import asking
from search.registers.columns import Look, Role
from search.registers.entries import Entry

_PAGES_SAMPLED = 30
_RUN_UP = 2  # A preview reads so many pages before its own, for what is carried from them.


def best_sample(layout: TableLayout) -> int:
    """Of the first pages, the number of the one whose table has the most columns in use."""

    def columns_used(number: int, page_id: int) -> tuple[int, int]:
        sheet = building.sheet_of(page_id, layout)
        used = [len({column for row in grid.values() for column in row}) for grid in (sheet.grids if sheet else [])]
        return max(used, default=0), -number

    listed = layout.source.pages.order_by("number").values_list("number", "id")[:_PAGES_SAMPLED]
    return -max((columns_used(*one) for one in listed), default=(0, -1))[1]


def main_table(sheet: Sheet) -> grids.Grid:
    return max(sheet.grids, key=lambda grid: sum(map(len, grid.values())), default={})


def guess(looks: Sequence[Look]) -> list[Role]:
    """Only what the look of a column tells: the name, and a month with its day."""
    roles = [Role.UNUSED] * len(looks)
    wordy = [look.kinds.get("words", 0) * look.filled for look in looks]
    if max(wordy, default=0) > 0.5:
        roles[wordy.index(max(wordy))] = Role.NAME
    for at, (look, after) in enumerate(pairwise(looks)):
        if look.kinds.get("month", 0) > 0.5 and after.kinds.get("number", 0) > 0.5 and Role.MONTH not in roles:
            roles[at : at + 2] = Role.MONTH, Role.DAY
    return roles


def preview(sheet: Sheet) -> Reading:
    """As it would be read with this layout and these settings, which need not be saved."""
    own, layout = sheet.page, sheet.layout
    earlier = list(own.source.pages.filter(number__lt=own.number).order_by("-number")[: _RUN_UP + 1])
    start = earlier.pop().id if len(earlier) > _RUN_UP else None
    handover = building.handover_from(start)
    handover.is_begun |= bool(start) and not TablePage.objects.filter(page=start or -1).exists()
    sheets = [*filter(None, (building.sheet_of(page.id, layout) for page in reversed(earlier))), sheet]
    after = own.source.pages.filter(number__gt=own.number).order_by("number").values_list("id", flat=True).first()
    following = iter([*sheets[1:], building.sheet_of(after, layout)])
    entries: list[Entry] = []
    for one in sheets:
        reading = pages.read(one, handover, partial(_itself, next(following)))
        entries = entries if reading.fit == TablePage.Fit.RIGHT_HALF else reading.entries
        handover = reading.handover
    return reading._replace(entries=entries)


def describe(layout: TableLayout, formerly: Targets) -> None:
    """`formerly` has each column's number in the layout that this replaces, so that pages keep their settings."""
    now = {old: new for new, old in enumerate(formerly) if old is not None}
    with _changing(layout.source_id):
        layout.save()
        for said in TablePage.objects.filter(source_id=layout.source_id, tables__isnull=False):
            said.tables = [[now.get(target) for target in targets] for targets in said.tables or []]
            said.edition += 1
            said.save(update_fields=["tables", "edition"])


def override(said: TablePage) -> None:
    with _changing(said.source_id):
        TablePage.objects.get_or_create(page_id=said.page_id, source_id=said.source_id)
        TablePage.objects.filter(page=said.page_id).update(
            tables=said.tables, year=said.year, is_left_out=said.is_left_out, edition=F("edition") + 1
        )


@transaction.atomic
def withdraw(source: Source) -> None:
    lock_sources(source.id)
    TableLayout.objects.filter(source=source).delete()
    TablePage.objects.filter(source_id=source.id).delete()
    RegisterRow.objects.filter(source_id=source.id, is_of_form=False).delete()


def _itself(sheet: Sheet | None) -> Sheet | None:
    return sheet


@contextmanager
def _changing(source_id: int) -> Iterator[None]:
    """The first turn of the work is done at once, so that staff see what came of it."""
    with transaction.atomic():
        if lock_sources(source_id):
            yield
            asking.refresh(source_id)
        else:
            raise Source.DoesNotExist
    building.build([source_id])
