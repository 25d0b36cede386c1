"""A run of words on a page: what is embedded, found and quoted."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Self

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from search.excerpts import excerpt
from search.gate import Reader
from search.hits import Match
from search.hyphens import HYPHENS
from search.models import Page, serves_its_scan
from search.postings import WHOLE_WORD
from search.rows import Result, Shown
from search.transcript import BROKEN, COMPOUND, STARTS_BLOCK, STARTS_ROW, Transcript

_SHORTEST, _LONGEST, _LEAST_LEFT = 30, 56, 12  # words; the default model reads 128 tokens
_ENDS_A_SENTENCE = re.compile(r"(?:[^\W\d_]{4}[.;:]|[!?])[»”\"]?$")
_ADDRESS = re.compile(r"(\d{1,7})-(\d{1,7})-([0-9a-f]{6})")
_LONGEST_MARKED = 200
_SHIFTS = sorted(range(-100, 101), key=abs)


class Whole(NamedTuple):
    """A word, joined again if it is broken over lines."""

    text: str
    first: int
    last: int
    is_last: bool
    """In its sentence, block or row."""


def whole_words(transcript: Transcript) -> list[Whole]:
    words: list[Whole] = []
    flags = [0, *transcript.flags, STARTS_BLOCK]
    for line, text in enumerate(transcript.lines):
        for number, word in enumerate(text.split(), transcript.starts[line]):
            ends_line, first = number + 1 == transcript.starts[line + 1], number
            if number == transcript.starts[line] and flags[line] & BROKEN and words:
                half = words.pop()
                word, first = half.text.rstrip(HYPHENS) + "-" * bool(flags[line] & COMPOUND) + word, half.first
            ends_block = ends_line and flags[line + 2] & (STARTS_BLOCK | STARTS_ROW)
            words.append(Whole(word, first, number, bool(ends_block or _ENDS_A_SENTENCE.search(word))))
    return words


def cut(words: list[Whole]) -> Iterator[list[Whole]]:
    """Each ends with a sentence where it can."""
    start = 0
    while start < len(words):
        end = start + _LONGEST
        if len(words) - end < _LEAST_LEFT:
            end = len(words)
        else:
            end = next((n for n in range(end, start + _SHORTEST, -1) if words[n - 1].is_last), end)
        yield words[start:end]
        start = end


class Document(ABC):
    @property
    @abstractmethod
    def words(self) -> list[str]: ...

    @property
    @abstractmethod
    def whole_words(self) -> list[Whole]: ...

    def passages(self) -> list[Passage[Self]]:
        return [Passage(self, words[0].first, words[-1].last) for words in cut(self.whole_words)]


@dataclass(eq=False)
class Leaf(Document):
    """A page that the gate has just let through, as it reads now."""

    page: Page

    @cached_property
    def transcript(self) -> Transcript:
        return self.page.text.transcript

    @cached_property
    def words(self) -> list[str]:
        return self.transcript.words()

    @cached_property
    def whole_words(self) -> list[Whole]:
        return whole_words(self.transcript)


def leaves(reader: Reader, page_ids: Collection[int]) -> dict[int, Leaf]:
    pages = reader.pages().filter(id__in=page_ids).select_related("source", "text")
    return {page.id: Leaf(page) for page in pages.defer("source__structure", "source__descriptions")}


@dataclass(frozen=True)
class Passage[Within: Document]:
    within: Within
    first: int
    last: int

    @property
    def words(self) -> list[str]:
        return self.within.words[self.first : self.last + 1]

    @property
    def text(self) -> str:
        words = self.within.whole_words
        start, end = (bisect_left(words, number, key=attrgetter("first")) for number in (self.first, self.last + 1))
        return " ".join([word.text for word in words[start:end]])

    @property
    def digest(self) -> int:
        """What was made from it counts only while its words have this."""
        return xxh3_64_intdigest(" ".join(self.words).encode()) >> 1

    @property
    def address(self) -> str:
        """Its check is of the letters alone, so that it says nothing of a number that is masked later."""
        letters = " ".join(["".join(filter(str.isalpha, word)) for word in self.words])
        return f"{self.first}-{self.last}-{xxh3_64_hexdigest(letters.encode())[:6]}"

    @property
    def match(self) -> Match:
        return Match(self.first, 0, self.last, WHOLE_WORD, 1)


def at[Own: Document](document: Own, address: str) -> Passage[Own] | None:
    """It follows its words if others have come or gone before them. None if they have changed."""
    if not (parts := _ADDRESS.fullmatch(address)):
        return None
    first, further = int(parts[1]), int(parts[2]) - int(parts[1])
    for start in (first + shift for shift in _SHIFTS if 0 <= further < _LONGEST_MARKED):
        passage = Passage(document, start, start + further)
        if 0 <= start < len(document.words) - further and passage.address.endswith(parts[3]):
            return passage
    return None


def result_of(passage: Passage[Leaf]) -> Result:
    page, transcript = passage.within.page, passage.within.transcript
    return Result(
        page.id,
        page.source.slug,
        page.source.title,
        page.number,
        page.original_number,
        page.period or page.source.period,
        serves_its_scan(page),
        page.remote_scan,
        1,
        [Shown(transcript, passage.match, excerpt(transcript, passage.match))],
        passage.address,
    )
