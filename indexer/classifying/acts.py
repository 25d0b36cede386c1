"""What staff do to a classifier."""

import unicodedata
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.fields.json import KeyTransform
from django.utils.translation import gettext as _
from xxhash import xxh3_64_intdigest

from indexer import access
from indexer.classifying import applying
from indexer.classifying.models import LONGEST_LABEL, OPEN, RESTRICT, Classifier, Example
from indexer.describing.words import by_synonym, plain
from indexer.limits import Refusal
from indexer.locking import lock_sources
from indexer.mentions.asking import relink
from indexer.models import MaskReport
from indexer.work import queue
from search import changes
from search.models import Page, Source, Work, random_id

MOST_EXAMPLES, MOST_CLASSES = 20_000, 30
_ANSWERS = by_synonym(
    {
        RESTRICT: "restricted closed yes true 1 ja sperret sperr spaerret sparrad",
        OPEN: "public no false 0 nei nej apen aapen aben aaben oppen",
    }
)


def of_text(text: str, label: str, document: str = "") -> Example:
    text = " ".join(text.replace("\0", "").split())
    return Example(text=text, digest=xxh3_64_intdigest(text.encode()) >> 1, label=label, document=document)


@transaction.atomic
def add(classifier: Classifier, examples: Iterable[Example]) -> int:
    """All or none. A page or a text that it has already gets the new label. Returns their number."""
    _changed(classifier)
    known = {_key(label): label for label in classifier.examples.values_list("label", flat=True).distinct()}
    unique = {}
    for one in examples:
        label = checked(classifier, one.label)
        one.classifier, one.label = classifier, known.setdefault(_key(label), label)
        unique[one.page_id, one.digest] = one
    for field in ("page", "digest"):
        own = [one for one in unique.values() if (one.page_id is None) == (field == "digest")]
        Example.objects.bulk_create(
            own, 500, update_conflicts=True, update_fields=["label", "document"], unique_fields=["classifier", field]
        )
    if (
        classifier.examples.count() > MOST_EXAMPLES
        or classifier.examples.values("label").distinct().count() > MOST_CLASSES
    ):
        raise too_many()
    applying.ask(Page.objects.filter(id__in=[page_id for page_id, _digest in unique if page_id]))
    return len(unique)


def too_many() -> Refusal:
    limits = {"examples": MOST_EXAMPLES, "classes": MOST_CLASSES}
    return Refusal(_("A classifier can have at most %(examples)s examples, in %(classes)s classes.") % limits)


@transaction.atomic
def forget(classifier: Classifier, examples: QuerySet[Example]) -> None:
    _changed(classifier)
    applying.ask(Page.objects.filter(id__in=examples.values("page")))
    examples.delete()


def train(classifier: Classifier) -> None:
    queue.ask_for_whole(Classifier.objects.filter(id=classifier.id), Work.Stage.TRAIN, source="0")


@transaction.atomic
def turn_on(classifier: Classifier) -> None:
    """With its latest training."""
    stored = Classifier.objects.filter(id=classifier.id)
    stored.filter(trained__isnull=False).update(
        in_use=F("trained"), trained=None, stamp=random_id(), pages_learned=KeyTransform("page_ids", "figures")
    )
    if stored.filter(in_use__isnull=False).update(is_on=True):
        is_of_reports = classifier.purpose == Classifier.Purpose.TONE
        applying.ask(_reported() if is_of_reports else Page.objects.all())


@transaction.atomic
def turn_off(classifier: Classifier) -> None:
    if Classifier.objects.filter(id=classifier.id, is_on=True).update(is_on=False):
        classifier.flags.all().delete()
        touched = {
            Classifier.Purpose.SUBJECT.value: Page.objects.filter(subjects__isnull=False),
            Classifier.Purpose.TONE.value: _reported(),
        }
        if classifier.purpose in touched:
            queue.ask_again(touched[classifier.purpose], Work.Stage.CLASSIFY)


@transaction.atomic
def remove(classifier: Classifier) -> None:
    turn_off(classifier)
    Work.objects.filter(stage=Work.Stage.TRAIN, page_id=classifier.id).delete()
    classifier.delete()


@transaction.atomic
def settle(page: Page, *, closes: bool) -> None:
    """Staff's answer for a page that was sent to review, which is also an example for the next training."""
    lock_sources(page.source_id)
    for flag in (
        page.flags.select_related("classifier").only("page", "classifier__purpose").order_by("classifier__name")
    ):
        _changed(flag.classifier)
        label = {"label": RESTRICT if closes else OPEN}
        Example.objects.update_or_create(classifier=flag.classifier, page=page, defaults=label)
    page.flags.all().delete()
    if closes:
        source = Source.objects.get(id=page.source_id)
        access.close(source, page)
        relink(source.id)  # What is closed now may have taught open pages a name.
        changes.record(source)


def _reported() -> QuerySet[Page]:
    return Page.objects.filter(id__in=MaskReport.objects.filter(is_open=True).values("page"))


def _changed(classifier: Classifier) -> None:
    Classifier.objects.filter(id=classifier.id).update(edition=F("edition") + 1)


def _key(label: str) -> str:
    """The same for every way of typing one class."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def checked(classifier: Classifier, label: str) -> str:
    label = " ".join(label.replace("\0", "").split())
    if classifier.purpose == Classifier.Purpose.RESTRICTION:
        if not (answer := _ANSWERS.get(plain(label))):
            raise Refusal(_("The class must be “restrict” or “open”, not “%(label)s”.") % {"label": label[:40]})
        return answer
    if not 0 < len(label) <= LONGEST_LABEL:
        raise Refusal(_("A class needs a name of at most %(most)s characters.") % {"most": LONGEST_LABEL})
    return label
