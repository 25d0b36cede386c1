"""A linear classifier over runs of letters, which old spellings and misreadings mostly leave whole.

The runs are hashed, so what is learned holds no words.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from search.formats import Format

_WIDTH = 2**18
_SHARPNESS = 4


class Learned(msgspec.Struct, array_like=True):
    labels: list[str]
    rarity: bytes
    weights: bytes
    biases: list[float]


FORMAT = Format("classifier", 1, Learned)


class Prediction(NamedTuple):
    label: str
    scores: dict[str, float]
    """They add up to 1, and rank the classes; they are not probabilities."""


class Model:
    def __init__(self, learned: Learned) -> None:
        self.learned = learned
        self._rarity = np.frombuffer(learned.rarity, "<f2").astype(np.float32)
        self._weights = np.frombuffer(learned.weights, "<f2").astype(np.float32).reshape(_WIDTH, -1)

    def predict(self, counts: Any) -> list[Prediction]:
        margins = _weighed(counts, self._rarity) @ self._weights + self.learned.biases
        shares = np.exp(_SHARPNESS * (margins - margins.max(axis=1, keepdims=True)))
        shares /= shares.sum(axis=1, keepdims=True)
        labels = self.learned.labels
        return [
            Prediction(labels[own.argmax()], dict(zip(labels, own.round(3).tolist(), strict=True))) for own in shares
        ]


def counted(texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer

    options = {"n_features": _WIDTH, "alternate_sign": False, "norm": None, "dtype": np.float32}
    counts = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), **options).transform(texts)
    counts.data = 1 + np.log(counts.data)
    return counts


def learn(counts: Any, labels: Sequence[str]) -> Model:
    from sklearn.svm import LinearSVC

    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=_WIDTH)))
    fitted = LinearSVC(class_weight="balanced", tol=1e-2, random_state=0).fit(_weighed(counts, rarity), labels)
    weights, biases = fitted.coef_, fitted.intercept_
    if len(fitted.classes_) == 2:
        weights, biases = np.vstack([-weights, weights]), np.hstack([-biases, biases])
    packed = (np.ascontiguousarray(one, "<f2").tobytes() for one in (rarity, weights.T))
    return Model(Learned(fitted.classes_.tolist(), next(packed), next(packed), biases.tolist()))


def _weighed(counts: Any, rarity: Any) -> Any:
    from sklearn.preprocessing import normalize

    weighed = counts.copy()
    weighed.data *= rarity[weighed.indices]
    return normalize(weighed, copy=False)
