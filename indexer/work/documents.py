"""Makes pages' documents for the index from the record as it is now."""

from collections.abc import Collection

from django.db.models import QuerySet

from indexer.serving import serve
from search import index
from search.models import Text


def texts_of(page_ids: Collection[int]) -> QuerySet[Text]:
    """One statement reads text, rule and version, so they belong together."""
    texts = Text.objects.filter(page__in=page_ids).select_related("page__source", "page__rule", "page__kind")
    return texts.defer("page__source__structure", "page__source__descriptions", "page__kind__form")


def write_of(text: Text) -> index.Write:
    page, served = text.page, serve(text.transcript)
    if served.stored.tokens != bytes(text.tokens):  # The tokenizer has changed.
        Text.objects.filter(page=page, packed=text.packed).update(**served.stored._asdict())
    placed = index.Placed(
        page.id, page.version, page.rule, page.year_from, page.year_to, page.rank, served.has_table, served.named
    )
    placed = placed._replace(kind=page.kind.name if page.kind else "", subjects=page.subjects or ())
    return index.put(placed, page.source, served.index_rows)
