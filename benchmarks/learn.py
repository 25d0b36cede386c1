"""Fits the weights that judge spellings, on the part of each recall set that is not held out.

python -m benchmarks.learn
"""

import json
import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

import django
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy import optimize, sparse, special

from benchmarks import recall_sets
from benchmarks.recall_sets import RecallSet
from search import folding
from search.spellings import choosing, keys, weighing
from search.spellings.choosing import Candidate, Wanted
from search.spellings.weighing import Features

_CREDIT = (
    "Fitted by benchmarks.learn on data from NorHand and Språkbanken, the EHRI Dataset (CC BY 4.0), Aarhus City "
    "Archives, and Eric Malmi and the Genealogical Society of Finland, and on model-labelled sets of our own."
)
_PENALTY = 1.0
_MISS_COST = {"misread": 20.0, "spelling": 6.0, "names": 1.2}  # beside a false hit's 1
_OTHER_WORDS, _OTHER_WORD_WEIGHT = 1500, 0.1

Example = tuple[Features, bool, float]


class Vocabulary:
    """Gives the candidates that the database would."""

    def __init__(self, forms: list[str]) -> None:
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
        return choosing.worth_weighing(
            want, [Candidate(form, key, 1) for key in sorted(found) for form in self._forms.get(key, ())]
        )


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
    vocabulary, miss_cost = Vocabulary(list(meanings)), _MISS_COST[one.name.partition("-")[0]]
    for word in (*one.queries(held_out=False), *one.queries(held_out=False, is_long=False)):
        want = choosing.wanted(word)
        candidates = vocabulary.candidates(want)
        for candidate, evidence in zip(candidates, choosing.evidence_for(want, candidates), strict=True):
            for meant in () if isinstance(evidence, float) else set(meanings[candidate.form]):
                assert isinstance(evidence, list)
                share = meanings[candidate.form].count(meant) / len(meanings[candidate.form])
                if meant == word:
                    yield evidence, True, miss_cost * share
                elif not recall_sets.is_inflection(word, meant) and keys.safe([word]) != keys.safe([meant]):
                    yield evidence, False, share


def _other_words() -> Iterator[Example]:
    """The sets are small, so few words in them have a neighbour. In an archive, every word in use is there."""
    import wordfreq

    for language in ("nb", "da", "sv"):
        words = [word for word in wordfreq.top_n_list(language, 25_000) if word.isalpha()]
        vocabulary = Vocabulary(words)
        for word in random.Random(1).sample(words, _OTHER_WORDS):
            want = choosing.wanted(word)
            candidates = [one for one in vocabulary.candidates(want) if one.key not in want.inflected]
            for candidate, evidence in zip(candidates, choosing.evidence_for(want, candidates), strict=True):
                if isinstance(evidence, list) and not recall_sets.is_inflection(word, candidate.form):
                    yield evidence, False, _OTHER_WORD_WEIGHT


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
    examples = [*(example for one in recall_sets.load() for example in _examples(one)), *_other_words()]
    weights = fit(examples)
    weighing.WEIGHTS.write_text(
        json.dumps({"credit": _CREDIT, "weights": weights}, ensure_ascii=False, indent=0) + "\n"
    )
    print(f"{len(weights)} weights from {len(examples):,} pairs")


if __name__ == "__main__":
    main()
