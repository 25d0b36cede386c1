"""What the tagger is told of each word. Change anything here, and it must be learnt again."""

import re
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from indexer.analysis import modernising, vectors
from indexer.analysis.modernising import Style
from indexer.analysis.vectors import UNKNOWN, Floats
from search.spellings import keys, lexicon, names, patronymics

BUCKETS = 20_000
_REPEATS = re.compile(r"(.)\1\1+")
_SHORTEST_HEAD = 4


class Features(NamedTuple):
    """A row for each word."""

    meanings: Floats
    """Its Norwegian, Danish and Swedish vectors."""
    facts: Floats
    buckets: NDArray[np.int64]
    """Hashes: of the word, then of its shape and its ends."""


def of(words: list[str], style: Style) -> Features:
    forms = [modernising.modern(word, style) for word in words]
    smalls = [form.lower() for form in forms]
    plain = keys.plain_of_forms(smalls)
    meanings = np.empty((len(words), 3, vectors.WIDTH), np.float32)
    meanings[:, 2] = vectors.from_letters(forms)
    facts, buckets = [], []
    for n, (word, form, small, key) in enumerate(zip(words, forms, smalls, plain, strict=True)):
        row = [*_of_style(style), *_of_letters(word, small, key)]
        for column, language in enumerate(("nb", "da")):
            listed = vectors.listed(language)
            rank, *how_found = _nearest_listed(form, listed)
            meanings[n, column] = listed.vector(rank)
            row += [*how_found, *_of_case(small, listed)]
        facts.append(row)
        parts = (small, "shape " + _shape(word), "<" + small[:3], *(small[-size:] + ">" for size in (2, 3, 4, 6)))
        buckets.append([xxh3_64_intdigest(part.encode()) % BUCKETS for part in parts])
    meanings /= np.linalg.norm(meanings, axis=2, keepdims=True) + 1e-6
    commonness = np.hstack([lexicon.commonness(smalls), lexicon.commonness([*map(lexicon.of_any_spelling, plain)])])
    all_facts = np.hstack([facts, commonness / 5]).astype(np.float32)
    return Features(meanings.reshape(len(words), -1), all_facts, np.array(buckets))


def _of_style(style: Style) -> list[float]:
    return [*(style.language == language for language in ("nb", "da", "sv")), style.is_old, style.capitalises_nouns]


def _of_letters(word: str, small: str, key: str) -> list[float]:
    has_capital, patronymic = word[0].isupper(), patronymics.parse(small)
    father = patronymic and names.of_father(keys.plain_of_forms([patronymic.father])[0]).close
    return [
        has_capital,
        word.isupper(),
        word.islower(),
        has_capital and bool(names.of_name(key).close),
        has_capital and bool(names.of_name(key.removesuffix("s")).close),
        has_capital and bool(patronymic),
        has_capital and bool(father),
        min(len(word), 20) / 10,
    ]


def _nearest_listed(form: str, listed: vectors.Listed) -> tuple[int, bool, bool, bool]:
    """The rank of the word, or else of its stem, of its other case, or of a compound's last part; and which it was."""
    for stem in (form, form.removesuffix("s")):
        if (rank := listed.rank(stem)) != UNKNOWN:
            return rank, True, stem != form, False
    for other in (form.capitalize(), form.lower()):
        if (rank := listed.rank(other)) != UNKNOWN:
            return rank, False, True, False
    heads = [form.rpartition("-")[2]] if "-" in form else []
    heads += [form[start:] for start in range(3, len(form) - _SHORTEST_HEAD + 1)][-12:]
    rank = next((rank for rank in map(listed.rank, heads) if rank < 150_000), UNKNOWN)
    return rank, False, False, rank != UNKNOWN


def _of_case(small: str, listed: vectors.Listed) -> list[float]:
    forms = (small, small.capitalize(), small.removesuffix("s").capitalize())
    without, with_capital, stem = (log(UNKNOWN / (listed.rank(form) + 1)) / 5 for form in forms)
    return [without, with_capital, stem, 3 * (with_capital - without), with_capital > without]


def _shape(word: str) -> str:
    kinds = ("X" if char.isupper() else "x" if char.islower() else "0" if char.isdigit() else char for char in word)
    return _REPEATS.sub(r"\1\1", "".join(kinds))
