"""Decides which of the archive's forms are spellings of a typed word. It needs no database."""

import math
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from search import folding
from search.spellings import lexicon, names, patronymics, weighing
from search.spellings.patronymics import Patronymic
from search.spellings.wanting import Wanted
from search.spellings.weighing import Features, Profile

SURE, LIKELY, DOUBTFUL = 0.9, 0.5, 0.12
MOST_WEIGHED = 300
_COMMON_WORD, _WORD_IN_USE = 4.5, 3.0
_RECURRENCE_COST = 0.7
_RIVAL_COST = 2.0
_BENEFIT_OF_ONE_PAGE = 1.0
_LEAST_PAGES_OF_A_RIVAL = 16


class Candidate(msgspec.Struct, frozen=True, gc=False):
    form: str
    key: str
    pages: int


def choose(want: Wanted, every: Sequence[Candidate]) -> dict[str, float]:
    """How likely each is, the likeliest first. Those that are not even doubtful are left out."""
    weighed, guesses = {}, {}
    candidates = worth_weighing(want, every)
    for candidate, evidence in zip(candidates, evidence_for(want, candidates), strict=True):
        if isinstance(evidence, float):
            weighed[candidate.form] = evidence
        elif ("near", 1) in evidence:
            guesses[candidate] = weighing.log_odds(evidence)
        else:
            weighed[candidate.form] = _likelihood(weighing.log_odds(evidence))
    own = {one.form: one.pages for one in candidates if weighed.get(one.form, 0) >= LIKELY}
    # Names lie close together, so only an ordinary word's neighbours get the benefit of the doubt.
    is_ordinary = not want.is_name and max(want.word.commonness[:3]) > want.word.commonness[3]
    own.setdefault(want.word.form, 0)
    weighed |= _in_this_archive(guesses, own, every, _BENEFIT_OF_ONE_PAGE * is_ordinary)
    return dict(sorted((one for one in weighed.items() if one[1] >= DOUBTFUL), key=lambda one: -one[1]))


def _in_this_archive(
    guesses: dict[Candidate, float], own: dict[str, int], every: Sequence[Candidate], benefit: float
) -> dict[str, float]:
    """A misreading is far rarer than its word, and lies no nearer to another word that is more common here."""
    own_pages, weighed = sum(own.values()), {}
    common = max(own_pages, _LEAST_PAGES_OF_A_RIVAL)
    rivals = [one.form for one in every if one.pages >= common and one.form not in own and guesses.get(one, -1) < 2]
    commonness = lexicon.commonness([one.form for one in guesses])
    for (guess, odds), known in zip(guesses.items(), commonness, strict=True):
        form, pages = guess.form, guess.pages
        odds += benefit * (pages <= 1)
        explained = 1 if max(known[:3]) >= _WORD_IN_USE else max(own_pages / 4, 1)
        odds -= _RECURRENCE_COST * math.log2(max(pages / explained, 1))
        if (
            odds > -2
            and form not in rivals
            and (rival := process.extractOne(form, rivals, scorer=Levenshtein.distance))
        ):
            odds -= _RIVAL_COST * (rival[1] < min(Levenshtein.distance(form, one) for one in own))
        weighed[form] = min(_likelihood(odds), SURE - 0.01 / (1 + max(odds, 0)))
    return weighed


def _likelihood(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def worth_weighing(want: Wanted, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Keys are so loose that most of those near one are other words, which their letters show at a glance."""
    forms, keys = [one.form for one in candidates], [one.key for one in candidates]
    edits = process.cdist([probe.form for probe in want.probes], forms, scorer=Levenshtein.distance)
    edits += process.cdist([probe.key for probe in want.probes], keys, scorer=Levenshtein.distance)
    are_near = np.any(np.array([2 * probe.edits + 1 for probe in want.probes]) >= edits.T, axis=1).ravel().tolist()
    near = [one for one, is_near in zip(candidates, are_near, strict=True) if is_near or one.key in want.keys]
    return near[:MOST_WEIGHED]


def evidence_for(want: Wanted, candidates: Sequence[Candidate]) -> Iterator[Features | float]:
    """For each, the features to weigh; or its likelihood, where a rule settles it."""
    endings = {ending: one.key for one in candidates for ending in want.inflected.get(one.key, ())}
    made = weighing.profiles(
        [*(one.form for one in candidates), *endings], [*(one.key for one in candidates), *endings.values()]
    )
    inflected = dict(zip(endings, made[len(candidates) :], strict=True))
    for other in made[: len(candidates)]:
        yield _evidence(want, other, [inflected[one] for one in want.inflected.get(other.loose, ())])


def _evidence(want: Wanted, other: Profile, inflected: list[Profile]) -> Features | float:
    word, targets = want.word, want.kin + inflected
    if other.form.isdigit() or _differ_in_sex(word, other):
        return 0.0
    if want.is_name and other.patronymic and other.is_everyday_word and other.form != word.form:
        return DOUBTFUL  # "person" is seldom Per's son.
    unmarked, alike = folding.unmarked(other.form), [one for one in targets if one.spoken == other.spoken]
    if unmarked == word.form or other.safe in [one.safe for one in alike]:
        return 1.0
    if unmarked == folding.unmarked(word.form):
        return (
            SURE if max(map(min, word.commonness[:3], other.commonness[:3], strict=True)) < _COMMON_WORD else DOUBTFUL
        )
    if other.form in want.distant:
        return DOUBTFUL
    if want.is_name and _name(other) in map(_name, targets):
        return SURE if max(other.commonness[:3]) < _COMMON_WORD or _is_listed(other) else 0.0
    if want.is_name and _is_other_name(word, other):
        return DOUBTFUL if Levenshtein.distance(word.plain, other.plain) == 1 else 0.0
    if want.is_name and alike and other.spoken != word.spoken and max(other.commonness[:3]) >= _COMMON_WORD:
        return DOUBTFUL  # Anne is Ann, but not "and".
    if alike and any(weighing.is_old_spelling(other, one) for one in alike):
        return SURE
    nearest, *others = alike or targets
    if others:
        nearest = min(alike or targets, key=lambda one: Levenshtein.distance(one.plain, other.plain))
    # A misread letter can undo a rule of the keys, and so count as more than one edit there.
    edits = min(Levenshtein.distance(nearest.spoken, other.spoken), Levenshtein.distance(nearest.form, other.form))
    if edits > 1 + (len(nearest.form) + 1) // 5 and not other.patronymic:
        return 0.0
    role = "itself" if nearest is word else "inflected" if nearest in inflected else "kin"
    return weighing.features(nearest, other, is_name=want.is_name, role=role)


def _is_listed(name: Profile) -> bool:
    """Nielsen and Andersson are as common as ordinary words."""
    fathers = names.of_father(name.patronymic.father).close if name.patronymic else ()
    sons = (patronymics.genitive(father) + ending for father in fathers for ending in ("en", "sen", "son"))
    return name.form in names.of_name(name.plain).close or name.form in sons


def _differ_in_sex(word: Profile, other: Profile) -> bool:
    return bool(word.patronymic and other.patronymic and word.patronymic.is_daughter != other.patronymic.is_daughter)


def _name(profile: Profile) -> str | Patronymic:
    return profile.patronymic or profile.plain


def _is_other_name(word: Profile, other: Profile) -> bool:
    if word.patronymic and other.patronymic:
        return bool(names.of_father(other.patronymic.father).close)
    is_other_kind = bool(word.patronymic) != bool(other.patronymic) and max(other.commonness) > 0
    return is_other_kind or bool(names.of_name(other.plain).close)
