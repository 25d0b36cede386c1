"""Turns a path that the operator named into the folders to load."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from indexer.describing import fields, terms
from indexer.finding import folders, mets, names
from indexer.finding.folders import Complaint, Folder
from indexer.finding.plan import Bundle
from indexer.limits import Refusal
from indexer.readers import formats


def folders_at(path: str, complain: Complaint) -> Iterator[Folder]:
    """A file or a part folder is read with the images and the description that lie around it."""
    is_file = os.path.isfile(path)
    root = os.path.dirname(path) if is_file else path
    if names.is_part_folder(os.path.basename(root)):
        root = os.path.dirname(root)
    name = names.readable(os.path.basename(root))
    lineage = tuple(filter(None, map(folders.description_in, reversed(Path(root).parents))))
    if root == path:
        yield from folders.walk(replace(folders.read([root], name, complain), lineage=lineage), complain)
        return

    def within(paths: list[str]) -> list[str]:
        return [one for one in paths if one == path or one.startswith(path + os.sep)]

    around = folders.read([root], name, lambda where, cause: complain(where, cause) if within([where]) else None)
    around.location, around.lineage, around.named = path, lineage, path
    scanned = set(map(names.stem, within(around.images)))
    of_the_scans = [one for one in around.texts if names.stem(one) in scanned]
    if not is_file:
        around.texts, around.archives = within(around.texts) or of_the_scans, within(around.archives)
        around.subfolders = {name: paths for name, paths in around.subfolders.items() if within(paths)}
        yield from folders.walk(around, complain)
    elif path.lower().endswith(names.ARCHIVE_SUFFIXES):
        is_alone = around.archives == [path] and not around.texts
        yield replace(around, subfolders={}) if is_alone else Folder(root, name, around.descriptions, archives=[path])
    elif mets.kind_of(path) == "mets":
        around.absorb_folders_named_in([path], complain)
        yield replace(around, location="", archives=[], only_document=path)
    elif path.lower().endswith(names.SCAN_SUFFIXES):
        is_alone = around.images + around.pdfs == [path] and around.texts == of_the_scans
        yield replace(around, name=names.stem(path), texts=of_the_scans, archives=[], is_excerpt=not is_alone)
    else:
        is_alone = around.texts == [path]
        yield replace(around, name=names.stem(path), texts=[path], archives=[], is_excerpt=not is_alone)


def count_texts(path: str) -> int:
    if os.path.isfile(path):
        return int(path.lower().endswith(formats.SUFFIXES))
    return sum(name.lower().endswith(formats.SUFFIXES) for _, _, files in os.walk(path) for name in files)


def joined(bundles: list[Bundle]) -> Bundle:
    """One source of several folders. Their stems are told apart by their folders' names."""
    whole = replace(bundles[0], slots=[], pictures=[], notes=[], descriptions={}, parts=[], passed_over=[])
    for bundle in bundles[1:]:
        said = fields.merged(bundle.descriptions)
        if terms.parse_ranges(said.get("restricted", "")) and "restricted" not in bundle.descriptions.get("flags", {}):
            raise Refusal(
                f"{bundle.name} has closed pages, whose numbers change as folders are joined; "
                "name those of the whole with --restricted"
            )
    for bundle in bundles:
        for slot in bundle.slots + bundle.passed_over if len(bundles) > 1 else ():
            slot.stem = f"{bundle.name.lower()}/{slot.stem}"
        whole.slots += bundle.slots
        whole.passed_over += bundle.passed_over
        whole.parts += bundle.parts
        whole.notes += bundle.notes
        for origin, described in bundle.descriptions.items():
            whole.descriptions[origin] = described | whole.descriptions.get(origin, {})
    audiences = [fields.merged(bundle.descriptions).get("access", "public") for bundle in bundles]
    for described in whole.descriptions.values() if len(bundles) > 1 else ():
        if "access" in described:  # One folder's sheet row must not override another's source.toml.
            described["access"] = terms.strictest(audiences)
    whole.make_stems_unique()
    if len(bundles) > 1:
        whole.location = os.path.commonpath(["/" + bundle.location.lstrip("/") for bundle in bundles])
        whole.name = names.base_name(whole.location) or whole.name
    return whole
