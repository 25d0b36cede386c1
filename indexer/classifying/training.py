"""The stage of work that trains a classifier on its examples. What is in use stays until staff replace it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import msgspec
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext_noop

from indexer.analysis.running import Running
from indexer.classifying import learning, measuring
from indexer.classifying.models import Classifier
from search import packing
from search.models import DocumentStart

FEWEST_EXAMPLES = 3
_LONGEST_TEXT, _MOST_CHARACTERS = 6000, 20_000_000  # The second bounds the memory.
_TOO_FEW = gettext_noop(
    "It takes at least two classes, and %(fewest)s examples with text of each. Too few: %(labels)s."
)
_ONE_CLASS = gettext_noop("It takes at least two classes, and %(fewest)s examples with text of each.")


class _Lesson(NamedTuple):
    text: str
    label: str
    document: Hashable
    page_id: int | None


def train(classifier_ids: Iterable[int]) -> dict[int, str]:
    for classifier in Classifier.objects.filter(id__in=classifier_ids).defer("trained", "in_use"):
        stored, lessons = Classifier.objects.filter(id=classifier.id), list(_lessons(classifier))
        counts = Counter(one.label for one in lessons)
        labels = classifier.examples.order_by("label").values_list("label", flat=True).distinct()
        if (few := [label for label in labels if counts[label] < FEWEST_EXAMPLES]) or len(counts) < 2:
            stored.update(
                problem=[_TOO_FEW if few else _ONE_CLASS, {"fewest": FEWEST_EXAMPLES, "labels": ", ".join(few)}]
            )
            continue
        texts, truth, documents, page_ids = zip(*lessons, strict=True)
        counted = learning.counted([text[: _MOST_CHARACTERS // len(texts)] for text in texts])
        figures = measuring.measure(counted, truth, documents)
        figures.edition, figures.page_ids = classifier.edition, list(filter(None, page_ids))
        stored.update(
            trained=learning.FORMAT.pack(learning.learn(counted, truth).learned),
            figures=msgspec.to_builtins(figures),
            problem=None,
        )
    return {}


def _lessons(classifier: Classifier) -> Iterator[_Lesson]:
    """A page's document is the one that staff have confirmed, or else its whole source."""
    starts = DocumentStart.objects.filter(
        source_id=OuterRef("page__source"), page__number__lte=OuterRef("page__number")
    )
    examples = classifier.examples.annotate(
        start=Subquery(starts.exclude(label="").order_by("-page__number").values("page")[:1])
    )
    columns = "id", "label", "text", "document", "page", "page__source", "start", "page__text__packed"
    for own, label, text, document, page_id, *place, packed in (
        examples.order_by("id").values_list(*columns).iterator(200)
    ):
        if (text := Running(packing.unpack(packed)).text if page_id else text).strip():
            yield _Lesson(text[:_LONGEST_TEXT], label, tuple(place) if page_id else document or own, page_id)
