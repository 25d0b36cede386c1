"""A name that is clear once in a source settles its unclear or missed uses there."""

import re
from collections import Counter
from collections.abc import Iterator

from indexer.analysis.entities import ORGANISATION, PERSON, PLACE, Entity, without_overlaps
from indexer.analysis.titles import bare_name
from search.spellings import lexicon

_SETTLED = (PERSON, PLACE, ORGANISATION)
_CAPITALISED = re.compile(r"(?<![\w█-])[A-ZÆØÅÄÖÜÉ]\w+(?:-\w+)*(?![\w█-])")
_WORD_END = re.compile(r"\b(?![█-])(?<=\w)")
_MOST_NAMES = 500_000
_LONGEST_NAME = 60
_AGREEMENT = 0.75
_COMMON_WORD = 3.7


class Known:
    """Learn from all of a source's pages, then settle each."""

    def __init__(self) -> None:
        self._uses: Counter[tuple[str, str]] = Counter()
        self._first_words: set[str] = set()

    def learn(self, text: str, entities: list[Entity]) -> None:
        for entity in entities:
            if entity.is_clear and entity.type in _SETTLED and len(self._uses) < _MOST_NAMES:
                name = bare_name(text[entity.start : entity.end], entity.type)
                if 2 < len(name) <= _LONGEST_NAME and (first_word := _CAPITALISED.match(name)):
                    self._uses[name, entity.type] += 2
                    self._first_words.add(first_word[0])
                    if entity.type == PERSON and " " in name and len(surname := name.rpartition(" ")[2]) > 2:
                        # It counts for less, as a man is often called after his farm.
                        self._uses[surname, PERSON] += not self._uses[surname, PERSON]
                        self._first_words.add(surname)

    def settle(self, text: str, entities: list[Entity]) -> list[Entity]:
        retyped = [
            one._replace(type=kind) if not one.is_clear and (kind := self._type_of(text[one.start : one.end])) else one
            for one in entities
        ]
        return without_overlaps(retyped, list(self._uses_in(text)))

    def _type_of(self, name: str) -> str:
        """Nothing where the source uses the name clearly for two things."""
        for form in (name, name.removesuffix("s")):
            uses = {kind: self._uses[form, kind] for kind in _SETTLED}
            if total := sum(uses.values()):
                return next((kind for kind, count in uses.items() if count >= _AGREEMENT * total), "")
        return ""

    def _uses_in(self, text: str) -> Iterator[Entity]:
        for word in _CAPITALISED.finditer(text):
            if word[0] in self._first_words:
                start = word.start()
                after = text[start : start + _LONGEST_NAME + 1]
                for end in reversed([edge.end() for edge in _WORD_END.finditer(after) if edge.end() <= _LONGEST_NAME]):
                    name = after[:end]
                    if any((name, kind) in self._uses for kind in _SETTLED) and (kind := self._type_of(name)):
                        if " " in name or not _is_common_word(name):
                            yield Entity(kind, start, start + end)
                        break


def _is_common_word(name: str) -> bool:
    """Hans and Berg may be a pronoun and a noun, where the tagger has seen no name."""
    return max(lexicon.commonness([name.lower()])[0][:3]) >= _COMMON_WORD
