from search.models import Source


def lock_sources(*ids: int) -> list[int]:
    """Whatever changes a source or its pages takes this first, until it commits. Returns those that still exist."""
    sources = Source.objects.filter(id__in=ids).order_by("id")
    return list(sources.select_for_update(no_key=True).values_list("id", flat=True))
