"""Makes pages of the images and PDFs in a folder that have no transcription."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from indexer.finding import bundles, names
from indexer.finding.folders import Complaint, Folder
from indexer.finding.plan import Bundle, Picture, Slot
from indexer.limits import FATAL, Refusal
from indexer.loading.pool import apart

_THUMBNAIL = re.compile(r"/thumb(?:nail)?s?/[^/]*$|[._-]thumb(?:nail)?\.\w+$", re.IGNORECASE)
_LEAST_PAGES_OF_A_COPY = 5


def untranscribed(folder: Folder, found: list[Bundle], claimed: set[str]) -> list[str]:
    """`claimed` has the images that have been paired. A PDF with a transcription's name is a copy of its pages."""
    transcribed = {names.stem(file) for bundle in found for slot in bundle.slots for file in slot.files}
    paths = [*folder.images, *(path for path in folder.pdfs if names.stem(path) not in transcribed)]
    own = [path for path in _wanted(folder, paths) if path not in claimed]
    return [] if folder.only_document else sorted(own, key=lambda path: names.natural(names.stem(path)))


def of_other_formats(folder: Folder) -> list[str]:
    """Images that cannot be opened, and are not there in a format that can."""
    stems = set(map(names.stem, [*folder.texts, *folder.images, *folder.pdfs]))
    own = _wanted(folder, folder.unopened_images)
    return sorted(path for path in own if names.stem(os.path.splitext(path)[0]) not in stems)


def as_pages(paths: list[str], complain: Complaint) -> tuple[list[Slot], dict[str, list[Slot]]]:
    """The single pages; and by its path, the pages of each file that has several."""
    singles: dict[tuple[str, str], list[Picture]] = defaultdict(list)
    books = {}
    for path in paths:
        try:
            pictures = _pictures_in(path)
        except Refusal as refusal:
            complain(path, str(refusal))
            continue
        if len(pictures) > 1:
            books[path] = [_slot(f"{names.stem(path)}#{n}", [one]) for n, one in enumerate(pictures, 1)]
        else:
            singles[names.stem(path), names.home_of(path)] += pictures
    return [_slot(stem, pictures) for (stem, _), pictures in singles.items()], books


def unopened(paths: list[str]) -> list[Slot]:
    return [_slot(stem, [Picture.of_file(path)]) for stem, path in {names.stem(one): one for one in paths}.items()]


def owners(found: list[Bundle], slots: list[Slot], blank: Bundle, pattern: re.Pattern[str] | None) -> list[Bundle]:
    """For each slot, the source that it belongs to. One that is not among those found is made after `blank`."""
    if pattern is None:
        rest = [bundle for bundle in found if len(found) == 1 or not bundle.origin]
        blank.location += f"/{blank.name}" * bool(found)
        return [rest[0] if rest else blank] * len(slots)
    parts = {bundle.location: bundle for bundle in found}
    chosen = []
    for name in (bundles.part_named(slot, pattern) for slot in slots):
        part = Bundle(name or blank.name, f"{blank.location}/{name}", [], [], whole=blank.location)
        chosen.append(parts.setdefault(part.location, part))
    return chosen


def as_source(path: str, slots: list[Slot], folder: Folder, location: str) -> Bundle:
    name = os.path.splitext(names.base_name(path))[0]
    own = location if path == folder.named else f"{location}/{names.base_name(path)}"
    return Bundle(name, own, slots, [], is_one_file=True)


def is_a_copy(slots: list[Slot], found: list[Bundle]) -> bool:
    """Deliveries often have the whole volume once more, as a PDF."""
    transcribed = (sum(not slot.is_scan for slot in bundle.slots) for bundle in found)
    return len(slots) >= _LEAST_PAGES_OF_A_COPY and len(slots) in transcribed


def with_unseen_pages(claimed: set[str]) -> Iterator[str]:
    """A transcription is paired with a TIFF's first page alone."""
    for path in sorted(claimed):
        with suppress(Refusal):  # It is reported when the page is loaded.
            if len(_pictures_in(path)) > 1:
                yield path


def _wanted(folder: Folder, paths: list[str]) -> Iterator[str]:
    return (path for path in paths if folder.is_named(path) and not _THUMBNAIL.search(path))


def _slot(stem: str, pictures: list[Picture]) -> Slot:
    return Slot(stem, [], pictures={0: pictures}, is_scan=True)


def _pictures_in(path: str) -> list[Picture]:
    leaves = apart(_leaves, path, _refuse) if path.lower().endswith((".pdf", ".tif", ".tiff")) else []
    name, stems = names.base_name(path), [names.stem(path)]
    return [Picture(name, stems, f"{path}/{n}", digest=digest) for n, digest in leaves] or [Picture.of_file(path)]


def _leaves(path: str) -> list[tuple[int, int]]:
    from iiif import originals

    try:
        return list(originals.leaves_of(Path(path)))
    except originals.ImageError as error:
        raise Refusal(str(error)) from error


def _refuse(path: str) -> NoReturn:
    raise Refusal(FATAL)
