"""Puts the classifiers that are on to use: on pages, on readers' reports, and on any text."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from django.db import transaction
from django.db.models import F, QuerySet

from indexer.analysis.running import Running
from indexer.classifying import learning
from indexer.classifying.learning import Model, Prediction
from indexer.classifying.models import RESTRICT, Classifier, Example, Flag
from indexer.locking import lock_sources
from indexer.models import MaskReport
from indexer.work import queue
from search import changes
from search.models import Page, Text, Work

Purpose = Classifier.Purpose
_FEWEST_WORDS = 5  # on a page


def turned_on() -> QuerySet[Classifier]:
    return Classifier.objects.filter(is_on=True).only("name", "purpose", "stamp").order_by("name")


def ask(pages: QuerySet[Page]) -> None:
    """When their words have changed, or they have been reported."""
    if turned_on().exists():
        queue.ask_again(pages, Work.Stage.CLASSIFY)


def predict(classifiers: Sequence[Classifier], texts: Sequence[str]) -> dict[Classifier, list[Prediction]]:
    if not (classifiers and texts):
        return {one: [] for one in classifiers}
    counts = learning.counted(texts)
    return {one: _model(one.id, one.stamp).predict(counts) for one in classifiers}


def classify(page_ids: Collection[int]) -> dict[int, str]:
    """The stage of work. It reads the served text, and staff's own labels outweigh it."""
    on = list(turned_on())
    of_pages = [one for one in on if one.purpose != Purpose.TONE]
    texts = list(Text.objects.filter(page__in=page_ids).select_related("page").defer("tokens"))
    wordy = {text.page_id: Running(own).text for text in texts if (own := text.transcript).word_count >= _FEWEST_WORDS}
    said = {
        (one.id, page_id): (prediction.label, prediction.scores[prediction.label])
        for one, own in predict(of_pages, list(wordy.values())).items()
        for page_id, prediction in zip(wordy, own, strict=True)
    }
    with transaction.atomic():
        lock_sources(*{text.page.source_id for text in texts})
        # One that is turned off from here on waits for this, and so sees what it has to take back.
        still_on = set(turned_on().select_for_update(no_key=True))
        of_pages = [one for one in of_pages if one in still_on]
        labelled = Example.objects.filter(page__in=page_ids).values_list("classifier", "page", "label")
        said |= {(classifier, page_id): (label, 1) for classifier, page_id, label in labelled}
        for page in Page.objects.filter(id__in=page_ids).select_related("source"):
            _store(page, {one: said[one.id, page.id] for one in of_pages if (one.id, page.id) in said})
        _tell_tones(page_ids, [one for one in on if one.purpose == Purpose.TONE and one in still_on])
    return {}


def _store(page: Page, said: dict[Classifier, tuple[str, float]]) -> None:
    """It never touches a page's access."""
    page.flags.all().delete()
    Flag.objects.bulk_create(
        Flag(page=page, classifier=one, score=score)
        for one, (label, score) in said.items()
        if one.purpose == Purpose.RESTRICTION and label == RESTRICT
    )
    subjects = sorted({label for one, (label, _) in said.items() if one.purpose == Purpose.SUBJECT}) or None
    if subjects != page.subjects:
        (stored := Page.objects.filter(id=page.id)).update(subjects=subjects, version=F("version") + 1)
        queue.ask(stored, Work.Stage.INDEX)
        changes.record_on(page)


def _tell_tones(page_ids: Collection[int], classifiers: list[Classifier]) -> None:
    reports = list(MaskReport.objects.filter(page__in=page_ids, is_open=True).exclude(comment=""))
    said = predict(classifiers, [report.comment for report in reports])
    for place, report in enumerate(reports):
        MaskReport.objects.filter(id=report.id).update(tone=", ".join(own[place].label for own in said.values()))


@lru_cache(maxsize=12)
def _model(classifier_id: int, stamp: int) -> Model:
    return Model(
        learning.FORMAT.unpack(Classifier.objects.values_list("in_use", flat=True).get(id=classifier_id) or b"")
    )
