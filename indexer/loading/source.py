"""Loads one source, changing only what has changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Q

from indexer import access, removal
from indexer.correcting import reloading
from indexer.describing import applying, fields, terms
from indexer.finding import names
from indexer.finding.plan import Bundle, Part, Slot
from indexer.limits import Refusal
from indexer.loading import matching, resuming, storing
from indexer.loading.batches import in_batches
from indexer.loading.feed import Feed
from indexer.loading.identity import Recognition
from indexer.loading.matching import Job
from indexer.loading.pool import Pool
from indexer.loading.preparing import Known, Preparation, Prepared, as_it_is, prepare_all, refused
from indexer.locking import lock_sources
from indexer.mentions.asking import relink
from indexer.models import Receipt
from indexer.report import Outcome, Report, counted, without_text
from indexer.sorting import asking as sorting
from search import changes, database
from search.models import AccessRule, FormerSlug, Source
from search.transcript import NO_FILE, UNREAD

_MOST_PAGES_AWAITED = 32

Reading = Iterator[tuple[list[Job], list[Preparation]]]


@dataclass
class Loader:
    report: Report
    pool: Pool
    feed: Feed
    prunes: bool
    sorts: bool = False
    reads_scans: bool = False

    def read_ahead(self, bundle: Bundle) -> Reading | None:
        """Starts reading a source that seems new, so that the cores are busy while the one before it is stored."""
        if Source.objects.filter(Q(location=bundle.location) | Q(folder=bundle.name)).exists():
            return None
        return in_batches(self.pool, prepare_all, matching.by_stem(bundle.slots, []), refused)

    def load(self, bundle: Bundle, ahead: Reading | None = None) -> Source | None:
        recognition = Recognition(bundle)
        if ahead and len(bundle.slots) <= _MOST_PAGES_AWAITED:  # Among so few, a page read twice would count.
            read = list(ahead)
            recognition.learn(page for _, preparations in read for done in preparations for page in done.pages)
            ahead = iter(read)
        with database.locked(database.Lock.NAMING):
            source = recognition.source() or _create(recognition)
        with database.locked(database.Lock.SOURCE, source.id):
            if not Source.objects.filter(id=source.id).exists():  # Removed while we waited.
                return self.load(bundle)
            outcome = _SourceLoad(self, bundle, source).run(ahead)
            if not outcome.pages:
                removal.remove(source)
                for note in outcome.notes:
                    self.report.say(f"{bundle.location}: {note}")
                return None
        self.report.finish(outcome)
        return source


def new_source(recognition: Recognition) -> Source:
    """Not yet saved. If it may be a new reading of something closed, it is closed too."""
    bundle, described = recognition.bundle, recognition.described
    if original := recognition.closed_original():
        raise Refusal(f"it may be a copy of the closed pages of {original.slug}. To load it, name it with --access")
    if "access" not in described:
        if masked := recognition.masked_neighbour():
            bundle.descriptions["detected"] = {"access": "staff"}
            cause = f"{masked.slug}, from the same place, has masks by staff that this lacks"
            bundle.notes.append((f"It is for staff, as {cause}. Open it in the admin, or with --access", ""))
        elif neighbour := recognition.closed_neighbour():
            ranges = () if "restricted" in described else access.ranges_of(neighbour)
            rules = [access.terms_of(neighbour.rule), *(one.terms for one in ranges)]
            bundle.descriptions["detected"] = {"access": terms.strictest(map(str, rules))}
            bundle.notes.append(
                (f"It is closed like {neighbour.slug}, from the same place. Open it in the admin, or with --access", "")
            )
        elif double := recognition.closed_double():
            bundle.notes.append(
                (
                    f"It is PUBLIC, but has pages of the closed {double.slug}. Close it in the admin, or with --access",
                    "",
                )
            )
    slug = described.get("slug") or applying.free_slug(bundle.name, Source, FormerSlug)
    return Source(slug=slug, folder=bundle.name, location=bundle.location)


def tell_of_unused(given: dict[str, str], source: Source, outcome: Outcome) -> None:
    standing = fields.merged(source.descriptions)
    for name in fields.DESCRIBING:
        if given.get(name, standing.get(name)) != standing.get(name):
            outcome.note("Not used, as a flag, a sheet or the admin has said otherwise", f"{name} “{given[name]}”")


def _create(recognition: Recognition) -> Source:
    source = new_source(recognition)
    applying.describe(source, recognition.bundle.descriptions)
    return source


class _SourceLoad:
    def __init__(self, loader: Loader, bundle: Bundle, source: Source) -> None:
        self.loader, self.bundle, self.source = loader, bundle, source
        self.known = storing.known_pages(source)
        self.former = resuming.begin(source, self.known)
        self.outcome = Outcome(source.slug, is_new=not self.known)
        self.prefix = f"{bundle.name.lower()}/"
        self.order: dict[int, str] = {}

    def run(self, ahead: Reading | None) -> Outcome:
        source, outcome = self.source, self.outcome
        Receipt.objects.filter(sources=source).delete()
        self._describe()
        for remark, name in self.bundle.notes:
            outcome.note(remark, name)
        self._keep_what_was_read()
        if self.known or not ahead:
            ahead = in_batches(self.loader.pool, prepare_all, self._jobs(), refused)
        for batch, preparations in ahead:
            self._store(batch, preparations)
            self.loader.report.advance(sum(len(slot.files) for slot, _ in batch))
        self._put_in_order()
        if not source.language and (detected := applying.detect_language(source)):
            outcome.note(f"No language is given; it seems to be “{detected}”")
        if not source.period and source.pages.filter(period="").exists():
            outcome.note(
                "No period is given, so a search by period leaves it out. Give one in the admin, or with --period"
            )
        outcome.pages, outcome.access = source.page_count, access.terms_of(source.rule)
        self._tell_of_access()
        if self.known and (adrift := reloading.to_review().filter(sheet__source=source).count()):
            outcome.note(f"{counted(adrift, 'corrected line')} without a place now; see /review/corrections/")
        outcome.without_scan = source.pages.filter(scan_digest=None).count()
        return outcome

    def _describe(self) -> None:
        bundle, source = self.bundle, self.source
        if self._is_one_of_several():
            self._leave_the_others_closed()
        Source.objects.filter(id=source.id).update(folder=source.folder or bundle.name, location=bundle.location)
        given = fields.merged(bundle.descriptions)
        is_former = FormerSlug.objects.filter(slug=given.get("slug")).exists()
        slug = "" if is_former and "slug" not in bundle.descriptions.get("flags", {}) else given.get("slug", "")
        if applying.describe(source, bundle.descriptions, slug=slug, is_loading=True):
            self.outcome.slug = source.slug
            self.outcome.note("Its description has changed")
        tell_of_unused(given, source, self.outcome)

    def _keep_what_was_read(self) -> None:
        """Scans that an earlier load had read are still among the files, though this one reads none."""
        read = {page.stem.removeprefix(self.prefix) for page in self.known if page.file_digest == NO_FILE}
        scans = [(slot, slot.stem.removeprefix(self.prefix) in read) for slot in self.bundle.passed_over]
        self.bundle.take_in([Slot(slot.stem, []) for slot, is_read in scans if is_read])
        left = [slot.name for slot, is_read in scans if not is_read]
        for name in left:
            self.outcome.note(without_text(len(left)), name)

    def _is_one_of_several(self) -> bool:
        """Of the folders that were loaded as this source."""
        return any(page.stem.startswith(self.prefix) for page in self.known)

    def _leave_the_others_closed(self) -> None:
        """What is said of one folder cannot open the rest, and its page numbers are not the whole's."""
        for origin in self.bundle.descriptions.keys() & {"toml", "sheet"}:
            given, standing = self.bundle.descriptions[origin], fields.merged(self.source.descriptions)
            given = {name: value for name, value in given.items() if name != "restricted"}
            if self.bundle.descriptions[origin].get("restricted", self._ranges()) != self._ranges():
                self.outcome.note("Its closed pages are NOT used, as it is one of several folders; use --restricted")
            if "access" in given:
                given["access"] = terms.strictest([given["access"], standing.get("access", "public")])
            self.bundle.descriptions[origin] = given

    def _tell_of_access(self) -> None:
        source, outcome = self.source, self.outcome
        if ranges := access.ranges_of(source):
            outcome.note(f"These pages are closed beyond the source: {terms.written_ranges(ranges)}")
        if any(one.last > source.page_count for one in terms.parse_ranges(source.restricted)):
            outcome.note(f"“{source.restricted}” names pages past its last. They count from 1, whatever the files say")
        if remark := access.open_elsewhere(source):
            outcome.note(remark)
        if masked := source.pages.filter(blackouts__isnull=False).exclude(text_digest=UNREAD).count():
            outcome.note(f"{counted(masked, 'page')} with masks, which staff can check at /review/")

    def _jobs(self) -> list[Job]:
        slots = self.bundle.slots
        for slot in slots if self._is_one_of_several() else ():
            slot.stem = self.prefix + slot.stem.removeprefix(self.prefix)
        jobs = matching.by_stem(slots, self.known)
        if not self.known:
            return jobs
        read = in_batches(self.loader.pool, matching.digests, jobs, lambda _: dict[str, int]())
        delivered = (own for _, found in read for own in found)
        return matching.by_content(jobs, delivered, self.known)

    def _store(self, jobs: list[Job], preparations: list[Preparation]) -> None:
        pairs = [pair for job, done in zip(jobs, preparations, strict=True) for pair in self._paired(job, done)]
        new = [page for page, known in pairs if known is None]
        with transaction.atomic():
            # The admin may change its access at any time, and these pages must get the rule that stands.
            lock_sources(self.source.id)
            self.source.refresh_from_db()
            stored = [(page, known) for page, known in pairs if known]
            corrected = reloading.corrected_among([known.id for page, known in stored if page.served])
            changed = sum(storing.update(page, known, is_corrected=known.id in corrected) for page, known in stored)
            ids, writes = storing.add(self.source, new, self._rule_of_new_pages()) if new else ([], [])
            if new or changed:
                Source.objects.filter(id=self.source.id).update(page_count=F("page_count") + len(new))
                self.source.page_count += len(new)
                changes.record(self.source)
        self.loader.feed.add(writes)
        self.outcome.added += len(new)
        self.outcome.changed += changed
        new_ids = iter(ids)
        self.order |= {known.id if known else next(new_ids): page.stem for page, known in pairs}

    def _rule_of_new_pages(self) -> AccessRule | None:
        """Where some pages are closed, a new one is for staff until its number is known."""
        has_ranges = terms.parse_ranges(self._ranges()) or self.source.pages.filter(own_rule__isnull=False).exists()
        return access.unsettled() if has_ranges or self.source.closed_pages.exists() else None

    def _ranges(self) -> str:
        return fields.merged(self.source.descriptions).get("restricted", "")

    def _paired(self, job: Job, done: Preparation) -> list[tuple[Prepared, Known | None]]:
        slot, stored = job
        done.tell(self.loader.report, self.outcome)
        if not done.pages and (done.refusals or not slot.files):  # What was loaded from the file before still stands.
            return [(as_it_is(known), known) for known in stored.values()]
        return [(page, stored.get(page.stem)) for page in done.pages]

    @transaction.atomic
    def _put_in_order(self) -> None:
        lock_sources(self.source.id)
        self.source.refresh_from_db()
        absent = {page.id: page.stem for page in self.known if page.id not in self.order}
        ids = list(self.order)
        new = (self.order.keys() | absent.keys()) - self.former.keys()
        closed_as = None
        if new and self._may_have_lost_a_closed_page():
            closed_as = terms.Terms("staff")
            self.outcome.note(
                "Its new pages are for staff, as one of them may be a closed page. Free them in the admin"
            )
        if kept := self._prune(absent):
            ids = (
                self._among_the_absent(kept)
                if new
                else [p.id for p in self.known if p.id in kept or p.id in self.order]
            )
        is_divided_anew = False
        if self.bundle.parts or self.bundle.origin:  # Files that come without their METS leave its structure be.
            structure = _structure(self.bundle.parts, {stem: id_ for id_, stem in self.order.items()})
            is_divided_anew = bool(
                Source.objects.filter(id=self.source.id).exclude(structure=structure).update(structure=structure)
            )
        has_returned = bool(self.known) and reloading.bring_back(self.source, new.intersection(ids))
        has_moved = bool(self.known and storing.renumber(ids))
        if (
            access.settle(self.source, self._ranges(), closed_as)
            or has_moved
            or has_returned
            or self.outcome.removed
            or is_divided_anew
        ):
            relink(self.source.id)
            changes.record(self.source)
        if self.loader.sorts or any(slot.is_scan for slot in self.bundle.slots):
            sorting.begin(self.source)
        else:
            sorting.follow(self.source)
        resuming.end(self.source)

    def _prune(self, absent: dict[int, str]) -> dict[int, str]:
        """Gives back those that are kept. Without --ocr, no scan is looked for, so none is known to be gone."""
        scans = set() if self.loader.reads_scans else {page.id for page in self.known if page.file_digest == NO_FILE}
        kept = {id_: stem for id_, stem in absent.items() if id_ in scans or not self.loader.prunes}
        if gone := [id_ for id_ in absent if id_ not in kept]:
            self.outcome.removed = removal.remove_pages(self.source, gone)
        for id_, stem in kept.items():
            if id_ in scans:
                self.outcome.note(
                    "Kept, as they were loaded with --ocr (--ocr --prune removes any that are gone)", stem
                )
            else:
                self.outcome.note("Kept, though no longer among the files (--prune removes them)", stem)
        return kept

    def _may_have_lost_a_closed_page(self) -> bool:
        """A page that has both another name and another text, and no scan to be known by, comes as a new one."""
        if self._ranges() != self.source.restricted:
            return False
        has_renamed = any(self.order.get(page.id, page.stem) != page.stem for page in self.former.values())
        closed = self.source.pages.filter(own_rule__isnull=False)
        now = {id_: digests for id_, *digests in closed.values_list("id", "text_digest", "scan_digest")}

        def is_lost(page: resuming.Former) -> bool:
            if page.id not in self.order:
                return has_renamed or self.loader.prunes
            text, scan = now[page.id]
            return has_renamed and text != page.text_digest and (scan is None or scan != page.scan_digest)

        return any(is_lost(page) for page in self.former.values() if page.id in now)

    def _among_the_absent(self, absent: dict[int, str]) -> list[int]:
        """Some pages only were delivered: new pages fall in by number or name."""
        stems = absent | self.order
        numbers = dict(self.source.pages.values_list("id", "original_number"))
        is_numbered = None not in numbers.values()
        return sorted(stems, key=lambda id_: (numbers[id_] if is_numbered else 0, names.natural(stems[id_])))


def _structure(parts: list[Part], page_ids: dict[str, int]) -> list[dict[str, object]]:
    return [
        {
            "label": part.label,
            "pages": list(dict.fromkeys(page_ids[slot.stem] for slot in part.slots if slot.stem in page_ids)),
            "parts": _structure(part.parts, page_ids),
        }
        for part in parts
    ]
