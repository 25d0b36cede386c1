"""Puts the edges of tagged names right, by rules that the marked sets do not teach."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.analysis import wording
from indexer.analysis.cutting import Sentence
from indexer.analysis.entities import ORGANISATION, PERSON, PLACE, PRODUCT, WORK, Entity
from indexer.analysis.modernising import Style

_LIVING_AT = {"i", "från", "ifrån", "uti", "å", "på", "vid", "wid"}
_OPENING_QUOTES = set('«»"„“”')


class Name(NamedTuple):
    type: str
    first: int
    end: int
    is_clear: bool


def entities(sentence: Sentence, tagged: list[Name], style: Style) -> list[Entity]:
    words = sentence.words
    named = [part for name in tagged for part in _parted(words, name)]
    if style.capitalises_nouns:
        named = [_without_nouns(words, name, style) for name in named]
        named = [name for name in named if not _is_only_a_noun(words, name, style)]
    free = [True] * len(words)
    for name in named:
        free[name.first : name.end] = [False] * (name.end - name.first)
    named = [_with_its_kind(words, name, free) for name in (*named, *_missed(words, free, style))]
    return [entity for name in named if (entity := _placed(sentence, name, style))]


def _parted(words: list[str], name: Name) -> list[Name]:
    if name.type != PERSON:
        return [name]
    for n in range(name.first + 1, name.end - 1):
        before, word, after = words[n - 1 : n + 2]
        # The Swedish newspapers mark "Anders Persson i Grums" as one person, but Grums belongs on the map.
        is_place_last = not any(later[0].isupper() for later in words[n + 2 : name.end])
        if word in _LIVING_AT and before.istitle() and after.istitle() and is_place_last:
            return [name._replace(end=n), Name(PLACE, n + 1, name.end, False)]
        # In a list of godparents nothing stands between one and the next.
        is_after_a_surname = n > name.first + 1 and before.istitle() and not wording.is_given_name(before)
        begins_another = is_after_a_surname and wording.is_given_name(word) and wording.is_patronymic(after)
        if begins_another and wording.is_given_name(words[n - 2]):
            return [name._replace(end=n), *_parted(words, name._replace(first=n))]
    return [name]


def _without_nouns(words: list[str], name: Name, style: Style) -> Name:
    """Where nouns have capitals, a title before a name or a thing owned after it looks like a part of it."""
    first, end = name.first, name.end
    while name.type == PERSON and first < end and (wording.TITLE.fullmatch(words[first]) or words[first] == "."):
        first += 1
    if end - first > 1:
        before, last = words[end - 2 : end]
        is_owned = wording.is_genitive(before, last, style) and not wording.is_patronymic(before + last.lower())
        says_its_kind = wording.DISTRICT.fullmatch(last) or wording.OFFICE.fullmatch(last)
        if name.type == PERSON and is_owned and not says_its_kind and not wording.is_patronymic(last):
            end -= wording.is_noun(last, style) or wording.DISTRICT.fullmatch(before) is not None
        elif name.type == PLACE and wording.TITLE.fullmatch(last):
            end -= 1
    return name._replace(first=first, end=end)


def _is_only_a_noun(words: list[str], name: Name, style: Style) -> bool:
    if name.first >= name.end:
        return True
    word, before = words[name.first], words[name.first - 1] if name.first else ""
    if wording.MEASURE.fullmatch(word) and wording.NUMBER.fullmatch(before):
        return True
    if name.end - name.first > 1:
        return False
    is_vouched_for = name.is_clear or wording.announces_a_name(before) or wording.is_given_name(word)
    seems_a_noun = wording.is_noun(word, style) or (
        wording.DETERMINER.fullmatch(before) and wording.is_rare(word, style)
    )
    return bool(wording.NO_NAME.fullmatch(word) or (seems_a_noun and not is_vouched_for))


def _missed(words: list[str], free: list[bool], style: Style) -> Iterator[Name]:
    for n in range(len(words) - 1):
        word, following = words[n : n + 2]
        if free[n] and free[n + 1] and len(word) > 2 and word.istitle():
            says_its_kind = wording.OFFICE.fullmatch(following) or wording.DISTRICT.fullmatch(following)
            if wording.is_patronymic(following) and wording.is_given_name(word):
                free[n] = free[n + 1] = False
                yield Name(PERSON, n, n + 2, True)
            elif says_its_kind and wording.is_rare(word, style):
                free[n] = False
                yield Name(PLACE, n, n + 1, False)


def _with_its_kind(words: list[str], name: Name, free: list[bool]) -> Name:
    """A last or following word may say what is named: Gjerdrum likningskontor, Etne sogn."""
    may_go_on = name.end < len(words) and free[name.end] and (name.type != PERSON or name.end - name.first == 1)
    is_whole_person = name.type == PERSON and wording.is_given_name(words[name.first])  # Sogn is a surname too.
    for last in [name.end] * may_go_on + [name.end - 1] * (name.end - name.first > 1 and not is_whole_person):
        if wording.OFFICE.fullmatch(words[last]):
            return Name(ORGANISATION, name.first, last + 1, True)
        if wording.DISTRICT.fullmatch(words[last]) and (last == name.end or last - name.first == 1):
            return Name(PLACE, name.first, last + 1, True)
    is_quoted = name.first > 0 and words[name.first - 1] in _OPENING_QUOTES
    return name._replace(type=WORK) if name.type == PRODUCT and is_quoted else name


def _placed(sentence: Sentence, name: Name, style: Style) -> Entity | None:
    words, first, last = sentence.words, name.first, name.end - 1
    while first <= last and not words[first][0].isalnum():
        first += 1
    while first <= last and words[last] in ",;:-–—'’":
        last -= 1
    written = "".join(words[first : last + 1])
    if not any(map(str.isalpha, written)) or (style.is_old and written.islower() and not name.is_clear):
        return None
    end = sentence.spans[last][1]
    if style.capitalises_nouns and words[last] == "s" and last > first:  # H. K.s
        end = sentence.spans[last - 1][1]
    elif style.capitalises_nouns and wording.is_genitive(words[last], "".join(words[last + 1 : last + 2]), style):
        end -= 1
    return Entity(name.type, sentence.spans[first][0], end, name.is_clear)
