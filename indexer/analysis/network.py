"""A small bidirectional LSTM that scores each token's label, and the best consistent labelling of a sentence.

`python -m benchmarks.entity_learning` learns its weights.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.analysis import features
from indexer.analysis.entities import EVENT, ORGANISATION, PERSON, PLACE, PRODUCT, WORK
from indexer.analysis.modernising import Style
from indexer.analysis.vectors import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
TYPES = (PERSON, PLACE, ORGANISATION, PRODUCT, WORK, EVENT)
FIRST, INNER, LAST, ONLY = range(4)
LABELS = 1 + 4 * len(TYPES)
"""Label 0 is a token outside any name."""
_MOST_REMEMBERED = 80_000
_NEVER = -1e4

_inputs: dict[tuple[str, Style], Floats] = {}


def label(kind: str, part: int = FIRST) -> int:
    return 1 + 4 * TYPES.index(kind) + part


def labels_of(kind: str, length: int) -> list[int]:
    parts = [ONLY] if length == 1 else [FIRST, *[INNER] * (length - 2), LAST]
    return [label(kind, part) for part in parts]


def scores(sentences: list[list[str]], style: Style) -> Floats:
    """Logarithms of probabilities, by token, sentence and label. The sentences come longest first."""
    weights, lengths = _weights(), np.array([len(words) for words in sentences])
    _remember({word for words in sentences for word in words}, style)
    inputs = np.zeros((lengths[0], len(sentences), len(weights["input_bias"])), np.float32)
    for n, words in enumerate(sentences):
        inputs[: len(words), n] = [_inputs[word, style] for word in words]
    going_on = [int((lengths > step).sum()) for step in range(lengths[0])]
    steps = list(enumerate(going_on))
    states = [inputs, _run(inputs, steps, "forward"), _run(inputs, steps[::-1], "backward")]
    found = (np.concatenate(states, 2).reshape(inputs[..., 0].size, -1) @ weights["output"]) + weights["output_bias"]
    found -= found.max(1, keepdims=True)
    logarithms: Floats = found - np.log(np.exp(found).sum(1, keepdims=True))
    return logarithms.reshape(*inputs.shape[:2], LABELS)


def best_names(scored: Floats, lengths: list[int]) -> list[list[tuple[str, int, int]]]:
    """For each sentence, each name's type, its first token and the token after it."""
    allowed = _allowed_steps()
    totals = scored[0] + allowed[0]
    ends, came_from = np.array(lengths), np.zeros(scored.shape, np.int8)
    for step in range(1, len(scored)):
        count = int((ends > step).sum())
        paths = totals[:count, :, None] + allowed
        came_from[step, :count] = paths.argmax(1)
        totals[:count] = paths.max(1) + scored[step, :count]
    lasts = (totals + allowed[:, 0]).argmax(1).tolist()
    return [list(_traced(came_from[:length, n], lasts[n]))[::-1] for n, length in enumerate(lengths)]


def _traced(came_from: NDArray[np.int8], current: int) -> Iterator[tuple[str, int, int]]:
    end = 0
    for step in reversed(range(len(came_from))):
        if current:
            kind, part = divmod(current - 1, 4)
            end = step + 1 if part in (LAST, ONLY) else end
            if part in (FIRST, ONLY):
                yield TYPES[kind], step, end
        current = int(came_from[step, current])


def _remember(words: set[str], style: Style) -> None:
    if len(_inputs) > _MOST_REMEMBERED:
        _inputs.clear()
    if new := [word for word in words if (word, style) not in _inputs]:
        weights, told = _weights(), features.of(new, style)
        joined = np.hstack([told.meanings, told.facts, weights["buckets"][told.buckets].sum(1)])
        rows = np.maximum(joined @ weights["input"] + weights["input_bias"], 0)
        _inputs.update({(word, style): row for word, row in zip(new, rows, strict=True)})


def _run(inputs: Floats, steps: list[tuple[int, int]], direction: str) -> Floats:
    weights = _weights()
    recurrent, width = weights[f"{direction}_state"], len(weights[f"{direction}_state"])
    given = inputs.reshape(-1, inputs.shape[2]) @ weights[direction] + weights[f"{direction}_bias"]
    given = given.reshape(*inputs.shape[:2], -1)
    states = np.zeros((*inputs.shape[:2], width), np.float32)
    state, cell = np.zeros_like(states[0]), np.zeros_like(states[0])
    for step, count in steps:
        sums = given[step, :count] + state[:count] @ recurrent
        gates = np.tanh(sums / 2) / 2 + 0.5
        cell[:count] *= gates[:, width : 2 * width]
        cell[:count] += gates[:, :width] * np.tanh(sums[:, 2 * width : 3 * width])
        states[step, :count] = state[:count] = gates[:, 3 * width :] * np.tanh(cell[:count])
    return states


@cache
def _allowed_steps() -> Floats:
    allowed = np.full((LABELS, LABELS), _NEVER, np.float32)
    ends, starts = ([0, *(label(kind, part) for kind in TYPES for part in (edge, ONLY))] for edge in (LAST, FIRST))
    allowed[np.ix_(ends, starts)] = 0
    for kind in TYPES:
        allowed[np.ix_([label(kind, FIRST), label(kind, INNER)], [label(kind, INNER), label(kind, LAST)])] = 0
    return allowed


@cache
def _weights() -> dict[str, Floats]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
