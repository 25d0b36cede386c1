"""Makes what was named into bundles: described, paired with their images and ready to load."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from indexer import limits
from indexer.describing import fields, toml_file
from indexer.describing.sheet import Sheet
from indexer.finding import archives, bundles, folders, names, pairing, starts
from indexer.finding.folders import Folder
from indexer.finding.plan import Bundle
from indexer.limits import Refusal
from indexer.remote.documents import Document
from indexer.remote.harvest import Harvest
from indexer.report import Report


@dataclass
class Options:
    flags: dict[str, str] = field(default_factory=dict)
    split: re.Pattern[str] | None = None
    sheet: Sheet | None = None
    prunes: bool = False
    is_dry: bool = False


@dataclass
class Archive:
    path: str
    lineage: tuple[str, ...]


@dataclass
class Manifest:
    harvest: Harvest
    document: Document
    sheet_row: dict[str, str] | None = None


Shipment = Folder | Archive | Manifest
"""What is loaded, or found to be unchanged, as a whole."""


def shipments(tree: Iterator[Folder]) -> Iterator[Folder | Archive]:
    for folder in tree:
        if folder.texts:
            yield folder
        for path in sorted(folder.archives, key=names.natural):
            yield Archive(path, folder.descriptions)


@dataclass
class Gathering:
    options: Options
    report: Report
    workspaces: ExitStack
    """Holds what is unpacked or fetched until its bundles are loaded."""
    is_all_local: bool = True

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
        described = toml_file.read(folder.lineage, folder.description)
        location = self.report.as_known(folder.location or folder.path)
        found = list(bundles.split(folder, location, self.options.split or described.split, self.report.refuse))
        self.report.advance(len(folder.texts) - sum(len(slot.files) for bundle in found for slot in bundle.slots))
        for bundle in found:
            if folder.descriptions:
                left_out = fields.ONE_SOURCE_ONLY if len(found) > 1 else ()
                bundle.descriptions["toml"] = {k: v for k, v in described.fields.items() if k not in left_out}
            for slot in bundle.slots:
                slot.period = described.dates.get(slot.stem, slot.period)
            try:
                self._add_operators_words(bundle)
                self._pair(bundle)
            except Refusal as refusal:
                self.report.refuse(bundle.location, str(refusal))
            else:
                yield bundle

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
        for shipment in shipments(folders.walk(root, self.report.refuse)):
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
        if sheet and (row := sheet.row_for(bundle.location, bundle.name, fields.merged(bundle.descriptions))):
            bundle.descriptions["sheet"] = row.fields
        bundle.descriptions["flags"] = self.options.flags

    def _pair(self, bundle: Bundle) -> None:
        if not (url := fields.merged(bundle.descriptions).get("manifest")):
            pairing.pair(bundle)
            return
        self.is_all_local = False
        try:
            harvest = Harvest(url, self.report, is_named=self._is_operators(bundle))
            harvest.lend_images(bundle)
        except Refusal as refusal:
            raise Refusal(f"its manifest, {url}: {refusal}") from refusal
        pairing.pair(bundle)
        harvest.look_up_images(bundle)

    def _is_operators(self, bundle: Bundle) -> bool:
        """Whether the operator named the manifest. A source.toml inside an archive is someone else's word."""
        is_given = any("manifest" in bundle.descriptions.get(origin, {}) for origin in ("sheet", "flags"))
        return is_given or os.path.exists(bundle.location)
