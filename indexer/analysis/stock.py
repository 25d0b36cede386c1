"""A second opinion on each sentence, from spaCy's own pipeline."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

import spacy
from spacy.language import Language

from indexer.analysis import fetching, modernising
from indexer.analysis.cutting import Sentence
from indexer.analysis.entities import EVENT, ORGANISATION, PERSON, PLACE, PRODUCT, WORK
from indexer.analysis.modernising import Style

_TYPES = {
    **dict.fromkeys(("LOC", "GPE", "GPE_LOC", "GPE_ORG"), PLACE),
    **{"PER": PERSON, "PRS": PERSON, "ORG": ORGANISATION, "PROD": PRODUCT, "WRK": WORK, "EVT": EVENT, "EVN": EVENT},
}
_UNUSED = ("tok2vec", "tagger", "morphologizer", "parser", "senter", "lemmatizer", "attribute_ruler", "strings")
_MOST_WORDS_KEPT = 200_000

_pipelines: dict[str, Language] = {}


def names(sentences: list[Sentence], style: Style) -> Iterator[list[tuple[str, int, int]]]:
    """For each sentence, each name's type, its first token and the token after it."""
    written = [_written(sentence, style) for sentence in sentences]
    read = _pipeline(style.language).pipe((text for text, _ in written), batch_size=64)
    for (_, starts), document in zip(written, read, strict=True):
        yield [
            (_TYPES[one.label_], bisect_right(starts, one.start_char) - 1, bisect_right(starts, one.end_char - 1))
            for one in document.ents
            if one.label_ in _TYPES
        ]


def _written(sentence: Sentence, style: Style) -> tuple[str, list[int]]:
    gaps = [one[1] < following[0] for one, following in pairwise(sentence.spans)]
    text, starts = "", []
    for word, has_gap in zip(sentence.words, [*gaps, False], strict=True):
        starts.append(len(text))
        text += modernising.respelled(word, style) + " " * has_gap
    return text, starts


def _pipeline(language: str) -> Language:
    # A pipeline keeps every word it meets, and misread words never run out.
    if language in _pipelines and len(_pipelines[language].vocab) > _MOST_WORDS_KEPT:
        del _pipelines[language]
    if language not in _pipelines:
        _pipelines[language] = spacy.load(fetching.pipeline(language), exclude=_UNUSED)
    return _pipelines[language]
