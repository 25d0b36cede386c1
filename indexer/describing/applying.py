"""Gives a source the description that its origins add up to."""

import re
from itertools import count

from django.db import transaction
from django.db.models import F, Model, Q
from django.utils.text import slugify

from indexer import access
from indexer.describing import fields, language, terms
from indexer.limits import Refusal
from indexer.locking import lock_sources
from indexer.masking import keeping
from indexer.mentions.asking import relink
from indexer.models import Receipt
from indexer.sorting.asking import read_forms
from indexer.work import queue
from search import changes, folding, periods
from search.models import Collection, FormerSlug, Source, Work
from search.transcript import UNREAD

_PLAIN_FIELDS = ("reference", "creator", "place", "language", "kind", "rights", "credit", "note")
_CLOSING = ("access", "restricted")
_SHOWN = ("slug", "title", "period", "rule_id", "lineage", *_PLAIN_FIELDS)
_INDEXED = ("year_from", "year_to", "lineage", "title", "kind", "place", "language")


@transaction.atomic
def describe(
    source: Source,
    descriptions: dict[str, dict[str, str]],
    *,
    slug: str = "",
    is_loading: bool = False,
    names_pages: bool = False,
) -> bool:
    """Replaces what these origins said, and saves. True if the source has changed for readers.

    An origin that is silent this time is remembered: loading again without `--access` opens nothing.
    `is_loading`: the pages' numbers may be about to change, so none is freed by its number yet.
    `names_pages`: the ranges are read even if their text is the same, as pages may have moved since it was given.
    They then hold for the pages that staff have closed one by one, too.
    """
    if source.pk:
        lock_sources(source.id)
        source.refresh_from_db()
    ranges_before = fields.merged(source.descriptions).get("restricted", "")
    read_as = fields.for_reading(source.descriptions)
    before = {name: getattr(source, name) for name in (*_SHOWN, *_INDEXED)}
    if source.pk and source.descriptions != combined(source, descriptions):
        Receipt.objects.filter(sources=source).delete()
    source.descriptions = combined(source, descriptions)
    described = fields.merged(source.descriptions)
    for name in _PLAIN_FIELDS:
        setattr(source, name, described.get(name, ""))
    source.title = described.get("title", source.folder)
    source.identifier = described.get("id", "")
    period = periods.parse(described["period"]) if "period" in described else ("", None, None)
    source.period, source.year_from, source.year_to = period
    if "access" in described or source.rule_id is None:
        source.rule = access.rule_for(terms.parse(described.get("access", "public")))
    source.lineage = _lineage(described)
    source.collection_id = source.lineage[-1] if source.lineage else None
    if slug and Source.objects.filter(Q(slug=slug) | Q(former_slugs=slug)).exclude(id=source.id).exists():
        raise Refusal(f"the slug “{slug}” leads to another source; choose another")
    source.slug = slug or source.slug
    source.first_slug = source.first_slug or source.slug
    is_new = source.pk is None
    source.save()
    changed = {name for name, value in before.items() if getattr(source, name) != value}
    if is_new or "slug" in changed:
        FormerSlug.objects.filter(slug=source.slug).delete()
    ranges = described.get("restricted", "")
    if names_pages:
        source.closed_pages.all().delete()
    # Ranges that were given before and are not applied yet belong to a load that has not ended.
    is_due = names_pages or ranges != (source.restricted if is_loading else ranges_before)
    if not is_new and is_due and access.restrict(source, ranges, only_closes=is_loading):
        changed.add("restricted")
    if not is_new and read_as != fields.for_reading(source.descriptions):
        queue.ask_again(source.pages.filter(Q(machine_reading__isnull=False) | Q(text_digest=UNREAD)), Work.Stage.READ)
    if is_new or not changed:
        return False
    if "slug" in changed:
        FormerSlug.objects.create(slug=before["slug"], source=source)
    if "rule_id" in changed:
        access.follow_source(source)
    if keeping.is_old(before["year_to"]) != keeping.is_old(source.year_to):
        keeping.redo_source(source)
    if changed.intersection(_INDEXED):
        source.pages.update(version=F("version") + 1)
        queue.ask(source.pages.all(), Work.Stage.INDEX)
        read_forms(source.pages.all())
        forget_empty_collections()
    if changed.intersection(("language", "year_to")):
        queue.ask(source.pages.all(), Work.Stage.ANALYSE)
    elif changed.intersection(("place", "title", "period", "restricted")):
        relink(source.id)
    if source.page_count:
        changes.record(source)
    return True


def detect_language(source: Source) -> str:
    if detected := language.of(source):
        describe(source, {"detected": source.descriptions.get("detected", {}) | {"language": detected}})
    return detected


def combined(source: Source, descriptions: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Flags add up from load to load, as nobody repeats them all. So does access: leaving it out opens nothing."""
    said = {"flags": {}, **source.descriptions}
    for origin, given in descriptions.items():
        kept = {name: value for name, value in said.get(origin, {}).items() if origin == "flags" or name in _CLOSING}
        said[origin] = kept | given
    return said


def free_slug(name: str, *models: type[Model]) -> str:
    base = slugify(folding.unmarked(re.sub(r"[./]", " ", name.lower())))[:100] or "source"
    candidates = (f"{base}-{n}" if n > 1 else base for n in count(1))
    taken = {
        slug
        for model in models
        for slug in model._default_manager.filter(slug__startswith=base).values_list("slug", flat=True)
    }
    return next(slug for slug in candidates if slug not in taken)


def forget_empty_collections() -> None:
    while Collection.objects.filter(sources=None, children=None).delete()[0]:
        pass


def _lineage(described: dict[str, str]) -> list[int]:
    lineage: list[int] = []
    for name in filter(None, [described.get("archive"), *re.split(r" [/>] ", described.get("series", ""))]):
        place = {"parent_id": lineage[-1] if lineage else None, "name": name}
        collection = Collection.objects.filter(**place).first()
        lineage.append((collection or Collection.objects.create(**place, slug=free_slug(name, Collection))).id)
    return lineage
