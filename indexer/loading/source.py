"""Loads one source, changing only what has changed."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F

from indexer import removal
from indexer.describing import applying, fields, language
from indexer.finding import names
from indexer.finding.plan import Bundle, Slot
from indexer.loading import identity, storing
from indexer.loading.feed import Feed
from indexer.loading.pool import CORES, Pool
from indexer.loading.preparing import Known, Preparation, Prepared, prepare, prepare_all
from indexer.models import Receipt
from indexer.report import Outcome, Report
from search import changes, database
from search.models import FormerSlug, Source

_BATCH_BYTES = 6_000_000
_LEAST_BYTES_FOR_POOL = 1_000_000  # Below this, handing the files over costs more than reading them.

Job = tuple[Slot, dict[str, Known]]


@dataclass
class Loader:
    report: Report
    pool: Pool
    feed: Feed
    prunes: bool

    def load(self, bundle: Bundle) -> Source | None:
        with database.locked(database.Lock.NAMING):
            source = identity.recognise(bundle) or _create(bundle)
        with database.locked(database.Lock.SOURCE, source.id):
            if not Source.objects.filter(id=source.id).exists():  # Removed while we waited.
                return self.load(bundle)
            outcome = _SourceLoad(self, bundle, source).run()
            if not outcome.pages:
                removal.remove(source)
                for note in outcome.notes:
                    self.report.say(f"{bundle.location}: {note}")
                return None
        self.report.finish(outcome)
        return source


def _create(bundle: Bundle) -> Source:
    slug = fields.merged(bundle.descriptions).get("slug") or applying.free_slug(bundle.name, Source, FormerSlug)
    source = Source(slug=slug, folder=bundle.name, location=bundle.location)
    applying.describe(source, bundle.descriptions)
    return source


class _SourceLoad:
    def __init__(self, loader: Loader, bundle: Bundle, source: Source) -> None:
        self.loader, self.bundle, self.source = loader, bundle, source
        self.known = storing.known_pages(source)
        self.outcome = Outcome(source.slug, is_new=not self.known)
        self.order: dict[int, str] = {}
        self.text_sample = language.Sample(len(bundle.slots))
        delivered = {slot.stem for slot in bundle.slots}
        self.by_slot: defaultdict[str, dict[str, Known]] = defaultdict(dict)
        # Pages whose files are gone may turn up under other names.
        self.strays: defaultdict[int, list[Known]] = defaultdict(list)
        for page in self.known.values():
            stem = page.stem if page.stem in delivered else page.stem.rpartition("#")[0]
            if stem in delivered:
                self.by_slot[stem][page.stem] = page
            else:
                self.strays[page.text_digest].append(page)

    def run(self) -> Outcome:
        bundle, source, outcome = self.bundle, self.source, self.outcome
        Receipt.objects.filter(sources=source).delete()
        self._describe()
        for remark, name in bundle.notes:
            outcome.note(remark, name)
        batches = list(self._batches())
        prepared = self.loader.pool.map(prepare_all, batches) if len(batches) > 1 else map(prepare_all, batches)
        for batch, preparations in zip(batches, prepared, strict=True):
            self._store([slot for slot, _ in batch], preparations)
            self.loader.report.advance(sum(len(slot.files) for slot, _ in batch))
        self._put_in_order()
        if not source.language and (detected := self.text_sample.language()):
            applying.describe(source, {"detected": {"language": detected}})
            outcome.note(f"No language is given; it seems to be “{detected}”")
        if not source.period and source.pages.filter(period="").exists():
            outcome.note("No period is given, so a search by period leaves it out. Give one with --period")
        outcome.pages = source.page_count
        outcome.without_scan = source.pages.filter(scan_digest=None).count()
        return outcome

    def _describe(self) -> None:
        bundle, source = self.bundle, self.source
        Source.objects.filter(id=source.id).update(folder=source.folder or bundle.name, location=bundle.location)
        descriptions = dict(bundle.descriptions)
        slug = fields.merged(descriptions).get("slug", "")
        # Flags add up from load to load, as nobody repeats them all.
        descriptions["flags"] = source.descriptions.get("flags", {}) | descriptions.get("flags", {})
        is_former = FormerSlug.objects.filter(slug=slug).exists() and "slug" not in bundle.descriptions.get("flags", {})
        if applying.describe(source, descriptions, slug="" if is_former else slug):
            self.outcome.slug = source.slug
            self.outcome.note("Its description has changed")

    def _batches(self) -> Iterator[list[Job]]:
        slots = self.bundle.slots
        sizes = [_size(slot) for slot in slots]
        limit = min(max(sum(sizes) / CORES, _LEAST_BYTES_FOR_POOL), _BATCH_BYTES)
        batch: list[Job] = []
        filled = 0
        for slot, size in zip(slots, sizes, strict=True):
            batch.append((slot, self.by_slot.get(slot.stem, {})))
            if (filled := filled + size) >= limit:
                yield batch
                batch, filled = [], 0
        if batch:
            yield batch

    def _store(self, slots: list[Slot], preparations: list[Preparation]) -> None:
        pairs = [pair for slot, done in zip(slots, preparations, strict=True) for pair in self._matched(slot, done)]
        new = [page for page, known in pairs if known is None]
        with transaction.atomic():
            # The admin may change its access at any time, and these pages must get the rule that stands.
            self.source.refresh_from_db(from_queryset=Source.objects.select_for_update(no_key=True))
            changed = sum(storing.update(page, known) for page, known in pairs if known)
            ids, writes = storing.add(self.source, new, self.source.page_count + 1) if new else ([], [])
            if new or changed:
                Source.objects.filter(id=self.source.id).update(page_count=F("page_count") + len(new))
                self.source.page_count += len(new)
                changes.record(self.source)
        self.loader.feed.add(writes)
        self.outcome.added += len(new)
        self.outcome.changed += changed
        new_ids = iter(ids)
        self.order |= {known.id if known else next(new_ids): page.stem for page, known in pairs}

    def _matched(self, slot: Slot, done: Preparation) -> Iterator[tuple[Prepared, Known | None]]:
        """Each page with the stored one that it is: by stem, then by content."""
        done.tell(self.loader.report, self.outcome)
        if not done.pages and (done.refusals or not slot.files):  # What was loaded from the file before still stands.
            yield from ((_as_it_is(known), known) for known in self.by_slot.get(slot.stem, {}).values())
        for number, page in enumerate(done.pages):
            known = self.known.get(page.stem)
            if known is None and self.strays.get(page.text_digest):
                known = self.strays[page.text_digest].pop(0)
                page = prepare(slot, {page.stem: known}).pages[number]
            if page.served and not self.source.language:
                self.text_sample.add(page.served)
            yield page, known

    @transaction.atomic
    def _put_in_order(self) -> None:
        absent = {page.id: page.stem for page in self.known.values() if page.id not in self.order}
        ids = list(self.order)
        if absent and self.loader.prunes:
            self.outcome.removed = removal.remove_pages(self.source, list(absent))
        elif absent:
            for stem in absent.values():
                self.outcome.note("Kept, though no longer among the files (--prune removes them)", stem)
            ids = self._among_the_absent(absent)
        if (self.known and storing.renumber(ids)) or self.outcome.removed:
            changes.record(self.source)

    def _among_the_absent(self, absent: dict[int, str]) -> list[int]:
        """Some pages only were delivered: the stored order stands, or new pages fall in by number or name."""
        if not self.outcome.added:
            return [page.id for page in self.known.values()]
        stems = absent | self.order
        numbers = dict(self.source.pages.values_list("id", "original_number"))
        is_numbered = None not in numbers.values()
        return sorted(stems, key=lambda id_: (numbers[id_] if is_numbered else 0, names.natural(stems[id_])))


def _as_it_is(known: Known) -> Prepared:
    return Prepared(known.stem, known.file_digest, known.text_digest, known.scan, known.original_number, known.period)


def _size(slot: Slot) -> int:
    with suppress(OSError):
        return sum(map(os.path.getsize, slot.files)) + 2000
    return 0
