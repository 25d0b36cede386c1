"""Recognises the names on pages. It reads the served text, so what is masked has no part in it."""

from collections import defaultdict
from collections.abc import Container

from django.db import transaction
from xxhash import xxh3_64_intdigest

from indexer.analysis import recognising
from indexer.analysis.entities import Entity
from indexer.analysis.running import Running
from indexer.locking import lock_sources
from indexer.mentions.asking import relink
from indexer.models import Analysis
from search.formats import Format
from search.models import Page, Text

FORMAT = Format("analysis", 1, list[Entity])
unpack = FORMAT.unpack


def digest(running: Running) -> int:
    return xxh3_64_intdigest(running.text.encode()) >> 1


def analyse(page_ids: list[int], *, without_relinking: Container[int] = ()) -> None:
    texts = list(Text.objects.filter(page__in=page_ids).select_related("page__source").defer("tokens"))
    analyses: list[Analysis] = []
    try:
        analyses = _recognised(texts)
    finally:  # The files' own tags and staff's rulings need no model.
        _store(texts, analyses, without_relinking)


def _recognised(texts: list[Text]) -> list[Analysis]:
    batches: defaultdict[tuple[str, int | None], dict[int, Running]] = defaultdict(dict)
    for text in texts:
        page, running = text.page, Running(text.transcript)
        if language := recognising.language_of(running.text, page.source.language):
            batches[language, page.year_to or page.source.year_to][page.id] = running
    analyses = []
    for (language, year), pages in batches.items():
        found = recognising.recognise([running.text for running in pages.values()], language, year)
        analyses += [
            Analysis(page_id=page_id, text_digest=digest(running), entities=FORMAT.pack(entities))
            for (page_id, running), entities in zip(pages.items(), found, strict=True)
        ]
    return analyses


@transaction.atomic
def _store(texts: list[Text], analyses: list[Analysis], without_relinking: Container[int]) -> None:
    page_ids = [text.page_id for text in texts]
    source_ids = lock_sources(*{text.page.source_id for text in texts})
    left = set(Page.objects.filter(id__in=page_ids).values_list("id", flat=True))
    Analysis.objects.filter(page__in=page_ids).delete()
    Analysis.objects.bulk_create(one for one in analyses if one.page_id in left)
    to_relink = {text.page.source_id for text in texts if text.page_id not in without_relinking}
    for source_id in sorted(to_relink.intersection(source_ids)):
        relink(source_id)
