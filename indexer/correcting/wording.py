"""Checks, compares and merges the texts of one line, word by word."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from search.transcript import MASK

LONGEST = 1000  # characters of a line
_UNSEEN = {"Cc", "Cf", "Cs", "Cn"}
_SOFT_HYPHEN = "\u00ad"


class Run(NamedTuple):
    """Some words of one text, and those that stand for them in another."""

    old: range
    new: range
    is_same: bool


def tidied(typed: str) -> str:
    """One line, without the invisible characters that could part a number's digits or turn the text around."""
    words = (
        "".join(char for char in word if char == _SOFT_HYPHEN or unicodedata.category(char) not in _UNSEEN)
        for word in typed.split()
    )
    return " ".join(filter(None, words))


def runs(old: Sequence[str], new: Sequence[str]) -> Iterator[Run]:
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield Run(range(start, end), range(new_start, new_end), kind == "equal")


def masked(words: Sequence[str]) -> dict[int, str]:
    return {place: word for place, word in enumerate(words) if MASK in word}


def merged(base: str, mine: str, theirs: str) -> str | None:
    """Both changes to `base`; None if they touch the same word, or add words at the same place."""
    if mine == theirs or theirs == base:
        return mine
    words, done, joined = base.split(), 0, list[str]()
    last_was_added = False
    for start, end, put in sorted({*_edits(words, mine.split()), *_edits(words, theirs.split())}):
        if start < done or (start == end == done and last_was_added):
            return None
        joined += [*words[done:start], *put]
        done, last_was_added = end, start == end
    return " ".join(joined + words[done:]) or None


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    for run in runs(old, new):
        if run.is_same:
            continue
        if len(run.old) == len(run.new):
            yield from ((one, one + 1, (new[other],)) for one, other in zip(run.old, run.new, strict=True))
        else:
            yield run.old.start, run.old.stop, tuple(new[run.new.start : run.new.stop])
