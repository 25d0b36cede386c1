"""Walks a tree, and gathers each folder of pages with the subfolders that belong to it."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from indexer.finding import mets, names, peeking
from indexer.finding.likeness import likeness
from indexer.limits import Refusal
from indexer.readers import formats

DESCRIPTION_FILES = ("source.toml", "source.toml.txt")  # The second is what Notepad makes of the first.
_UNOPENED_ARCHIVES = (".7z", ".rar", ".xml.gz", ".tar.zst")
_MOST_SIBLINGS_COMPARED = 6
_NAMED_IMAGE = re.compile(rb"""(?:imageFilename=["']|fileName>)([^"'<]+)""")

Complaint = Callable[[str, str], None]


@dataclass(eq=False)
class Folder:
    path: str
    name: str
    lineage: tuple[str, ...] = ()
    """The description files of the folders that it is in, outermost first."""
    description: str | None = None
    inner_descriptions: list[str] = field(default_factory=list)
    """Those of subfolders that a METS document has made a part of this one."""
    texts: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    unopened_images: list[str] = field(default_factory=list)
    pdfs: list[str] = field(default_factory=list)
    archives: list[str] = field(default_factory=list)
    subfolders: dict[str, list[str]] = field(default_factory=dict)
    """By name: page/vol1 and images/vol1 are one subfolder."""
    other_readings: dict[str, str] = field(default_factory=dict)
    """Files that read a page of another name, each with that page's stem."""
    location: str = ""
    """What was named, where that is not the folder itself."""
    only_document: str = ""
    """The METS file that was named; what it does not list is left alone."""
    is_excerpt: bool = False
    named: str = ""
    """The file or part folder that was named. A scan outside it never becomes a page by itself."""

    def absorb(self, other: Folder) -> None:
        self.texts += other.texts
        self.images += other.images
        self.unopened_images += other.unopened_images
        self.pdfs += other.pdfs
        self.archives += other.archives
        self.inner_descriptions += filter(None, [other.description, *other.inner_descriptions])
        for name, paths in other.subfolders.items():
            self.subfolders.setdefault(name, []).extend(paths)

    def absorb_folders_named_in(self, documents: list[str], complain: Complaint) -> None:
        for name in sorted(mets.folders_named_in(documents) & self.subfolders.keys()):
            self.absorb(read(self.subfolders.pop(name), name, complain))

    def is_named(self, path: str) -> bool:
        return not self.named or path == self.named or path.startswith(self.named + os.sep)

    @property
    def descriptions(self) -> tuple[str, ...]:
        return (*self.lineage, self.description) if self.description else self.lineage


def description_in(folder: str | Path) -> str | None:
    """In any letter case, as it may be the file that closes what lies below."""
    try:
        found = [name for name in os.listdir(folder) if name.lower() in DESCRIPTION_FILES]
    except OSError:  # A folder above may let us through without letting us list it.
        found = [name for name in DESCRIPTION_FILES if os.path.isfile(os.path.join(folder, name))]
    return os.path.join(folder, min(found, key=lambda name: (len(name), name.swapcase()))) if found else None


def read(paths: list[str], name: str, complain: Complaint) -> Folder:
    """One folder with its part folders, such as page/ and images/."""
    folder = Folder(paths[0], name)
    waiting, seen = list(paths), set()
    while waiting:
        path = waiting.pop(0)
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(path) as entries:
                waiting += sorted(part for entry in entries if (part := _sort_in(folder, entry, real)))
        except OSError as error:
            complain(path, error.strerror or str(error))
    return folder


def _sort_in(folder: Folder, entry: os.DirEntry[str], real_parent: str) -> str | None:
    """Files an entry by its kind; a part folder is given back, to be read too."""
    name = entry.name.lower()
    if names.is_litter(entry.name):
        return None
    if entry.is_dir():
        if entry.is_symlink() and Path(real_parent).is_relative_to(os.path.realpath(entry)):
            return None  # A link back up the tree.
        if names.is_part_folder(name) and not description_in(entry.path):
            return entry.path
        folder.subfolders.setdefault(names.readable(entry.name), []).append(entry.path)
    elif not entry.is_file() and not entry.is_symlink():
        return None
    elif name.endswith(formats.SUFFIXES):
        folder.texts.append(entry.path)
    elif name.endswith(names.IMAGE_SUFFIXES):
        folder.images.append(entry.path)
    elif name.endswith(names.UNOPENED_IMAGES):
        folder.unopened_images.append(entry.path)
    elif name.endswith(".pdf"):
        folder.pdfs.append(entry.path)
    elif name.endswith((*names.ARCHIVE_SUFFIXES, *_UNOPENED_ARCHIVES)):  # The latter, to be refused aloud.
        folder.archives.append(entry.path)
    elif name in DESCRIPTION_FILES:
        folder.description = description_in(os.path.dirname(entry.path))
    return None


def walk(folder: Folder, complain: Complaint) -> Iterator[Folder]:
    """The folder, then those under it that are not part of it."""
    if folder.subfolders:
        folder.absorb_folders_named_in(folder.texts, complain)
    ordered = sorted(folder.subfolders, key=names.natural)
    children: Iterator[Folder] = (read(folder.subfolders[name], name, complain) for name in ordered)
    if len(ordered) <= _MOST_SIBLINGS_COMPARED:
        children = iter(_regroup(folder, list(children)))
    yield folder
    for child in children:
        child.lineage, child.named = folder.descriptions, folder.named
        if len(ordered) == 1 and not re.search(r"[^\W\d_]{3}", child.name):
            child.name = folder.name  # A lone "17082901001" says less than the folder that it is in.
        yield from walk(child, complain)


def _regroup(parent: Folder, children: list[Folder]) -> list[Folder]:
    """Joins to the parent the subfolders that hold its images or other readings. Gives back the rest."""
    kept: list[Folder] = []
    leaves = [child for child in children if not (child.subfolders or child.archives or child.description)]
    for child in children:
        twin = next((one for one in (parent, *kept) if child in leaves and _join_readings(one, child)), None)
        if twin is None:
            kept.append(child)
        elif twin is not parent and not parent.texts and not twin.subfolders and not twin.description:
            parent.absorb(twin)  # Two readings side by side: the source is the folder above them.
            parent.other_readings |= twin.other_readings
            kept.remove(twin)
    readings = [one for one in (parent, *kept) if one.texts]
    for child in [one for one in kept if one.images and not one.texts and one in leaves]:
        stems = {names.stem(image) for image in child.images}
        fitting = [one for one in readings if not one.images and stems & set(map(names.stem, one.texts))]
        if len(owners := fitting or [one for one in readings if one is parent and not one.images]) == 1:
            owners[0].absorb(child)
            kept.remove(child)
    if len(readings) == 1 and not readings[0].images and not parent.texts:
        readings[0].images, parent.images = parent.images, []
    return kept


def _join_readings(folder: Folder, other: Folder) -> bool:
    """Absorbs `other` if it reads the same pages. Names alone do not show it: every book has a 0001.xml."""
    if not folder.texts or not other.texts:
        return False
    pages = {names.stem(path): path for path in folder.texts}
    sample = sorted(other.texts)[len(other.texts) // 2]
    is_renamed = names.stem(sample) not in pages
    if not (counterpart := pages.get(_named_image(sample) if is_renamed else names.stem(sample))):
        return False
    try:
        (one, *_), (another, *_) = map(peeking.readings, (sample, counterpart))
    except Refusal, ValueError:
        return False
    texts = one.transcript, another.transcript
    if texts[0].size != texts[1].size or min(text.word_count for text in texts) < 20 or likeness(*texts) < 0.75:
        return False
    if is_renamed:
        folder.other_readings |= {path: stem for path in other.texts if (stem := _named_image(path)) in pages}
    folder.absorb(other)
    return True


def _named_image(path: str) -> str:
    found = _NAMED_IMAGE.search(mets.head(path, 4096))
    return names.stem(found[1].decode(errors="replace")) if found else ""
