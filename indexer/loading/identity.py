"""Recognises a source that has been loaded before: by slug, identifier or content, never by path alone.

Taking one source for another would overwrite it, and missing one only makes a double; so in doubt, it is new.
"""

import os
import re
from collections.abc import Iterable
from pathlib import PurePath

from django.db.models import Exists, OuterRef, Q, QuerySet

from indexer.describing import fields
from indexer.finding.likeness import likeness
from indexer.finding.plan import Bundle
from indexer.limits import Refusal
from indexer.loading.pool import apart
from indexer.loading.preparing import Prepared, prepare_new, refused
from indexer.models import Mask
from search import packing
from search.models import Page, Source, Text
from search.transcript import NO_FILE

_MOST_CANDIDATES = 10
# How much of two readings' wording must agree.
_ALIKE_WITH_OTHER_SIGNS = 0.34  # The place, the scan or an identifier is the same too.
_ALIKE = 0.55
_ALIKE_ALONE = 0.9  # There is no second page to tell a form's print from what is filled in.
_BINDING_IDENTIFIERS = ("transkribus", "toml")  # MODS and manifests often repeat one from source to source.


class Recognition:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.described = fields.merged(bundle.descriptions)
        self._slots = {slot.stem: slot for slot in bundle.slots}
        self._samples: dict[str, Prepared | None] = {}

    def learn(self, pages: Iterable[Prepared]) -> None:
        """Pages that have been read already need not be read for comparing."""
        self._samples |= {page.stem: page for page in pages}

    def source(self) -> Source | None:
        slug, identifier = self.described.get("slug"), self.described.get("id")
        if slug and (named := Source.objects.filter(Q(slug=slug) | Q(former_slugs=slug)).first()):
            is_insisted_on = named.slug == slug and "slug" in self.bundle.descriptions.get("flags", {})
            if is_insisted_on or named.location == self.bundle.location or self._is(named, has_sign=True):
                return named
            raise Refusal(f"the slug “{slug}” leads to another source, “{named.title}”; choose another")
        # Under a new slug, the same files in the same place are a renaming; anywhere else, a source of their own.
        sources = Source.objects.filter(location=self.bundle.location) if slug else Source.objects.all()
        sources = sources.exclude(location=self.bundle.whole).order_by("-id")
        # A manifest's id binds only at the address that it came from.
        is_binding = _has_binding_identifier(self.bundle.descriptions)
        if identifier and (is_binding or "manifest" in self.bundle.descriptions):
            namesakes = sources if is_binding else sources.filter(location=self.bundle.location)
            if identified := namesakes.filter(identifier=identifier).first():
                return identified
        return next((source for source in self._candidates(sources) if self._is(source)), None)

    def closed_neighbour(self) -> Source | None:
        """A restricted source loaded from the same place, of which this may be a new reading or a part."""
        return self._closed().filter(self._is_near()).order_by("-rule__audience").first()

    def masked_neighbour(self) -> Source | None:
        """Likewise, one on which staff have hidden what the machine would not find again."""
        by_staff = Mask.objects.filter(Q(kind="") | Q(is_placed=True), page__source=OuterRef("id"), is_lifted=False)
        return Source.objects.filter(Exists(by_staff), self._is_near()).first()

    def closed_original(self) -> Source | None:
        """A closed transcription that these scans may copy, where all that opens them is the source.toml of both."""
        said, toml = self.bundle.descriptions, self.bundle.descriptions.get("toml", {})
        terms = {name: toml[name] for name in ("access", "restricted") if name in toml}
        is_insisted_on = any("access" in said.get(origin, {}) for origin in ("sheet", "flags"))
        if not (terms and self._is_all_scans()) or is_insisted_on or terms.get("access", "public") != "public":
            return None
        partly = Page.objects.filter(source=OuterRef("id"), own_rule__isnull=False)
        closed = Source.objects.filter(~Q(rule__audience="public") | Exists(partly), _is_transcribed())
        return closed.filter(self._is_near(), descriptions__toml__contains=terms).first()

    def _is_all_scans(self) -> bool:
        return all(slot.is_scan for slot in self.bundle.slots)

    def _is_near(self) -> Q:
        bundle = self.bundle
        folder = os.path.dirname(bundle.location) if bundle.is_one_file else bundle.whole or bundle.location
        near = Q(location__in=list(filter(None, [bundle.location, bundle.whole, folder])))
        if not self._is_all_scans():
            return near
        # A delivery often has its pages once more, as pdf/vol.pdf or access/*.jpg, which no digest tells.
        above = list(map(str, PurePath(folder).parents))
        around = Q(location__in=above)
        around |= Q(location__regex=f"^{re.escape(folder)}/[^/]+$")
        cut_from = "|".join(map(re.escape, above))
        around |= Q(location__regex=f"^({cut_from})/[^/]+$", descriptions__flags__has_key="split")
        return near | Q(around, _is_transcribed())

    def closed_double(self) -> Source | None:
        closed = self._closed()
        return closed.filter(self._has_the_same_pages()).first() if closed.exists() else None

    def _closed(self) -> QuerySet[Source]:
        """Those with closed pages count too, unless this one names its own."""
        pages = Page.objects.none() if "restricted" in self.described else Page.objects.filter(own_rule__isnull=False)
        return Source.objects.filter(~Q(rule__audience="public") | Q(id__in=pages.values("source")))

    def _candidates(self, sources: QuerySet[Source]) -> list[Source]:
        if not sources.exists():
            return []
        signs = Q(location=self.bundle.location), self._has_the_same_pages(), Q(folder=self.bundle.name)
        identified = [Q(identifier=self.described["id"])] if "id" in self.described else []
        return list(
            dict.fromkeys(one for sign in (*signs, *identified) for one in sources.filter(sign)[:_MOST_CANDIDATES])
        )

    def _has_the_same_pages(self) -> Q:
        samples = filter(None, map(self._sample, _spread(list(self._slots))))
        if not (probe := next((page for page in samples if _has_text(page) or page.is_unread), None)):
            return Q(id__in=[])
        alike = Q() if probe.is_unread else Q(text_digest=probe.text_digest)
        alike |= Q(scan_digest=probe.scan.digest) if probe.scan else Q()
        return Q(id__in=list(Page.objects.filter(alike).values_list("source", flat=True)[:_MOST_CANDIDATES]))

    def _is(self, source: Source, *, has_sign: bool = False) -> bool:
        is_here = source.location == self.bundle.location
        identifier, reference = self.described.get("id"), self.described.get("reference")
        is_bound = _has_binding_identifier(self.bundle.descriptions) and _has_binding_identifier(source.descriptions)
        if not is_here and (
            (is_bound and source.identifier != identifier)
            or source.reference not in ("", reference or source.reference)
        ):
            return False
        stored = {one for stem in source.pages.values_list("stem", flat=True) for one in (stem, stem.partition("#")[0])}
        if not stored:
            return is_here or has_sign  # Its first load was cut short.
        stems = _spread([stem for stem in self._slots if stem in stored] or list(self._slots))
        pages = [page for stem in stems if (page := self._sample(stem))]
        if not pages:
            return is_here  # Nothing can be read, so nothing can be overwritten.
        has_sign = has_sign or is_here or source.identifier == identifier
        verdicts = [_is_held(page, source, has_sign, is_here) for page in list(filter(_has_text, pages)) or pages]
        return any(verdicts) and 2 * sum(verdicts) + is_here > len(verdicts)

    def _sample(self, stem: str) -> Prepared | None:
        if stem not in self._samples:
            self._samples[stem] = next(iter(apart(prepare_new, self._slots[stem], refused).pages), None)
        return self._samples[stem]


