"""Decides which of the archive's forms are spellings of a typed word. It needs no database."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from search import folding
from search.spellings import inflections, keys, names, patronymics, weighing
from search.spellings.patronymics import Patronymic
from search.spellings.weighing import Features, Profile

LIKELY = 0.5
DOUBTFUL = 0.04
_FUNCTION_WORD = 5.7  # As common as this, a word has its old spellings only: there would be no end to the rest.
_SHORT_WORD = 4
_MOST_PROBES = 6
_MOST_WEIGHED = 300
_SURE = 0.9
_EDITS = {4: 1, 5: 2, 9: 3}  # letters in a key, and the edits that are looked for from there on
_PAGES_OF_A_WORD = 16


class Candidate(NamedTuple):
    form: str
    key: str
    pages: int


class Probe(NamedTuple):
    """Keys that begin or end like this one, and are within so many edits of it."""

    form: str
    key: str
    start: str
    end: str
    edits: int


class Wanted(NamedTuple):
    """What to look for in the vocabulary."""

    word: Profile
    is_name: bool
    kin: list[Profile]
    """The word itself, and the other forms of the same name or word."""
    inflected: dict[str, list[str]]
    """By loose key."""
    distant: set[str]
    """Forms that are offered, but not used unasked."""
    keys: set[str]
    probes: list[Probe]


@lru_cache(maxsize=4096)
def wanted(form: str, equivalents: tuple[str, ...] = (), *, in_phrase: bool = False) -> Wanted:
    [word] = weighing.profiles([form], keys.loose([form]))
    close, distant = names.of_name(word.plain)
    if name := word.patronymic:
        close, distant = (
            (*own, *(patronymics.written(Patronymic(patronymics.genitive(one), name.is_daughter)) for one in fathers))
            for own, fathers in zip((close, distant), names.of_father(name.father), strict=True)
        )
    is_name = bool(close)
    is_function_word = max(word.commonness[:3]) >= _FUNCTION_WORD and (in_phrase or len(form) <= _SHORT_WORD)
    if is_name or (name and name.is_daughter):
        endings = [form + "s"]
    else:
        endings = [] if is_function_word or len(form) < 2 else inflections.of(form)
    endings += [one + "s" for one in equivalents]
    kin = list(dict.fromkeys([*close, *names.of_word(form), *equivalents]))
    loose = keys.loose([*kin, *endings, *distant])
    inflected: dict[str, list[str]] = {}
    for key, ending in zip(loose[len(kin) :], endings, strict=False):
        inflected.setdefault(key, []).append(ending)
    others = weighing.profiles(kin, loose[: len(kin)]) if kin else []
    probes = [] if is_function_word else _probes(word, others)
    return Wanted(word, is_name, [word, *others], inflected, set(distant), {word.loose, *loose}, probes)


def _probes(word: Profile, kin: list[Profile]) -> list[Probe]:
    """An edit spoils one half of a key at most. Two that spoil both are missed, and are seldom the same word."""
    probes: list[Probe] = []
    for one in (word, *sorted(kin, key=lambda one: -len(one.loose))):
        key = one.loose
        telling = len(key) - (5 if one.patronymic.is_daughter else 2) if one.patronymic else len(key)
        edits = max((edits for least, edits in _EDITS.items() if telling >= least), default=0) - (one is not word)
        if edits > 0 and all(Levenshtein.distance(key, probe.key) >= probe.edits for probe in probes):
            half = (telling + 1) // 2 if telling < 8 else telling // 2
            probes.append(Probe(one.form, key, key[:half], key[half:], edits))
    return probes[:_MOST_PROBES]


def choose(want: Wanted, candidates: Sequence[Candidate]) -> dict[str, float]:
    """How likely each is, the likeliest first. Those that are not even doubtful are left out."""
    own_pages = sum(one.pages for one in candidates if one.key == want.word.loose)
    candidates, weighed = worth_weighing(want, candidates), {}
    for candidate, evidence in zip(candidates, evidence_for(want, candidates), strict=True):
        likelihood = evidence if isinstance(evidence, float) else weighing.likelihood(evidence)
        # A misreading is rarer than its word. What is not, in this archive, is a word or a name of its own.
        if candidate.pages >= max(own_pages, _PAGES_OF_A_WORD) and likelihood < _SURE:
            likelihood = min(likelihood, LIKELY * 0.9)
        if likelihood >= DOUBTFUL:
            weighed[candidate.form] = likelihood
    return dict(sorted(weighed.items(), key=lambda one: -one[1]))


def worth_weighing(want: Wanted, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Keys are so loose that most of those near one are other words, which their letters show at a glance."""

    def is_near(one: Candidate, probe: Probe) -> bool:
        return (
            Levenshtein.distance(one.form, probe.form) + Levenshtein.distance(one.key, probe.key) <= 2 * probe.edits + 1
        )

    near = [one for one in candidates if one.key in want.keys or any(is_near(one, probe) for probe in want.probes)]
    return near[:_MOST_WEIGHED]


def evidence_for(want: Wanted, candidates: Sequence[Candidate]) -> Iterator[Features | float]:
    """For each, the features to weigh; or its likelihood, where a rule settles it."""
    endings = list({ending for one in candidates for ending in want.inflected.get(one.key, ())})
    forms = [*(one.form for one in candidates), *endings]
    made = weighing.profiles(forms, [*(one.key for one in candidates), *[""] * len(endings)])
    inflected = dict(zip(endings, made[len(candidates) :], strict=True))
    for other in made[: len(candidates)]:
        same_key = [inflected[one]._replace(loose=other.loose) for one in want.inflected.get(other.loose, ())]
        yield _evidence(want, other, [*want.kin, *same_key])


def _evidence(want: Wanted, other: Profile, targets: list[Profile]) -> Features | float:
    word = want.word
    if word.patronymic and other.patronymic and word.patronymic.is_daughter != other.patronymic.is_daughter:
        return 0.0
    if other.form.isdigit():
        return 0.0
    if folding.unmarked(other.form) == word.form or any(other.safe == one.safe for one in targets):
        return 1.0
    if other.form in want.distant:
        return DOUBTFUL
    if want.is_name:
        if any(_name(other) == _name(one) for one in targets):
            return _SURE
        if _is_other_name(word, other):
            return DOUBTFUL
    same_key = [one for one in targets if one.loose == other.loose]
    return weighing.features(_nearest(other, same_key or want.kin), other, is_name=want.is_name)


def _name(profile: Profile) -> str | Patronymic:
    return profile.patronymic or profile.plain


def _is_other_name(word: Profile, other: Profile) -> bool:
    if word.patronymic and other.patronymic:
        return bool(names.of_father(other.patronymic.father).close)
    return bool(names.of_name(other.plain).close) or (
        bool(word.patronymic) != bool(other.patronymic) and max(other.commonness) > 0
    )


def _nearest(other: Profile, targets: Iterable[Profile]) -> Profile:
    by_key = {one.plain: one for one in reversed(list(targets))}
    key, *_ = process.extractOne(other.plain, list(by_key)[::-1], scorer=Levenshtein.distance)
    return by_key[key]
