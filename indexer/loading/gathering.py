"""Makes what was named into bundles: described, paired with their images and ready to load."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from indexer import limits
from indexer.describing import fields, toml_file
from indexer.describing.sheet import Sheet
from indexer.finding import archives, bundles, folders, names, pairing, scans, starts
from indexer.finding.folders import Folder
from indexer.finding.plan import Bundle, Slot
from indexer.limits import Refusal
from indexer.remote.documents import Document
from indexer.remote.harvest import Harvest
from indexer.report import Report, counted
from search.models import Source

_UNUSED_DATE = "A date in source.toml is not used, as no page has its name"


@dataclass
class Options:
    flags: dict[str, str] = field(default_factory=dict)
    split: re.Pattern[str] | None = None
    sheet: Sheet | None = None
    prunes: bool = False
    is_dry: bool = False
    reads_scans: bool = False
    sorts: bool = False


@dataclass
class Archive:
    path: str
    lineage: tuple[str, ...]
    around: Folder | None = None
    """The folder that it is alone in, whose images and description are its own."""


@dataclass
class Manifest:
    harvest: Harvest
    document: Document
    sheet_row: dict[str, str] | None = None


Shipment = Folder | Archive | Manifest
"""What is loaded, or found to be unchanged, as a whole."""


def shipments(tree: Iterator[Folder]) -> Iterator[Folder | Archive]:
    for folder in tree:
        is_alone = len(folder.archives) == 1 and not folder.texts and not folder.subfolders
        if folder.texts or (not is_alone and (folder.images or folder.pdfs or folder.unopened_images)):
            yield folder
        for path in sorted(filter(folder.is_named, folder.archives), key=names.natural):
            yield Archive(path, folder.descriptions, folder if is_alone else None)


@dataclass
class Gathering:
    options: Options
    report: Report
    workspaces: ExitStack
    """Holds what is unpacked or fetched until its bundles are loaded."""
    is_all_local: bool = True
    has_passed_over: bool = False

    def bundles(self, shipment: Shipment, depth: int = 0) -> Iterator[Bundle]:
        try:
            if isinstance(shipment, Folder):
                yield from self._from_folder(shipment)
            elif isinstance(shipment, Archive):
                yield from self._from_archive(shipment, depth)
            else:
                yield self._from_manifest(shipment)
        except Refusal as refusal:
            name = shipment.document.url if isinstance(shipment, Manifest) else shipment.path
            self.report.refuse(name, str(refusal))

    def _from_folder(self, folder: Folder) -> Iterator[Bundle]:
        own = [folder.description] if folder.description else []
        location = self.report.as_known(folder.location or folder.path)
        pattern = self.options.split or toml_file.read(folder.lineage, own).split or _earlier_pattern(location)
        folder = self._without_sidecars(folder, location)
        found = list(bundles.split(folder, location, pattern, self.report.refuse))
        self.report.advance(len(folder.texts) - sum(len(slot.files) for bundle in found for slot in bundle.slots))
        claimed, ready = set[str](), list[Bundle]()
        for bundle in found:
            if self._describe(bundle, folder, is_alone=len(found) == 1):
                try:
                    claimed |= self._pair(bundle)
                    ready.append(bundle)
                except Refusal as refusal:
                    self.report.refuse(bundle.location, str(refusal))
        if len(ready) == len(found):  # Else a refused source's images would pass for having no transcription.
            ready += self._of_scans(folder, location, pattern, found, scans.untranscribed(folder, found, claimed))
        if self.options.reads_scans:
            self._report_unread(folder, claimed)
        for bundle in ready:
            bundle.make_stems_unique()
            self.has_passed_over |= bool(bundle.passed_over)
            if bundle.slots:
                yield bundle
            elif bundle.passed_over:
                self.report.pass_over(bundle.location, len(bundle.passed_over))

    def _without_sidecars(self, folder: Folder, location: str) -> Folder:
        if sidecars := bundles.sidecars(folder):
            folder = replace(folder, texts=[path for path in folder.texts if path not in sidecars])
            first = names.base_name(min(sidecars))
            self.report.say(
                f"{location}: Passed over {counted(len(sidecars), 'file')} not in ALTO, PAGE or hOCR, such as {first}"
            )
            self.report.advance(len(sidecars))
        return folder

    def _report_unread(self, folder: Folder, claimed: set[str]) -> None:
        for path in scans.of_other_formats(folder):
            self.report.refuse(path, "its format cannot be read; save it as JPEG, PNG, TIFF or PDF")
        for path in scans.with_unseen_pages(claimed):
            cause = "as it has a transcription. To have all its pages read, load it from a folder of its own"
            self.report.say(self.report.as_known(f"Only the first page of {path} is loaded, {cause}"))

    def _of_scans(
        self, folder: Folder, location: str, pattern: re.Pattern[str] | None, found: list[Bundle], paths: list[str]
    ) -> list[Bundle]:
        """Gives the sources that are found their scans with no transcription, and returns any new ones."""
        is_asked = self.options.reads_scans
        singles, books = scans.as_pages(paths, self.report.refuse) if is_asked else (scans.unopened(paths), {})
        blank = Bundle(folder.name, location, [], [], is_one_file=folder.is_excerpt)
        taken: dict[int, tuple[Bundle, list[Slot]]] = {}
        for owner, slot in zip(scans.owners(found, singles, blank, pattern), singles, strict=True):
            taken.setdefault(id(owner), (owner, []))[1].append(slot)
        for owner, slots in taken.values():
            owner.take_in(slots) if is_asked else owner.passed_over.extend(slots)
        new = [owner for owner, _ in taken.values() if not any(owner is one for one in found)]
        for path, slots in books.items():
            if scans.is_a_copy(slots, found):
                cause = "it has as many pages as the transcriptions beside it. To load it too, name it by itself"
                self.report.say(self.report.as_known(f"Passed over {path}, as {cause}"))
            else:
                new.append(scans.as_source(path, slots, folder, location))
        is_only = len(new) + sum(bool(one.slots) for one in found) == 1 and not folder.is_excerpt
        for bundle in [one for one in found if is_asked and id(one) in taken]:
            bundle.notes = [note for note in bundle.notes if note[0] != _UNUSED_DATE]
            _add_toml(bundle, folder, is_alone=len(found) == 1)  # Its dates may be of the scans.
        return [one for one in new if self._describe(one, folder, is_alone=is_only or (one is blank and not found))]

    def _describe(self, bundle: Bundle, folder: Folder, *, is_alone: bool) -> bool:
        try:
            _add_toml(bundle, folder, is_alone=is_alone)
            self._add_operators_words(bundle)
        except Refusal as refusal:
            self.report.refuse(bundle.location, str(refusal))
            return False
        return True

    def _from_archive(self, archive: Archive, depth: int) -> Iterator[Bundle]:
        if depth >= limits.DEEPEST_NESTING:
            raise Refusal(f"archives lie more than {limits.DEEPEST_NESTING} deep inside each other")
        workspace = self.workspaces.enter_context(archives.workspace())
        self.report.origins[str(workspace)] = self.report.as_known(archive.path)
        archives.unpack(archive.path, workspace, self.report.refuse)
        self.report.expect(starts.count_texts(str(workspace)))
        name = names.without_archive_suffix(names.base_name(archive.path))
        root = folders.read([str(workspace)], name, self.report.refuse)
        root.lineage = archive.lineage
        inside = list(shipments(folders.walk(root, self.report.refuse)))
        if around := archive.around:
            if len(inside) == 1 and isinstance(only := inside[0], Folder):
                only.description = only.description or around.description
                if only.texts and not only.images:
                    only.images, around = around.images, replace(around, images=[])
            if around.images or around.pdfs:
                inside.append(around)
        for shipment in inside:
            yield from self.bundles(shipment, depth + 1)

    def _from_manifest(self, manifest: Manifest) -> Bundle:
        self.is_all_local = False
        workspace = self.workspaces.enter_context(tempfile.TemporaryDirectory())
        bundle = manifest.harvest.bundle(manifest.document, Path(workspace))
        self._add_operators_words(bundle)
        if manifest.sheet_row is not None:
            bundle.descriptions["sheet"] = manifest.sheet_row
        manifest.harvest.look_up_images(bundle)
        return bundle

    def _add_operators_words(self, bundle: Bundle) -> None:
        sheet = self.options.sheet
        if sheet and (said := sheet.fields_for(bundle.location, bundle.name, fields.merged(bundle.descriptions))):
            bundle.descriptions["sheet"] = said
        split = {"split": self.options.split.pattern} if self.options.split else {}
        bundle.descriptions["flags"] = self.options.flags | split

    def _pair(self, bundle: Bundle) -> set[str]:
        """Returns the paths of the images that have a transcription."""
        if not (url := fields.merged(bundle.descriptions).get("manifest")):
            return pairing.pair(bundle)
        self.is_all_local, own = False, {picture.path for picture in bundle.pictures}
        try:
            harvest = Harvest(url, self.report, is_named=self._is_operators(bundle))
            harvest.lend_images(bundle)
        except Refusal as refusal:
            raise Refusal(f"its manifest, {url}: {refusal}") from refusal
        pairing.pair(bundle)
        harvest.look_up_images(bundle)
        return own

    def _is_operators(self, bundle: Bundle) -> bool:
        """Whether the operator named the manifest. A source.toml inside an archive is someone else's word."""
        is_given = any("manifest" in bundle.descriptions.get(origin, {}) for origin in ("sheet", "flags"))
        return is_given or os.path.exists(bundle.location)


