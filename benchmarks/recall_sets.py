"""The sets that spellings are learned from and measured on: rows as they were read, and the true words of each."""

import gzip
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from benchmarks.shared import CORPUS
from search import folding

LONG = 5  # letters
_HELD_OUT_SHARE = 0.3
# Written here and not taken from the product, so that the product does not mark its own work.
_DAUGHTER = re.compile(r"(d[aoå]t+e?r?|dt*r|dt|tyt+är(en)?|ntr|sd)s?$")
_SON = re.compile(r"(s[oö]h?n|sn|poika|pojan)s?$")
_SAME_FATHER = str.maketrans({"c": "k", "z": "s", "w": "v", "h": None})
_ENDINGS = (
    "",
    "e",
    "a",
    "t",
    "n",
    "r",
    "en",
    "et",
    "er",
    "ar",
    "or",
    "ne",
    "ene",
    "erne",
    "arna",
    "erna",
    "orna",
    "ede",
    "de",
    "te",
)


class Row(NamedTuple):
    text: str
    truth: frozenset[str]
    is_held_out: bool


@dataclass
class RecallSet:
    name: str
    rows: list[Row]

    @cached_property
    def relevant(self) -> dict[str, set[int]]:
        rows = defaultdict(set)
        for number, row in enumerate(self.rows):
            for word in row.truth:
                rows[word].add(number)
        return dict(rows)

    def queries(self, *, held_out: bool, is_long: bool = True, most: int = 10**6, seed: int = 1) -> list[str]:
        """True words. One that stands in any row that is learned from is not held out."""
        words = [
            word
            for word, rows in sorted(self.relevant.items())
            if word.isalpha()
            and (len(word) >= LONG if is_long else 2 < len(word) < LONG)
            and all(self.rows[row].is_held_out for row in rows) == held_out
        ]
        return random.Random(seed).sample(words, min(len(words), most))


def is_inflection(word: str, other: str) -> bool:
    """Whether the two are one stem with different endings."""
    return word != other and bool(_stems(word) & _stems(other))


def _stems(word: str) -> set[str]:
    bare = {word, word.removesuffix("s")}
    return {stem for form in bare for ending in _ENDINGS if len(stem := form.removesuffix(ending)) > 2}


def load() -> list[RecallSet]:
    sets = []
    for path in sorted((CORPUS.parent / "recall").glob("*.dev.tsv.gz")):
        name = path.name.partition(".")[0].removesuffix("-model-labelled")
        cells = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
        if name.startswith("misread"):
            rows = [
                Row(read, frozenset(folding.cut(true)), _is_held_out(id_.split("/")[0])) for id_, read, true in cells
            ]
        else:
            pairs = [(written, standard) for written, standard, _ in cells]
            rows = _pairs(_by_sex(pairs) if name.endswith("patronyms") else pairs)
        sets.append(RecallSet(name, rows))
    for path in sorted(Path(__file__).with_name("sets").glob("*-??.txt")):
        groups = [line.split() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
        sets.append(RecallSet(path.stem, _pairs([(written, group[0]) for group in groups for written in group])))
    return sets


def shuffled(name: str) -> int:
    return xxh3_64_intdigest(name.encode())


def _is_held_out(name: str) -> bool:
    return shuffled(name) < _HELD_OUT_SHARE * 2**64


def _pairs(pairs: list[tuple[str, str]]) -> list[Row]:
    return [Row(written, frozenset([standard]), _is_held_out(standard[:4])) for written, standard in pairs]


def _by_sex(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The set has the father's name as the standard, and some fathers under two. Forms of no sex are left out."""
    fathers: dict[str, str] = {}
    sexed = []
    pairs = [(written, _DAUGHTER.sub("", _SON.sub("", standard))) for written, standard in pairs]
    for written, standard in pairs:
        father = fathers.setdefault(re.sub(r"(.)\1", r"\1", standard.translate(_SAME_FATHER)).rstrip("s"), standard)
        if ending := "dotter" if _DAUGHTER.search(written) else "son" if _SON.search(written) else "":
            sexed.append((written, father.removesuffix("s") + "s" + ending))
    return sexed
