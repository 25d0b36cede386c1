"""How well a classifier does on examples that it has not learned from."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import msgspec
import numpy as np

from indexer.classifying import learning

_FOLDS = 5


class OfAClass(msgspec.Struct):
    label: str
    examples: int
    documents: int
    precision: float
    recall: float
    f1: float


class Figures(msgspec.Struct):
    accuracy: float
    classes: list[OfAClass]
    is_by_document: bool
    """If not, some class has only one document, and the figures flatter."""
    edition: int = 0
    page_ids: list[int] = []


def measure(counts: Any, labels: Sequence[str], documents: Sequence[Hashable]) -> Figures:
    """Every example is held out once, together with the rest of its document. Each class needs two examples."""
    from sklearn.metrics import precision_recall_fscore_support

    names, truth = sorted(set(labels)), np.array(labels)
    spread = Counter(label for label, _ in set(zip(labels, documents, strict=True)))
    lone = {document for label, document in zip(labels, documents, strict=True) if spread[label] < 2}
    folds = _folds(labels, [(one, n * (one in lone)) for n, one in enumerate(documents, 1)])
    said = np.full(len(truth), "", object)
    for fold in np.unique(folds):
        if len(set(known := truth[folds != fold].tolist())) > 1:
            model = learning.learn(counts[folds != fold], known)
            said[folds == fold] = [one.label for one in model.predict(counts[folds == fold])]
    scores = precision_recall_fscore_support(truth, said.astype(str), labels=names, average=None, zero_division=0)
    classes = [
        OfAClass(name, int(examples), spread[name], float(precision), float(recall), float(f1))
        for name, precision, recall, f1, examples in zip(names, *scores, strict=True)
    ]
    return Figures(float(np.mean(said == truth)), classes, not lone)


def _folds(labels: Sequence[str], documents: Sequence[Hashable]) -> Any:
    """The largest document first, each to the fold that has least of its classes."""
    inside: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    for label, document in zip(labels, documents, strict=True):
        inside[document][label] += 1
    totals, filled, fold_of = Counter(labels), [Counter[str]() for _ in range(_FOLDS)], {}
    for document, own in sorted(inside.items(), key=lambda one: -one[1].total()):
        loads = [sum(fold[label] * count / totals[label] ** 2 for label, count in own.items()) for fold in filled]
        fold_of[document] = loads.index(min(loads))
        filled[fold_of[document]] += own
    return np.array([fold_of[document] for document in documents])
