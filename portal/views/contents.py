"""A source's table of contents, from the chapters that its METS file or manifest gave, and its documents."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet

from search.models import DocumentStart, Page, Source
from search.structure import documents

_MOST_PARTS = 500


class Part(NamedTuple):
    label: str
    depth: int
    number: int
    cited: int


def of(source: Source, pages: QuerySet[Page]) -> list[Part]:
    """Only the parts that have one of these pages."""
    if not (source.structure or DocumentStart.objects.filter(source_id=source.id).exists()):
        return []
    rows = pages.values_list("id", "number", "original_number")
    numbers = {page_id: (number, original or number) for page_id, number, original in rows}
    every = source.structure + documents(source, {page_id: number for page_id, (number, _) in numbers.items()})
    return list(islice(_parts(every, numbers, 0), _MOST_PARTS))


def _parts(structure: list[dict[str, Any]], numbers: Mapping[int, tuple[int, int]], depth: int) -> Iterator[Part]:
    for part in structure:
        inner = list(_parts(part["parts"], numbers, depth + 1))
        starts = [numbers[one] for one in part["pages"] if one in numbers] + [(one.number, one.cited) for one in inner]
        if starts:
            yield Part(part["label"], depth, *min(starts))
            yield from inner
