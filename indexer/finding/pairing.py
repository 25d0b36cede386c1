"""Pairs pages with their images: by name, then by original number, and by position only when the counts agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from indexer.finding import names, peeking
from indexer.finding.plan import Bundle, Picture, Slot
from indexer.limits import Refusal

_VARIANT = re.compile(r"[ ._-]+[^\W\d_][^ ._-]*$")  # As in "0001_B" and "0001.bin".
_EXPORT_PREFIX = re.compile(r"^\d{4}_(?=.)")  # Transkribus puts the page number before the name.


class _Page(NamedTuple):
    slot: Slot
    index_in_file: int
    named_image: str
    number: int | None


class _Images:
    """Images by stem, where each stem's files are versions of one image."""

    def __init__(self, pictures: list[Picture], homes: set[str]) -> None:
        groups: dict[object, list[Picture]] = defaultdict(list)
        for number, picture in enumerate(pictures):
            # Two volumes under one METS document may each have a 0001.jpg.
            home = names.home_of(picture.path) if len(homes) > 1 else ""
            groups[(picture.stems[0], home * (home in homes)) if picture.path else number].append(picture)
        self.groups = list(groups.values())
        self.taken: set[int] = set()
        self.by_stem: dict[str, set[int]] = defaultdict(set)
        self.by_root: dict[str, set[int]] = defaultdict(set)
        for number, group in enumerate(self.groups):
            for stem in group[0].stems:
                self.by_stem[stem].add(number)
                for root in _roots(stem):
                    self.by_root[root].add(number)

    def nearest(self, numbers: set[int], slot: Slot) -> set[int]:
        homes = set(map(names.home_of, slot.files)) if len(numbers) > 1 else set()
        return {number for number in numbers if names.home_of(self.groups[number][0].path) in homes} or numbers


def pair(bundle: Bundle) -> set[str]:
    """Returns the paths of the images that are, or may be, a page's."""
    if not bundle.pictures:
        return set()
    images = _Images(bundle.pictures, bundle.homes)
    pages = [_Page(slot, 0, "", slot.original_number) for slot in bundle.slots if not slot.pictures]
    ambiguous: dict[tuple[str, int], set[int]] = {}

    def settle(waiting: list[_Page], candidates: Callable[[_Page], set[int]], how: str = "") -> list[_Page]:
        """Gives each page the one free image that fits it and no other page. Returns the rest."""
        fitting = [images.nearest(candidates(page), page.slot) - images.taken for page in waiting]
        claims = Counter(number for found in fitting for number in found)
        rest = []
        for page, found in zip(waiting, fitting, strict=True):
            if len(found) == 1 and claims[number := min(found)] == 1:
                images.taken.add(number)
                page.slot.pictures[page.index_in_file] = images.groups[number]
                if how:
                    bundle.notes.append((f"Paired {how}", f"{page.slot.stem} with {images.groups[number][0].name}"))
            else:
                rest.append(page)
                if len(found) > 1:
                    ambiguous[page.slot.stem, page.index_in_file] = found
        return rest

    def with_stem(name: str) -> set[int]:
        return images.by_stem.get(names.stem(name), set())

    def with_root(page: _Page) -> set[int]:
        stems = {page.slot.stem, names.stem(page.named_image)}
        longer = [images.by_root.get(stem, set()) for stem in stems]
        return set().union(*longer, *(with_stem(root) for stem in stems for root in _roots(stem)))

    pages = settle(pages, lambda page: next(filter(None, map(with_stem, _masters_first(page.slot))), set()))
    pages = settle(pages, lambda page: images.by_stem.get(page.slot.stem, set()))
    if pages and len(images.taken) < len(images.groups):
        pages = [page for one in pages for page in _look_inside(one.slot)]
        pages = settle(pages, lambda page: with_stem(page.named_image))
        pages = settle(pages, with_root)
        # Where some names fit, the rest are missing, and a guess would only give them wrong images.
        if pages and not images.taken and not ambiguous and not bundle.shares_pictures:
            places, how = _by_number(pages, images.groups)
            pages = settle(pages, lambda page: places.get((page.slot.stem, page.index_in_file), set()), how)
    for page in pages:
        if found := ambiguous.get((page.slot.stem, page.index_in_file)):
            choices = " or ".join(images.groups[number][0].name for number in sorted(found))
            bundle.notes.append(("More than one image could fit, so none is shown", f"{page.slot.stem} ({choices})"))
    for number, group in enumerate(images.groups):
        if number not in images.taken and not bundle.shares_pictures and group[0].remote:
            bundle.notes.append(("Images that no transcription could be paired with", group[0].name))
    claimed = images.taken.union(*ambiguous.values())
    return {picture.path for number in claimed for picture in images.groups[number]}


def _masters_first(slot: Slot) -> list[str]:
    """Of the images that METS lists for a page, the one with the page's own stem is the likeliest original."""
    return sorted(slot.listed_images, key=lambda name: names.stem(name) != slot.stem)


def _look_inside(slot: Slot) -> Iterator[_Page]:
    with suppress(Refusal):  # It is reported when the page is loaded.
        for index, (image, number) in enumerate(peeking.images_and_numbers(slot.files[0])):
            yield _Page(slot, index, image, slot.original_number or number)


def _by_number(pages: list[_Page], groups: list[list[Picture]]) -> tuple[dict[tuple[str, int], set[int]], str]:
    keys = [(page.slot.stem, page.index_in_file) for page in pages]
    originals = [page.number or (_leading_number(page.slot.stem) if groups[0][0].remote else 0) for page in pages]
    numbered = {names.last_number(group[0].stems[0]): place for place, group in enumerate(groups)}
    numbers = [page.number or names.last_number(page.slot.stem) for page in pages]
    is_numbered = len(numbered) == len(groups) and None not in numbered and len(set(numbers)) == len(pages)
    is_excerpt = all(originals) and len(set(originals)) == len(pages) < len(groups) >= max(originals)
    if is_excerpt and (groups[0][0].remote or not is_numbered or not set(numbers) <= numbered.keys()):
        return {key: {number - 1} for key, number in zip(keys, originals, strict=True)}, "by original number"
    if is_numbered and set(numbers) <= numbered.keys():
        return {key: {numbered[number]} for key, number in zip(keys, numbers, strict=True)}, "by number"
    # Pages that name other images are not given a cover, a spine and a colour chart.
    is_unlikely = len(pages) > 1 and all(page.named_image for page in pages) and set(numbered) == {None}
    if len(pages) == len(groups) and not is_unlikely:
        return {key: {place} for place, key in enumerate(keys)}, "by position"
    return {}, ""


def _leading_number(stem: str) -> int:
    found = re.match(r"\d{1,5}$|0\d{3}(?=_)", stem)
    return int(found[0]) if found else 0


def _roots(stem: str) -> set[str]:
    return {_VARIANT.sub("", stem), _EXPORT_PREFIX.sub("", stem)} - {stem, ""}
