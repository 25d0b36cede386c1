"""Checks, compares and merges the texts of one line, word by word."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from search.transcript import MASK

LONGEST = 1000  # characters of a line
_UNSEEN = {"Cc", "Cf", "Cs", "Cn"}
_SOFT_HYPHEN = "\u00ad"
_HIDDEN = re.compile(f"{MASK}+")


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


def keeps_mask(old: str, new: str) -> bool:
    """Whether the word is at most respelled around what is hidden in it.

    It gets no more digits than it had room for, or whether they are masked would tell of the hidden ones.
    """
    if MASK not in old or _HIDDEN.findall(old) != _HIDDEN.findall(new):
        return False
    sides = zip(_HIDDEN.split(old), _HIDDEN.split(new), strict=True)
    return all(sum(map(str.isdigit, now)) <= sum(map(str.isalnum, then)) for then, now in sides)


def keeps_masks(old: Sequence[str], new: Sequence[str]) -> bool:
    before, after = masked(old).values(), masked(new).values()
    return len(before) == len(after) and all(map(keeps_mask, before, after, strict=True))


def shifts(old: str, new: str) -> dict[int, int]:
    """Where each hidden character stands in a word that keeps its mask."""
    before, after = ([at for at, char in enumerate(word) if char == MASK] for word in (old, new))
    return dict(zip(before, after, strict=True))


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