def _is_transcribed() -> Exists:
    return Exists(Page.objects.filter(source=OuterRef("id")).exclude(file_digest=NO_FILE))


def _has_binding_identifier(descriptions: dict[str, dict[str, str]]) -> bool:
    return any("id" in descriptions.get(origin, {}) for origin in _BINDING_IDENTIFIERS)


def _spread(stems: list[str]) -> list[str]:
    """A few from all over, the middle one first: covers and end leaves are alike in many books."""
    return list(dict.fromkeys(stems[len(stems) * tenth // 10] for tenth in (5, 3, 7, 1, 9))) if stems else []


def _has_text(page: Prepared) -> bool:
    return bool(page.served and page.served.stored.tokens)


def _is_held(page: Prepared, source: Source, has_sign: bool, is_here: bool) -> bool:
    if page.is_unread:
        return page.scan is not None and source.pages.filter(scan_digest=page.scan.digest).exists()
    if source.pages.filter(text_digest=page.text_digest).exists():
        return _has_text(page) or has_sign
    texts = Text.objects.filter(page__source=source)
    if page.served is None or not (text := texts.filter(page__stem=page.stem).select_related("page").first()):
        return False
    has_same_scan = page.scan is not None and page.scan.digest == text.page.scan_digest
    if has_same_scan and (has_sign or text.page.file_digest == NO_FILE):
        return True
    others = texts.exclude(page=text.page).exclude(tokens=b"").order_by("page__number")
    beside = others.filter(page__number__gt=text.page.number).first() or others.last()
    reading = packing.unpack(page.served.stored.packed)
    share = likeness(text.transcript, reading, beside=beside.transcript if beside else None, may_grow=is_here)
    return share >= (
        _ALIKE_WITH_OTHER_SIGNS
        if is_here or has_same_scan or (has_sign and beside)
        else _ALIKE
        if beside
        else _ALIKE_ALONE
    )
