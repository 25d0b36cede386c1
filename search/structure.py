"""A source's parts: the chapters that its files gave, and the documents that staff have confirmed."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from search.models import DocumentStart, Source


def documents(source: Source, numbers: Mapping[int, int]) -> list[dict[str, Any]]:
    """Shaped like its `structure`. `numbers` has the pages that the reader may see, by id.

    A document whose first page is closed is left out, as its label tells of that page.
    """
    listed = DocumentStart.objects.filter(source_id=source.id).exclude(label="").order_by("page__number")
    starts = list(listed.values_list("page__number", "page", "label"))
    firsts, pages = [number for number, _, _ in starts], [list[int]() for _ in range(len(starts) + 1)]
    for page_id in sorted(numbers, key=numbers.__getitem__) if starts else ():
        pages[bisect_right(firsts, numbers[page_id])].append(page_id)
    return [
        {"label": label, "pages": own, "parts": []}
        for (_, first, label), own in zip(starts, pages[1:], strict=True)
        if first in numbers
    ]
