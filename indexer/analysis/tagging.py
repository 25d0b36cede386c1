"""Finds names by adding up the tagger's scores, spaCy's opinion and the gazetteer's."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from indexer.analysis import cutting, modernising, network, refining, stock, wording
from indexer.analysis.cutting import Sentence
from indexer.analysis.entities import PERSON, PLACE, Entity
from indexer.analysis.modernising import Style
from indexer.analysis.vectors import Floats
from indexer.gazetteer.lookup import prominence
from search.transcript import MASK

_SENTENCES_AT_ONCE = 512
_SENTENCES_A_BATCH = 64
# What each opinion adds to the logarithm of a label's probability.
_STOCK_WEIGHTS = {Style("nb", False): 2.0}  # Elsewhere it made nothing better, and took a third of the time.
_GAZETTEER_WEIGHT = 1.5
_SURELY_NO_NAME = np.log(0.97)
_NAME_WEIGHT, _NOUN_WEIGHT = 0.5, 7.0
_NOUN_WEIGHTS_FOR_PLACES = {"da": 3.0, "nb": 1.0}  # Norwegian farms are often called by a noun.
_HARDLY_A_NAME = np.log(0.999)
_CLEAR = np.log(0.95)


def names(texts: Sequence[str], language: str, year: int | None) -> list[list[Entity]]:
    found: list[list[Entity]] = [[] for _ in texts]
    styles = [modernising.style_of(text, language, year) for text in texts]
    for style in set(styles):
        waiting = (
            (n, sentence)
            for n, text in enumerate(texts)
            if styles[n] == style
            for sentence in cutting.sentences(text)
            if any(word[0].isalpha() for word in sentence.words)
        )
        while some := sorted(islice(waiting, _SENTENCES_AT_ONCE), key=lambda one: -len(one[1].words)):
            for start in range(0, len(some), _SENTENCES_A_BATCH):
                numbers, sentences = zip(*some[start : start + _SENTENCES_A_BATCH], strict=True)
                for n, entities in zip(numbers, _tagged(sentences, style), strict=True):
                    found[n] += entities
    return found


def _tagged(sentences: Sequence[Sentence], style: Style) -> Iterator[list[Entity]]:
    lengths = [len(sentence.words) for sentence in sentences]
    scores = network.scores([sentence.words for sentence in sentences], style)
    if weight := _STOCK_WEIGHTS.get(style):
        # spaCy is slow, so it reads only the sentences where its opinion could tip the scale.
        doubted = [n for n, length in enumerate(lengths) if scores[:length, n].max(1).min() < _CLEAR]
        for n, opinion in zip(doubted, stock.names([sentences[n] for n in doubted], style), strict=True):
            _add_opinion(scores[:, n], opinion, weight)
    _add_places(scores, sentences, style)
    if style.capitalises_nouns:
        for n, sentence in enumerate(sentences):
            _add_capitals(scores[:, n], sentence.words, style)
    for n, sentence in enumerate(sentences):
        scores[[step for step, word in enumerate(sentence.words) if word[0] == MASK], n, 1:] = -1e3
    scores -= np.log(np.exp(scores).sum(2, keepdims=True) + 1e-30)
    for n, best in enumerate(network.best_names(scores, lengths)):
        named = [refining.Name(*one, _is_clear(scores[:, n], *one)) for one in best]
        yield refining.entities(sentences[n], named, style)


def _add_opinion(scores: Floats, opinion: list[tuple[str, int, int]], weight: float) -> None:
    scores[:, 0] += weight / 2
    for kind, first, end in opinion:
        scores[first:end, 0] -= weight / 2
        scores[first:end, network.label(kind) : network.label(kind) + 4] += weight / 2
        scores[range(first, end), network.labels_of(kind, end - first)] += weight / 2


def _add_places(scores: Floats, sentences: Sequence[Sentence], style: Style) -> None:
    """Many a farm is called by a common word, so the gazetteer is asked only about other words."""
    asked = [
        (step, n, word)
        for n, sentence in enumerate(sentences)
        for step, word in enumerate(sentence.words)
        if word[0].isupper() and len(word) > 2 and scores[step, n, 0] < _SURELY_NO_NAME
        if not modernising.is_common_word(modernising.respelled(word, style))
    ]
    known = prominence(word for *_, word in asked) if asked else {}
    for step, n, word in asked:
        if word in known:
            scores[step, n, network.label(PLACE, network.ONLY)] += _GAZETTEER_WEIGHT * (0.5 + known[word])


def _add_capitals(scores: Floats, words: list[str], style: Style) -> None:
    """The tagger has seen little text in which nouns have capitals, so a word's own use counts for more there."""
    for step, word in enumerate(words):
        if len(word) > 2 and word.istitle() and scores[step, 0] < _HARDLY_A_NAME:
            if wording.seems_a_name(word, style):
                scores[step, 0] -= _NAME_WEIGHT
            elif not any(wording.announces_a_name(before) for before in words[max(step - 2, 0) : step]):
                scores[step, network.label(PERSON, network.ONLY)] -= _NOUN_WEIGHT
                scores[step, network.label(PLACE, network.ONLY)] -= _NOUN_WEIGHTS_FOR_PLACES[style.language]


def _is_clear(scores: Floats, kind: str, first: int, end: int) -> bool:
    of_its_type = scores[first:end, network.label(kind) : network.label(kind) + 4]
    return bool(np.logaddexp.reduce(of_its_type, 1).mean() > _CLEAR)
