"""Sorts a folder's files into sources, and each source's into pages."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator

from indexer.describing import embedded
from indexer.finding import mets, names, peeking, structure
from indexer.finding.folders import Complaint, Folder
from indexer.finding.plan import Bundle, Picture, Slot
from indexer.limits import Refusal
from indexer.readers import formats
from indexer.readers.markup import Element

_METADATA = {"mets", "mods", "modscollection", "trpdocmetadata", "mix", "batch", "premis", "dc", "film"}
_KNOWN = _METADATA | formats.KINDS


def sidecars(folder: Folder) -> set[str]:
    """XML that describes a scan and does not read it. Paired with the scan, it would keep that from being read."""

    def is_sidecar(path: str) -> bool:
        try:
            return mets.kind_of(path) not in _KNOWN and not peeking.readings(path)
        except Refusal:  # It is reported when the page is loaded.
            return False

    return set(filter(is_sidecar, folder.texts if folder.images or folder.pdfs else ()))


def split(folder: Folder, location: str, pattern: re.Pattern[str] | None, complain: Complaint) -> Iterator[Bundle]:
    """A source is a METS document; or else the folder, or each part of it that `pattern` names."""
    documents: dict[str, dict[str, Element]] = defaultdict(dict)
    pages: dict[str, Slot] = {}
    for path in sorted(folder.texts):
        if (kind := mets.kind_of(path)) not in _METADATA:
            stem = folder.other_readings.get(path) or names.stem(path)
            pages.setdefault(stem, Slot(stem, [])).files.append(path)
        elif kind in ("mets", "mods", "trpdocmetadata"):
            try:
                documents[kind][path] = peeking.tree(path)
            except Refusal as refusal:
                complain(path, str(refusal))
    pictures = [Picture.of_file(path) for path in folder.images]
    pictures.sort(key=lambda picture: names.natural(picture.name))

    bundles = [_from_mets(folder, path, root, pages, pictures) for path, root in documents["mets"].items()]
    if pages or len(bundles) > 1:  # A lone document may describe scans that have no text.
        bundles = [bundle for bundle in bundles if bundle.slots]
    rest = [pages[stem] for stem in sorted(pages, key=names.natural)]
    if folder.only_document:
        rest = []
    if len(bundles) == 1:
        bundles[0].slots += rest
    elif rest:
        bundles.append(Bundle(folder.name, "", rest, pictures))
    homes = set(map(names.home_of, folder.texts)) if pictures else set()
    for bundle in bundles:
        bundle.location = location
        bundle.shares_pictures = bundle.is_one_file = folder.is_excerpt
        if len(bundles) == 1:
            bundle.name = folder.name
            embedded.describe_from_beside(bundle, documents["mods"], documents["trpdocmetadata"])
        else:
            bundle.location += f"/{bundle.name}"
            bundle.shares_pictures = True
        if folder.only_document in ("", bundle.origin):
            for part in _split_by_name(bundle, pattern) if pattern else [bundle]:
                part.homes = homes
                yield part


def _from_mets(folder: Folder, path: str, root: Element, pages: dict[str, Slot], pictures: list[Picture]) -> Bundle:
    """Takes out of `pages` those that the document lists."""
    bundle = Bundle(re.sub(r"[._-]?mets[._-]?", "", names.stem(path)) or folder.name, "", [], pictures, origin=path)
    base = os.path.dirname(path)
    by_path = {
        names.readable(os.path.relpath(file, base)).lower(): file for slot in pages.values() for file in slot.files
    }
    dates = embedded.describe_from_mets(bundle, root)
    slots: dict[str, Slot] = {}
    for leaf in mets.leaves(root):
        listed = [name for name in leaf.files if not name.lower().endswith(names.IMAGE_SUFFIXES)]
        stems = dict.fromkeys(names.stem(name) for name in listed or leaf.files)
        # Several documents in one folder may each have a 0001.xml, in subfolders of their own.
        exact = {by_path[name.lower()] for name in listed if name.lower() in by_path}
        own_folders = {os.path.dirname(file) for file in exact}
        files = []
        for stem in [stem for stem in stems if stem in pages]:
            taken = [f for f in pages[stem].files if f in exact or not exact or _is_beside(f, own_folders)]
            files += taken
            pages[stem].files = [file for file in pages[stem].files if file not in taken]
            if not pages[stem].files:
                del pages[stem]
        if files:
            images = [name for name in leaf.files if name not in listed]
            period = next((dates[one] for one in leaf.description_ids if one in dates), None)
            bundle.slots.append(Slot(names.stem(files[0]), files, images, leaf.order, period))
            slots |= dict.fromkeys(leaf.ids, bundle.slots[-1])
        elif missing := [name for name in listed if name.lower().endswith(formats.SUFFIXES)]:
            bundle.notes.append(("Listed in METS, but not there", names.base_name(missing[0])))
    bundle.parts = structure.parts(root, slots)
    return bundle


def _is_beside(file: str, folders: set[str]) -> bool:
    folder = os.path.dirname(file)
    return folder in folders or names.is_part_folder(os.path.basename(folder))


def part_named(slot: Slot, pattern: re.Pattern[str]) -> str:
    found = pattern.search(slot.name)
    return (found[1 if pattern.groups else 0] or "") if found else ""


def _split_by_name(bundle: Bundle, pattern: re.Pattern[str]) -> Iterator[Bundle]:
    """Files whose names give the same first group, or the same match, are one source."""
    groups: dict[str, list[Slot]] = defaultdict(list)
    for slot in bundle.slots:
        groups[part_named(slot, pattern)].append(slot)
    for name, slots in groups.items():
        shared = {
            origin: fields.keys() - {"title", "id", "reference"} for origin, fields in bundle.descriptions.items()
        }
        descriptions = {
            origin: {key: bundle.descriptions[origin][key] for key in keys} for origin, keys in shared.items()
        }
        location = f"{bundle.location}/{name}"
        yield Bundle(
            name or bundle.name,
            location,
            slots,
            bundle.pictures,
            descriptions,
            shares_pictures=True,
            whole=bundle.location,
        )
