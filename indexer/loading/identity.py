"""Recognises a source that has been loaded before: by slug, identifier or content, never by path alone.

Taking one source for another would overwrite it, and missing one only makes a double; so in doubt, it is new.
"""

from functools import cache

from django.db.models import Q

from indexer.describing import fields
from indexer.finding.likeness import likeness
from indexer.finding.plan import Bundle
from indexer.loading.preparing import Prepared, prepare
from search.models import Page, Source, Text
from search.transcript import Transcript

_SAMPLES = 5
_MOST_CANDIDATES = 10
_ALIKE = 0.8
_ALIKE_WITH_OTHER_SIGNS = 0.4  # When the folder or the scan is the same too.


def recognise(bundle: Bundle) -> Source | None:
    described = fields.merged(bundle.descriptions)
    slug, identifier = described.get("slug"), described.get("id")
    if slug and (named := Source.objects.filter(Q(slug=slug) | Q(former_slugs=slug)).first()):
        return named
    # Under a new slug, the same files in the same place are a renaming; anywhere else, a source of their own.
    sources = Source.objects.filter(location=bundle.location) if slug else Source.objects.all()
    if identifier:
        if identified := sources.filter(identifier=identifier).first():
            return identified
        sources = sources.filter(identifier="")
    if not sources.exists():
        return None

    slots = {slot.stem: slot for slot in bundle.slots}

    @cache
    def sample(stem: str) -> Prepared | None:
        return next(iter(prepare(slots[stem], {}).pages), None)

    probe = next((page for stem in _spread(list(slots)) if (page := sample(stem)) and _has_text(page)), None)
    signs = Q(folder=bundle.name)
    if probe:
        alike = Page.objects.filter(text_digest=probe.text_digest)
        if probe.scan:
            alike = Page.objects.filter(Q(text_digest=probe.text_digest) | Q(scan_digest=probe.scan.digest))
        signs |= Q(id__in=list(alike.values_list("source", flat=True)[:_MOST_CANDIDATES]))
    here = sources.filter(folder=bundle.name, location=bundle.location).order_by("-id")
    for source in dict.fromkeys([*here[:_MOST_CANDIDATES], *sources.filter(signs).order_by("-id")[:_MOST_CANDIDATES]]):
        is_here = source.location == bundle.location
        stored = {stem.partition("#")[0] for stem in source.pages.values_list("stem", flat=True)}
        if not stored and is_here:
            return source  # Its first load was cut short.
        stems = _spread([stem for stem in slots if stem in stored] or list(slots))
        pages = [page for stem in stems if (page := sample(stem))]
        verdicts = [_is_held(page, source, is_here) for page in [page for page in pages if _has_text(page)] or pages]
        if any(verdicts) and 2 * sum(verdicts) + is_here > len(verdicts):
            return source
        if is_here and not pages and stored & slots.keys():
            return source  # Nothing can be read, so nothing can be overwritten.
    return None


def _spread(stems: list[str]) -> list[str]:
    """A few from all over, the middle one first: covers and end leaves are alike in many books."""
    places = (len(stems) * step // (2 * _SAMPLES) for step in (5, 3, 7, 1, 9))
    return list(dict.fromkeys(stems[place] for place in places)) if stems else []


def _has_text(page: Prepared) -> bool:
    return bool(page.served and page.served.tokens)


def _is_held(page: Prepared, source: Source, is_here: bool) -> bool:
    if source.pages.filter(text_digest=page.text_digest).exists():
        return _has_text(page) or is_here
    text = Text.objects.filter(page__source=source, page__stem=page.stem).select_related("page").first()
    if text is None or page.served is None:
        return False
    has_same_scan = page.scan is not None and page.scan.digest == text.page.scan_digest
    if is_here and has_same_scan:
        return True
    share = likeness(text.transcript, Transcript.unpack(page.served.packed))
    return share >= (_ALIKE_WITH_OTHER_SIGNS if is_here or has_same_scan else _ALIKE)
