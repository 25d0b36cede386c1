"""Fits the weights that judge spellings, on the part of each recall set that is not held out.

python -m benchmarks.learn
"""

import json
import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

import django
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy import optimize, sparse, special

from benchmarks import corpus, recall_sets
from benchmarks.recall_sets import RecallSet
from indexer.readers import formats
from search import folding
from search.spellings import choosing, keys, wanting, weighing
from search.spellings.choosing import Candidate
from search.spellings.wanting import Wanted
from search.spellings.weighing import Features

_CREDIT = (
    "Fitted by benchmarks.learn on data from NorHand and Språkbanken, the EHRI Dataset (CC BY 4.0), Aarhus City "
    "Archives, and Eric Malmi and the Genealogical Society of Finland, and on model-labelled sets of our own."
)
_PENALTY = 4.0
_COSTS = {"misread": (40, 1), "spelling": (8, 1), "names": (3, 3)}  # of a miss, and of a false hit
_OTHER_WORDS, _OTHER_WORD_WEIGHT = 1500, 0.1
_ABSENT_WORDS, _ABSENT_WORD_WEIGHT = 400, 0.05

Example = tuple[Features, bool, float]


class Vocabulary:
    """Gives the candidates that the database would."""

    def __init__(self, pages: Mapping[str, int]) -> None:
        self._pages, forms = pages, list(pages)
        self._forms = defaultdict(list)
        for form, key in zip(forms, keys.loose(forms), strict=True):
            self._forms[key].append(form)
        self._keys = list(self._forms)

    def candidates(self, want: Wanted) -> list[Candidate]:
        found = set(want.keys)
        for probe in want.probes:
            near = process.extract(
                probe.key, self._keys, scorer=Levenshtein.distance, score_cutoff=probe.edits, limit=None
            )
            found |= {key for key, *_ in near if key.startswith(probe.start) or key.endswith(probe.end)}
        return [Candidate(form, key, self._pages[form]) for key in sorted(found) for form in self._forms.get(key, ())]


def _meanings(one: RecallSet) -> dict[str, list[str]]:
    """For each form in the rows that are learned from, the true word at each place where it stands."""
    meanings = defaultdict(list)
    for row in one.rows:
        for form in () if row.is_held_out else folding.cut(row.text):
            likest = max(sorted(row.truth), key=lambda word: SequenceMatcher(None, form, word).ratio(), default="")
            meanings[form].append(likest)
    return meanings


def _examples(one: RecallSet) -> Iterator[Example]:
    meanings = _meanings(one)
    vocabulary, (miss_cost, false_cost) = Vocabulary(dict.fromkeys(meanings, 1)), _COSTS[one.name.partition("-")[0]]
    for word in (*one.queries(held_out=False), *one.queries(held_out=False, is_long=False)):
        want = wanting.wanted(word)
        candidates = choosing.worth_weighing(want, vocabulary.candidates(want))
        for candidate, evidence in zip(candidates, choosing.evidence_for(want, candidates), strict=True):
            for meant in () if isinstance(evidence, float) else set(meanings[candidate.form]):
                assert isinstance(evidence, list)
                share = meanings[candidate.form].count(meant) / len(meanings[candidate.form])
                if meant == word:
                    yield evidence, True, miss_cost * share
                elif not recall_sets.is_inflection(word, meant) and keys.safe([word]) != keys.safe([meant]):
                    yield evidence, False, false_cost * share


def _other_words() -> Iterator[Example]:
    """The sets are small, so few words in them have a neighbour. In an archive, every word in use is there."""
    import wordfreq

    for language in ("nb", "da", "sv"):
        words = [word for word in wordfreq.top_n_list(language, 25_000) if word.isalpha()]
        vocabulary = Vocabulary(dict.fromkeys(words, 1))
        for word in random.Random(1).sample(words, _OTHER_WORDS):
            want = wanting.wanted(word)
            candidates = choosing.worth_weighing(want, vocabulary.candidates(want))
            for candidate, evidence in zip(candidates, choosing.evidence_for(want, candidates), strict=True):
                if isinstance(evidence, list) and not recall_sets.is_inflection(word, candidate.form):
                    yield evidence, False, _OTHER_WORD_WEIGHT


def _absent_words(sets: list[RecallSet]) -> Iterator[Example]:
    """Where a word is in none of its spellings, what is near it is something else: old words, and their misreadings."""
    vocabulary = Vocabulary(pamphlet_forms())
    for one in sets:
        for word in one.queries(held_out=False, most=_ABSENT_WORDS) + one.queries(
            held_out=False, is_long=False, most=50
        ):
            want = wanting.wanted(word)
            found = list(choosing.evidence_for(want, choosing.worth_weighing(want, vocabulary.candidates(want))))
            guesses = [features for features in found if isinstance(features, list) and ("near", 1) in features]
            if want.is_name or len(guesses) == len(
                found
            ):  # A name that is there is still outnumbered by its neighbours.
                yield from ((features, False, _ABSENT_WORD_WEIGHT) for features in guesses)


def pamphlet_forms() -> Counter[str]:
    pages = (formats.read(page)[0].transcript for page in corpus.pamphlet_pages())
    return Counter(form for page in pages for form in set(folding.cut(" ".join(page.lines))))


def fit(examples: list[Example]) -> dict[str, float]:
    seen = Counter(name for features, *_ in examples for name, value in features if value)
    columns = {name: n for n, name in enumerate(sorted(name for name, count in seen.items() if count > 2))}
    cells = [(float(v), row, columns[name]) for row, (f, *_) in enumerate(examples) for name, v in f if name in columns]
    values, rows, places = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, (rows, places)))
    is_same, counts = (np.array([example[n] for example in examples], float) for n in (1, 2))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        total = counts @ (np.logaddexp(0, scores) - is_same * scores) + _PENALTY * weights @ weights
        return total, matrix.T @ (counts * (special.expit(scores) - is_same)) + 2 * _PENALTY * weights

    fitted = optimize.minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(columns, fitted, strict=True) if abs(weight) > 0.03}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    sets = recall_sets.load()
    examples = [*(example for one in sets for example in _examples(one)), *_other_words(), *_absent_words(sets)]
    weights = fit(examples)
    weighing.WEIGHTS.write_text(
        json.dumps({"credit": _CREDIT, "weights": weights}, ensure_ascii=False, indent=0) + "\n"
    )
    print(f"{len(weights)} weights from {len(examples):,} pairs")


if __name__ == "__main__":
    main()
