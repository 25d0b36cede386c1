"""What each stage of work does to a page. Each can be done twice without harm."""

from functools import partial

from django.db import transaction
from django.utils.module_loading import import_string

from iiif import pixels, pyramid
from indexer.classifying import applying as classes
from indexer.classifying import training
from indexer.correcting.models import CorrectedPage
from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.meaning import embedding
from indexer.mentions import reading, settling
from indexer.models import Unmasked
from indexer.registers import building, forms
from indexer.serving import serve
from indexer.work import attempting, documents, losses, queue
from search import changes, index, packing, tokens
from search.models import Meaning, Page, Source, Work, serves_its_scan
from search.spellings import learning
from search.transcript import Transcript

_INDEX_BATCH = 200
_BATCHES = {
    Work.Stage.INDEX: _INDEX_BATCH,
    Work.Stage.ANALYSE: 20,
    Work.Stage.EMBED: 5,
    Work.Stage.FORM: 50,
    Work.Stage.CLASSIFY: 50,
}


def do_some(*stages: Work.Stage) -> int:
    """Does one batch of the first of these stages that has any due. Returns its number of pages."""
    losses.tell()
    for stage in stages or Work.Stage:
        if versions := queue.claim(stage, _BATCHES.get(stage, 1)):
            attempting.guarded(stage, versions, _STAGES[stage])
            return len(versions)
    return 0


def index_now(page_id: int) -> None:
    """Ahead of all that waits, and however busy the workers are. If this fails, the work is still theirs."""
    losses.tell()
    if versions := queue.claim(Work.Stage.INDEX, 1, of_page=page_id):
        attempting.attempt(Work.Stage.INDEX, versions, _index)


def _index(versions: dict[int, int]) -> dict[int, str]:
    texts = list(documents.texts_of(versions))
    writes = list(map(documents.write_of, texts))
    for page_id in versions.keys() - {text.page_id for text in texts}:
        pyramid.discard(page_id)
        writes.append(index.delete(page_id, versions[page_id]))
    errors = index.write(writes)
    learning.learn(writes)
    if len(texts) < len(versions):
        learning.forget_removed_sources()
    withheld = set(Work.objects.filter(page_id__in=versions, withholds=True).values_list("page_id", flat=True))
    learning.recount(_lost_from_sight([write for write in writes if write.page_id in withheld]))
    # The gate lets withheld pages through as soon as their work is gone.
    if len(versions) < _INDEX_BATCH or withheld:
        index.refresh()
    return errors


def _lost_from_sight(writes: list[index.Write]) -> set[str]:
    """The forms of closed pages, and those that masks hide."""
    lost = learning.forms_in(row for write in writes if write.closed_by for row in write.rows)
    shown = {write.page_id: write.rows for write in writes}
    for page_id, packed in Unmasked.objects.filter(page__in=shown).values_list("page", "packed"):
        lost |= learning.forms_in(tokens.tokenize(packing.unpack(packed)).rows) - learning.forms_in(shown[page_id])
    return lost


def _make_pyramid(versions: dict[int, int]) -> dict[int, str]:
    for page in Page.objects.filter(id__in=versions):
        if serves_its_scan(page):
            pyramid.ensure(page, recheck=True)
        else:
            pyramid.discard(page.id)
    return {}


def _align(versions: dict[int, int]) -> dict[int, str]:
    from indexer.geometry import alignment  # SciPy is slow to load, and a text-only load never needs it.

    for page in Page.objects.filter(id__in=versions):
        rough = packing.unpack(keeping.packed_reading(page.id))
        if scan := pixels.whole(page, alignment.wanted_width(rough)):
            aligned = alignment.align(rough, scan)
            with transaction.atomic():
                # The source first, as a load takes it. If that has changed the text, it has asked for an alignment too.
                lock_sources(page.source_id)
                now = packing.unpack(packed) if (packed := keeping.packed_reading(page.id)) else None
                if now and _laid_out(now) == _laid_out(rough):  # Its names may have come meanwhile.
                    keeping.replace_reading(page.id, serve(now.with_corners(aligned.corners(), aligned.flags)))
                    changes.record_on(page)
    return {}


def _laid_out(text: Transcript) -> tuple[object, ...]:
    return text.lines, text.flags, text.word_corners, text.line_corners, text.transform


def _link(versions: dict[int, int]) -> dict[int, str]:
    for source in Source.objects.filter(id__in=versions):
        settling.settle(source)
    return {}


def _analyse(versions: dict[int, int]) -> dict[int, str]:
    classes.ask(Page.objects.filter(id__in=versions))
    corrected = Page.objects.filter(id__in=CorrectedPage.objects.filter(page__in=versions).values("page"))
    alone = corrected.filter(source__page_count__gt=2 * settling.NEAR).select_related("source").in_bulk()
    reading.analyse(list(versions), without_relinking=alone)
    for page in alone.values():
        settling.settle_one(page)
    if Meaning.objects.exists():  # Whatever changes a page's words has it analysed.
        queue.ask(Page.objects.filter(id__in=versions), Work.Stage.EMBED)
    return {}


def _heavy(name: str) -> attempting.Step:
    """Loaded when it is first needed, as web processes import this module."""
    return partial(_do, name)


def _do(name: str, versions: dict[int, int]) -> dict[int, str]:
    step: attempting.Step = import_string(name)
    return step(versions)


_STAGES: dict[Work.Stage, attempting.Step] = {
    Work.Stage.INDEX: _index,
    Work.Stage.REGISTER: building.build,
    Work.Stage.FORM: forms.build,
    Work.Stage.TRAIN: training.train,
    Work.Stage.READ: _heavy("indexer.ocr.reading.read"),
    Work.Stage.LOOK: _heavy("indexer.sorting.looking.look"),
    Work.Stage.SORT: _heavy("indexer.sorting.sorting.sort"),
    Work.Stage.CLASSIFY: classes.classify,
    Work.Stage.PYRAMID: _make_pyramid,
    Work.Stage.ALIGN: _align,
    Work.Stage.LINK: _link,
    Work.Stage.ANALYSE: _analyse,
    Work.Stage.EMBED: embedding.embed,
}
