"""Weighs how likely it is that a form on a page is the word that was typed.

It is a logistic regression on the edits between the two and on how common each is. `benchmarks.learn` fits the weights.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from search import folding
from search.spellings import keys, lexicon, patronymics
from search.spellings.patronymics import Patronymic

WEIGHTS = Path(__file__).with_name("weights.json")
Features = list[tuple[str, float]]

_FUNCTION_WORD, _EVERYDAY_WORD, _WORD_IN_USE, _MUCH_COMMONER = 5.5, 5.0, 3.5, 0.5
_LONG_N_OR_L = re.compile("n[nd]|l[ld]")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1")
_VOWELS = "aeiouyøå"
# Model-written. They stand in for the pairs that are too rare to have weights of their own.
_SOUND_ALIKE = "bp dt gk gi fv uv iy ie ea eø oå oø ou aå yø yu dl dn hk hg sk ts"
_LOOK_ALIKE = "nu nr nm rv ek ec sf sv sø lt li lb lk bh hk ae ao ou au tr tf it gy pg då bø vn o0 l1 i1 s5 b6"
_PAIRS = {
    kind: {both for pair in pairs.split() for both in (pair, pair[::-1])}
    for kind, pairs in (("sound", _SOUND_ALIKE), ("look", _LOOK_ALIKE))
}


class Profile(NamedTuple):
    """What is compared of a form."""

    form: str
    safe: str
    plain: str
    spoken: str
    loose: str
    patronymic: Patronymic | None
    """With the father's plain key."""
    commonness: list[float]
    key_commonness: float
    """Of the most common Scandinavian word with its plain key."""

    @property
    def is_everyday_word(self) -> bool:
        """In all three languages, as no surname is."""
        return min(self.commonness[:3]) >= _EVERYDAY_WORD


def profiles(forms: Sequence[str], loose_keys: Sequence[str]) -> list[Profile]:
    parsed = list(map(patronymics.parse, forms))
    safe = keys.safe([*forms, *(name.father for name in parsed if name)])
    plain = keys.plain(safe)
    fathers = iter(plain[len(forms) :])
    names = [name and Patronymic(next(fathers), name.is_daughter) for name in parsed]
    common = lexicon.commonness([*forms, *map(lexicon.of_any_spelling, plain[: len(forms)])])
    by_key = [max(row[:3]) for row in common[len(forms) :]]
    return list(map(Profile, forms, safe, plain, keys.spoken(plain), loose_keys, names, common, by_key, strict=False))


def log_odds(features: Features) -> float:
    weight = _weights().get
    return sum([weight(name, 0) * value for name, value in features])


def features(word: Profile, other: Profile, *, is_name: bool, role: str) -> Features:
    """`role`: what `word` is to the one that was typed."""
    one, two = word.plain, other.plain
    found: Features = [("bias", 1)]
    if word.patronymic and other.patronymic:
        one, two = word.patronymic.father, other.patronymic.father
        found.append(("patronymics", 1))
    known, rival = max(word.commonness[:3]), max(other.commonness[:3])
    in_one_language = max(map(min, word.commonness[:3], other.commonness[:3], strict=True))
    level = "plain" if one == two else "spoken" if word.spoken == other.spoken else "near"
    found += [
        (level, 1),
        (f"{level} {role}", 1),
        (f"{level} same loose key", word.loose == other.loose),
        (f"{level} name", is_name),
        (f"{level} word's commonness", 0 if is_name else known / 4),
        (f"{level} other's commonness", rival / 4),
        (f"{level} other's key's commonness", 0 if one == two else other.key_commonness / 4),
        (f"{level} other is foreign", 0 if rival else other.commonness[3] / 4),
        (f"{level} both in one language", in_one_language / 4),
        (f"{level} other is commoner", max(rival - known, 0) / 2 if known else 0),
        (f"{level} shortness", 4 / max(len(one), 2)),
    ]
    if one != two:
        edits = Levenshtein.editops(one, two)
        kind = "name" if is_name else "word" if known else "rare"
        found += [
            (f"{kind} edits", len(edits)),
            (kind, 1),
            (f"{kind} other is a word", rival > 0),
            (f"{kind} foreign", word.commonness[3] > known),
            (f"{kind} first letters", one[:2] != two[:2]),
            (f"{kind} edits a letter", 4 * len(edits) / max(len(one), 1)),
            ("loose edits", Levenshtein.distance(word.loose, other.loose)),
            ("edits as written", min(Levenshtein.distance(word.form, other.form), len(edits) + 2)),
            ("spoken edits", Levenshtein.distance(word.spoken, other.spoken)),
            ("marks only", folding.unmarked(word.spoken) == folding.unmarked(other.spoken)),
            ("letters moved", sorted(one) == sorted(two)),
            ("cut short", min(len(one) - len(two), 3) * one.startswith(two)),
        ]
        for edit in edits:
            found += _edit(one, edit.src_pos, edit.tag, "" if edit.tag == "delete" else two[edit.dest_pos], kind)
    return found


def is_old_spelling(other: Profile, word: Profile) -> bool:
    """Reforms hardened b, d and g and doubled last letters. So lege may be leke and tak takk, but not the reverse."""
    if other.spoken != word.spoken:
        return False
    if other.safe.replace("dt", "tt") == word.safe:  # godt, gott
        return True
    known, rival = max(word.commonness[:3]), max(other.commonness[:3])
    if rival >= max(_FUNCTION_WORD, known + _MUCH_COMMONER):
        return False
    if rival >= _WORD_IN_USE and _differ_in_length(other.safe, word.safe):
        return False
    is_softer = all(other.plain.count(letter) >= word.plain.count(letter) for letter in "bdg")
    return is_softer and len(_DOUBLED.findall(other.safe)) <= len(_DOUBLED.findall(word.safe))


def _differ_in_length(old: str, new: str) -> bool:
    """An old nd or ld stands for a double letter, and a double one was seldom soft: vin is not vind, nor rett red."""
    if len(_LONG_N_OR_L.findall(old)) > len(_LONG_N_OR_L.findall(new)):
        return True
    pairs = (("p", "b"), ("t", "d"), ("k", "g"))
    return any(2 * hard in new and hard not in old[1:] and 2 * soft not in old for hard, soft in pairs)


@lru_cache(maxsize=1024)
def _edit(one: str, at: int, action: str, new: str, kind: str) -> Features:
    old = "" if action == "insert" else one[at]
    place = "first" if not at else "last" if at + len(old) >= len(one) else "inner"
    shape = ">".join("" if not letter else "V" if letter in _VOWELS else "C" for letter in (old, new))
    names = [f"{old}>{new}", f"{place} {shape}", f"{kind} {place} {action}"]
    if action == "replace":
        names += [f"{sense} alike" for sense, pairs in _PAIRS.items() if old + new in pairs]
    else:
        names.append(f"{old}{new} after {one[at - 1 : at]}")
    return [(name, 1) for name in names]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())["weights"]
    return weights
