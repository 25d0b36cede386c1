"""One run of ingest: from the paths and addresses that were named to searchable sources."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial

from django.db import transaction
from xxhash import xxh3_128

from iiif.fetching import is_address
from indexer import access
from indexer.describing import applying, fields
from indexer.describing.sheet import Row, Sheet
from indexer.finding import starts
from indexer.finding.folders import Folder
from indexer.finding.plan import Bundle
from indexer.limits import Refusal
from indexer.loading import pool, rehearsal
from indexer.loading.feed import Feed
from indexer.loading.gathering import Archive, Gathering, Manifest, Options, Shipment, shipments
from indexer.loading.preparing import READER_VERSION, stamp
from indexer.loading.source import Loader, Reading, tell_of_unused
from indexer.models import Receipt
from indexer.remote.harvest import Harvest
from indexer.report import Outcome, Report
from indexer.work import draining, queue
from search.models import Source


class Ingest:
    def __init__(self, options: Options, report: Report) -> None:
        self.options, self.report = options, report
        self.source_ids: set[int] = set()
        self._loader = Loader(report, pool.readers(), Feed(), options.prunes, options.sorts, options.reads_scans)

    def run(self, inputs: Sequence[str]) -> None:
        """Returns when the text is searchable."""
        if not self.options.is_dry:
            queue.try_again()
        with pool.reading(), closing(self._loader.feed):
            paths = [os.path.abspath(one) for one in inputs if not is_address(one)]
            self.report.expect(sum(map(starts.count_texts, paths)))
            found = self._shipments(paths, [one for one in inputs if is_address(one)])
            if "slug" in self.options.flags:
                self._take(list(found))()
            else:
                self._take_one_by_one(found)
            if self.options.sheet:
                self._take_rest_of(self.options.sheet)
            self._loader.feed.flush()
        if inputs and not self.report.pages_by_source and not self.report.refusals:
            scans = ", image or PDF" * self.options.reads_scans
            self.report.refuse(", ".join(inputs), f"no ALTO, PAGE or hOCR transcription{scans} was found there")
        if not self.options.is_dry:
            draining.until_searchable()

    def _shipments(self, paths: list[str], urls: list[str]) -> Iterator[Shipment]:
        for url in urls:
            try:
                harvest = Harvest(url, self.report)
                if paths and len(urls) == 1 and self._only_lends_images(harvest):
                    self.options.flags["manifest"] = url
                else:
                    yield from (Manifest(harvest, document) for document in harvest.manifests())
            except Refusal as refusal:
                self.report.refuse(url, str(refusal))
        for path in paths:
            yield from shipments(starts.folders_at(path, self.report.refuse))

    def _only_lends_images(self, harvest: Harvest) -> bool:
        has_text = any(canvas.texts for canvas in harvest.root.canvases())
        return harvest.root.kind == "manifest" and ("slug" in self.options.flags or not has_text)

    def _take_one_by_one(self, found: Iterator[Shipment]) -> None:
        """The next folder is begun before this one is finished. Archives and manifests wait: they fill the disk."""
        begun: deque[Callable[[], None]] = deque()
        for shipment in found:
            begun.append(self._take([shipment]))
            while len(begun) > isinstance(shipment, Folder):
                begun.popleft()()
        for finish in begun:
            finish()

    def _take(self, group: list[Shipment]) -> Callable[[], None]:
        """Begins on the group, and returns what finishes it."""
        signature, is_dry = self._signature(group), self.options.is_dry
        unchanged = Source.objects.filter(receipts=signature).select_related("rule").order_by("id")
        if not is_dry and (sources := list(unchanged)):
            return partial(self._pass_over, group, sources)
        gathering, refusals = Gathering(self.options, self.report, ExitStack()), self.report.refusals
        bundles: Iterator[Bundle] = (bundle for shipment in group for bundle in gathering.bundles(shipment))
        ahead = None
        if len(group) == 1 and isinstance(group[0], Folder) and not is_dry and "slug" not in self.options.flags:
            listed = list(bundles)
            bundles, ahead = iter(listed), self._loader.read_ahead(listed[0]) if listed else None
        return partial(self._finish, gathering, bundles, ahead, signature if refusals == self.report.refusals else "")

    def _finish(self, gathering: Gathering, bundles: Iterator[Bundle], ahead: Reading | None, signature: str) -> None:
        refusals, sources = self.report.refusals, []
        with gathering.workspaces:
            if "slug" in self.options.flags and (parts := list(bundles)):
                try:
                    bundles = iter([starts.joined(parts)])
                except Refusal as refusal:
                    self.report.refuse(self.options.flags["slug"], str(refusal))
            for number, bundle in enumerate(bundles):
                try:
                    if self.options.is_dry:
                        rehearsal.rehearse(bundle, self.report)
                    elif source := self._loader.load(bundle, None if number else ahead):
                        sources.append(source)
                except Refusal as refusal:
                    self.report.refuse(bundle.location, str(refusal))
        self.report.origins.clear()
        self.source_ids.update(source.id for source in sources)
        is_whole = refusals == self.report.refusals and not gathering.has_passed_over
        if signature and sources and is_whole and gathering.is_all_local:
            with transaction.atomic():
                Receipt.objects.get_or_create(signature=signature)[0].sources.set(sources)

    def _pass_over(self, group: list[Shipment], sources: list[Source]) -> None:
        self.report.advance(sum(len(one.texts) for one in group if isinstance(one, Folder)))
        for source in sources:
            self.source_ids.add(source.id)
            self.report.finish(Outcome(source.slug, pages=source.page_count, access=access.terms_of(source.rule)))
            if self.options.sheet:
                self.options.sheet.fields_for(source.location, source.folder, fields.merged(source.descriptions))

    def _signature(self, group: list[Shipment]) -> str:
        """Differs whenever loading these might give another result."""
        options = self.options
        signature = xxh3_128(repr((READER_VERSION, options.flags, options.split, options.prunes)).encode())
        signature.update(bytes([options.reads_scans, options.sorts]))
        signature.update(options.sheet.content if options.sheet else b"")
        for shipment in group:
            if isinstance(shipment, Manifest):
                return ""
            if isinstance(shipment, Archive):
                around = shipment.around
                paths = [shipment.path, *shipment.lineage, *(around.images + around.pdfs if around else ())]
            else:
                paths = [*shipment.texts, *shipment.images, *shipment.descriptions, *shipment.inner_descriptions]
                paths += shipment.pdfs + shipment.unopened_images
                signature.update(os.fsencode(shipment.location + shipment.only_document + shipment.named))
            signature.update(os.fsencode("".join([path + stamp(path) for path in sorted(paths)])))
        return signature.hexdigest()

    def _take_rest_of(self, sheet: Sheet) -> None:
        """Rows that met none of the files may describe sources loaded earlier, or name manifests to load."""
        if waiting := {row for row in sheet.rows if not row.is_matched}:
            self._describe_earlier_sources(sheet, waiting)
        for row in [row for row in sheet.rows if not row.is_matched]:
            if row.fault:
                self.report.refuse(f"{sheet.path}, {row}", row.fault)
            elif "manifest" in row.fields and "folder" not in row.keys:
                self._take_manifest(row.fields)
            else:
                is_closing = row.fields.get("access", "public") != "public" or "restricted" in row.fields
                self.report.say(f"{sheet.path}: {row} matches no source{', so it has closed NOTHING' * is_closing}")
        if sheet.unused_columns:
            self.report.say(f"{sheet.path}: these columns are not used: {', '.join(sheet.unused_columns)}")

    def _describe_earlier_sources(self, sheet: Sheet, waiting: set[Row]) -> None:
        said: dict[Source, dict[str, str]] = {}
        matches: defaultdict[Row, list[Source]] = defaultdict(list)
        for source in Source.objects.exclude(id__in=self.source_ids).iterator():
            known_as = source.location, source.folder, fields.merged(source.descriptions)
            try:
                own, above = sheet.row_for(*known_as), sheet.rows_above(source.location)
                if own in waiting or waiting.intersection(above):
                    said[source] = sheet.fields_for(*known_as) or {}
                if own and own in waiting:
                    matches[own].append(source)
            except Refusal as refusal:
                self.report.refuse(source.slug, str(refusal))
        for row, (first, *others) in matches.items():
            if others:
                cause = f"it fits both {first.slug} and {others[0].slug}; give more of the folder's path"
                self.report.refuse(f"{sheet.path}, {row}", cause)
                said = {source: given for source, given in said.items() if source not in (first, *others)}
        for source, given in () if self.options.is_dry else said.items():
            try:
                is_changed = applying.describe(source, {"sheet": given}, slug=given.get("slug", ""))
            except Refusal as refusal:
                self.report.refuse(f"{sheet.path}, for {source.slug}", str(refusal))
                continue
            outcome = Outcome(source.slug, pages=source.page_count, access=access.terms_of(source.rule))
            if is_changed:
                outcome.note("Its description has changed")
            tell_of_unused(given, source, outcome)
            if remark := access.open_elsewhere(source):
                outcome.note(remark)
            self.report.finish(outcome)

    def _take_manifest(self, row: dict[str, str]) -> None:
        try:
            harvest = Harvest(row["manifest"], self.report)
            is_many = harvest.root.kind == "collection"
            shared = {name: value for name, value in row.items() if not (is_many and name in fields.ONE_SOURCE_ONLY)}
            for document in harvest.manifests():
                self._take([Manifest(harvest, document, shared)])()
        except Refusal as refusal:
            self.report.refuse(row["manifest"], str(refusal))