def _add_toml(bundle: Bundle, folder: Folder, *, is_alone: bool) -> None:
    files = (file for slot in bundle.slots for file in ([slot.pictures[0][0].path] if slot.is_scan else slot.files))
    folders_used = {os.path.dirname(file) + "/" for file in files} if folder.inner_descriptions else set()
    inner = [
        path
        for path in folder.inner_descriptions
        if any(one.startswith(os.path.dirname(path) + "/") for one in folders_used)
    ]
    own = [folder.description] if folder.description and is_alone else []
    if folder.descriptions or inner:
        described = toml_file.read(folder.lineage if own else folder.descriptions, own + inner)
        bundle.descriptions["toml"] = described.fields
        for slot in bundle.slots:
            slot.period = described.dates.get(slot.stem, slot.period or "")
        for stem in described.dates.keys() - {slot.stem for slot in bundle.slots} if own else ():
            bundle.notes.append((_UNUSED_DATE, stem))


def _earlier_pattern(location: str) -> re.Pattern[str] | None:
    """A folder that has been split stays so."""
    parts = Source.objects.filter(location__startswith=f"{location}/", descriptions__flags__has_key="split")
    part = next((one for one in parts[:50] if os.path.dirname(one.location) == location), None)
    return re.compile(part.descriptions["flags"]["split"]) if part and not os.path.isdir(part.location) else None
