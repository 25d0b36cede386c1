"""What to look for in the vocabulary, to find the spellings of a typed word."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from search.spellings import inflections, keys, names, patronymics, weighing
from search.spellings.patronymics import Patronymic
from search.spellings.weighing import Profile

_FUNCTION_WORD = 5.7  # As common as this, a word has its old spellings only: there would be no end to the rest.
_COMMON_NOUNS = {
    *("år", "dag", "tid", "barn", "mann", "mand", "folk", "del", "gang", "gång", "liv", "land", "hus", "far", "mor"),
    *("rett", "rätt", "ret", "sak", "sag", "by", "vei", "vej", "väg", "sted", "hjem", "hem", "ord", "lov", "side"),
}
_SHORT_WORD = 4
_MOST_PROBES = 6
_LETTERS_OF_KEYS = "ahiklmnprstuv"
_EDITS = {4: 1, 5: 2, 9: 3}  # letters in a key, and the edits that are looked for from there on


class Probe(NamedTuple):
    """Keys that begin or end like this one, and are within so many edits of it."""

    form: str
    key: str
    start: str
    end: str
    edits: int


class Wanted(NamedTuple):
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
    if (name := word.patronymic) and not word.is_everyday_word:
        close, distant = (
            (*own, *(patronymics.written(Patronymic(patronymics.genitive(one), name.is_daughter)) for one in fathers))
            for own, fathers in zip((close, distant), names.of_father(name.father), strict=True)
        )
    is_name = bool(close)
    is_function_word = max(word.commonness[:3]) >= _FUNCTION_WORD and (in_phrase or len(form) <= _SHORT_WORD)
    is_function_word &= not is_name and form not in _COMMON_NOUNS
    if is_name or (name and name.is_daughter):
        endings = [form + "s"]
    else:
        stems = [form, *(one for one in names.of_word(form) if len(one) > len(form))]  # far, faderen
        endings = [] if is_function_word or len(form) < 2 else [one for stem in stems for one in inflections.of(stem)]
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
        edits = max((edits for least, edits in _EDITS.items() if telling >= least), default=0)
        edits = edits if one is word else min(edits, 1 + (telling > 6))
        if edits > 0 and all(Levenshtein.distance(key, probe.key) >= probe.edits for probe in probes):
            half = (telling + 1) // 2 if telling < 8 else telling // 2
            probes.append(Probe(one.form, key, key[:half], key[half:], edits))
    return probes[:_MOST_PROBES]


def narrowed(probes: list[Probe], shortest: int) -> tuple[list[Probe], set[str]]:
    """Makes each half at least so long. An edit where the two then overlap would spoil both, so also the keys
    that such an edit gives."""
    narrow, between = [], set()
    for probe in probes:
        key = probe.key
        start, end = key[: max(shortest, len(probe.start))], key[-max(shortest, len(probe.end)) :]
        narrow.append(probe._replace(start=start, end=end))
        for at in range(len(key) - len(end), len(start)):
            for letter in ("", *_LETTERS_OF_KEYS):
                between |= {key[:at] + letter + key[at:], key[:at] + letter + key[at + 1 :]}
    return narrow, between
