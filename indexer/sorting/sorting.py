"""The stage of work that labels a source's pages by those that staff have labelled, and clusters the rest."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from indexer.locking import lock_sources
from indexer.sorting import clustering, kinds, layouts
from indexer.sorting.clustering import Numbers
from indexer.sorting.guessing import Guess, Guesser
from indexer.sorting.models import ODD, Look
from search import database
from search.models import PageKind, Source, random_id

_MOST_EXAMPLES = 300  # of a kind
# From each cluster that staff have named in turn, so that a small one is not drowned by a large.
_EXAMPLES = f"""
    SELECT kind_id, layout FROM indexer_look JOIN (
        SELECT page_id, kind_id, row_number() OVER (PARTITION BY kind_id ORDER BY turn, page_id) AS place FROM (
            SELECT page_id, kind_id, row_number() OVER (PARTITION BY kind_id, cluster ORDER BY page_id) AS turn
            FROM indexer_look JOIN search_page ON id = page_id WHERE is_by_staff AND NOT is_blank) AS labelled
    ) AS chosen USING (page_id) WHERE place <= {_MOST_EXAMPLES}
"""


def sort(source_ids: Iterable[int]) -> dict[int, str]:
    for source in Source.objects.filter(id__in=source_ids):
        looks = Look.objects.filter(source_id=source.id, is_by_staff=False)
        _label(source, looks.filter(is_blank=False))
        unsorted = looks.filter(is_blank=False, turn=0, page__kind=None)
        if unsorted.filter(cluster=None).exists():
            _cluster(unsorted)
    return {}


def _label(source: Source, looks: QuerySet[Look]) -> None:
    examples = defaultdict(list)
    for kind_id, layout in database.rows(_EXAMPLES):
        examples[kind_id].append(layout)
    guesser = Guesser({kind_id: layouts.unpack(own) for kind_id, own in examples.items()})
    for chunk in clustering.chunks(_ids(looks)):
        found = dict(looks.filter(page__in=chunk.tolist()).values_list("page", "layout"))
        guessed: defaultdict[Guess, list[int]] = defaultdict(list)
        for page_id, guess in zip(
            found, guesser.guess(layouts.unpack(list(found.values()))) if found else (), strict=True
        ):
            guessed[guess].append(page_id)
        with transaction.atomic():
            lock_sources(source.id)
            for (kind_id, is_sure), page_ids in guessed.items():
                kind, own = PageKind.objects.filter(id=kind_id or 0).first(), looks.filter(page__in=page_ids)
                doubt = None if is_sure else kind
                own.exclude(guess=doubt).update(guess=doubt)
                kinds.give(source, source.pages.filter(id__in=own.values("page")), kind if is_sure else None)


def _cluster(looks: QuerySet[Look]) -> None:
    page_ids = _ids(looks)

    def fetch(places: Numbers) -> layouts.Vectors:
        found = dict(Look.objects.filter(page__in=page_ids[places].tolist()).values_list("page", "layout"))
        return layouts.unpack([found[one] for one in page_ids[places].tolist()])  # One that is gone means a new try.

    numbers = clustering.clusters(len(page_ids), fetch)
    # New names, so that staff who name a cluster that they saw a while ago name no page that they did not see.
    names = np.array([ODD, *(random_id() or 1 for _ in range(numbers.max(initial=0)))])
    with transaction.atomic():
        lock_sources(*looks.values_list("source_id", flat=True)[:1])
        for places in clustering.chunks(np.arange(len(page_ids))):
            database.rows(
                """UPDATE indexer_look l SET cluster = new.cluster FROM unnest(%s::bigint[], %s::bigint[])
                   AS new (page_id, cluster) WHERE l.page_id = new.page_id AND NOT is_by_staff""",
                [page_ids[places].tolist(), names[numbers[places]].tolist()],
            )


def _ids(looks: QuerySet[Look]) -> Numbers:
    return np.fromiter(looks.order_by("page__number").values_list("page", flat=True), np.int64)
