"""What has been found to load: plain values, which can be sent to another process."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import msgspec

from indexer.finding import names


class Picture(msgspec.Struct):
    """An image that a page may be paired with: a file, or a canvas of another archive's manifest."""

    name: str
    stems: list[str]
    path: str = ""
    remote: dict[str, Any] | None = None
    canvas: tuple[int, int] = (0, 0)
    digest: int | None = None
    """Of a page in a PDF or a TIFF."""

    @classmethod
    def of_file(cls, path: str) -> Self:
        return cls(names.base_name(path), [names.stem(path)], path)


class Slot(msgspec.Struct):
    """One page to be: the files that read it, and what is known of it beforehand."""

    stem: str
    files: list[str]
    listed_images: list[str] = []
    original_number: int | None = None
    period: str | None = None
    """None if nothing is said of it, so that a date given earlier stands."""
    pictures: dict[int, list[Picture]] = {}
    """The versions of the image, for each page in the file; nearly all files have just one."""
    is_scan: bool = False
    """It has no transcription, and is read from its picture."""

    @property
    def name(self) -> str:
        return self.pictures[0][0].name if self.is_scan else names.base_name(self.files[0])


class Part(NamedTuple):
    """A chapter or the like."""

    label: str
    slots: list[Slot]
    parts: list[Part]


@dataclass
class Bundle:
    """One source to be."""

    name: str
    location: str
    slots: list[Slot]
    pictures: list[Picture]
    descriptions: dict[str, dict[str, str]] = field(default_factory=dict)
    """By origin, such as "mets" or "sheet"."""
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Remarks for the report, each with the name of what it concerns."""
    origin: str = ""
    shares_pictures: bool = False
    """Other sources' images lie among them, so their count and order say nothing."""
    whole: str = ""
    """The location of the folder that a pattern has cut this out of."""
    is_one_file: bool = False
    homes: set[str] = field(default_factory=set)
    """The folders that have transcriptions, this source's or its neighbours'."""
    parts: list[Part] = field(default_factory=list)
    passed_over: list[Slot] = field(default_factory=list)
    """Scans with no transcription, which nobody has asked to have read."""

    def take_in(self, slots: list[Slot]) -> None:
        """Each falls in by its name."""
        self.slots = list(heapq.merge(self.slots, slots, key=lambda slot: names.natural(slot.stem)))

    def make_stems_unique(self) -> None:
        seen: Counter[str] = Counter()
        for slot in self.slots:
            seen[slot.stem] += 1
            slot.stem += f" ({seen[slot.stem]})" * (seen[slot.stem] > 1)
