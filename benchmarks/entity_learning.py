"""Learns the tagger's weights: python -m benchmarks.entity_learning. It needs torch, which the portal does not."""

import argparse
import os
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import django
import numpy as np
import torch

from benchmarks import entity_lessons
from benchmarks.entity_lessons import Course
from benchmarks.entity_sets import TYPES, Passage
from indexer.analysis import cutting, features, modernising, network
from indexer.analysis.modernising import Style

_BUCKET_WIDTH, _INPUT_WIDTH, _STATE_WIDTH = 40, 160, 112
_TOKENS_A_STEP = 1000
_SHARE_WITHOUT_NAMES = 0.25
_MEANING_SCALE = 6  # Vectors of length one would be drowned by the other inputs.


class Lesson(NamedTuple):
    words: list[str]
    labels: list[int]
    """For a word outside the marked names: LABELS and the course's number."""
    looks_old: bool


def _lessons(passage: Passage, course: Course, outside: int) -> Iterator[Lesson]:
    looks_old = modernising.style_of(passage.text, course.language).is_old
    is_long = len(passage.text) > 400
    for words, spans in cutting.sentences(passage.text) if is_long else [cutting.tokens(passage.text)]:
        labels = [outside] * len(words)
        for tag, start, end in passage.marks:
            inside = [n for n, span in enumerate(spans) if span[0] < end and span[1] > start]
            if inside and tag in TYPES:
                labels[inside[0] : inside[-1] + 1] = network.labels_of(TYPES[tag], len(inside))
        if words:
            yield Lesson(words, labels, looks_old)


class Learner:
    def __init__(self, courses: list[Course]) -> None:
        self.courses, self.random = courses, Random(1)
        self.lessons = [
            [lesson for passage in course.passages for lesson in _lessons(passage, course, network.LABELS + n)]
            for n, course in enumerate(courses)
        ]
        self.rows: dict[tuple[str, Style], int] = {}
        told = [self._describe(Style(language, is_old)) for language in ("nb", "da", "sv") for is_old in (False, True)]
        self.meanings, self.facts, self.buckets = (torch.from_numpy(np.vstack(one)) for one in zip(*told, strict=True))
        unmarked = [[True, *(kind not in one.types for kind in network.TYPES for _ in range(4))] for one in courses]
        self.right = torch.cat([torch.eye(network.LABELS), torch.tensor(unmarked).float()]).log()
        self.embedding = torch.nn.EmbeddingBag(features.BUCKETS, _BUCKET_WIDTH, mode="sum")
        torch.nn.init.normal_(self.embedding.weight, std=0.02)
        self.input = torch.nn.Linear(self.meanings.shape[1] + self.facts.shape[1] + _BUCKET_WIDTH, _INPUT_WIDTH)
        self.lstm = torch.nn.LSTM(_INPUT_WIDTH, _STATE_WIDTH, bidirectional=True, batch_first=True)
        self.output = torch.nn.Linear(_INPUT_WIDTH + 2 * _STATE_WIDTH, network.LABELS)

    def _describe(self, style: Style) -> features.Features:
        words = {
            word
            for course, lessons in zip(self.courses, self.lessons, strict=True)
            for lesson in lessons
            if course.language == style.language and style.is_old in (course.is_old, lesson.looks_old)
            for word in lesson.words
        }
        self.rows |= {(word, style): row for row, word in enumerate(sorted(words), len(self.rows))}
        return features.of(sorted(words), style)

    def batches(self) -> list[list[tuple[list[int], list[int]]]]:
        """Of equally long runs of sentences, as the tagger cannot always tell where one ends."""
        runs: dict[int, list[tuple[list[int], list[int]]]] = {}
        for course, lessons in zip(self.courses, self.lessons, strict=True):
            rows: list[int] = []
            labels: list[int] = []
            for lesson in lessons * 2:
                chance = course.share / 2 * (1 if min(lesson.labels) < network.LABELS else _SHARE_WITHOUT_NAMES)
                if self.random.random() < chance:
                    style = Style(course.language, course.is_old if self.random.random() < 0.7 else lesson.looks_old)
                    rows += [self.rows[word, style] for word in lesson.words]
                    labels += lesson.labels
                    if len(rows) > 30 or self.random.random() < 0.65:
                        runs.setdefault(len(rows), []).append((rows, labels))
                        rows, labels = [], []
        batches = []
        for length, some in runs.items():
            self.random.shuffle(some)
            count = -(-len(some) * length // _TOKENS_A_STEP)
            batches += [some[n::count] for n in range(min(count, len(some)))]
        self.random.shuffle(batches)
        return batches

    def loss(self, batch: list[tuple[list[int], list[int]]]) -> Any:
        shaped, labels = (torch.tensor(column) for column in zip(*batch, strict=True))
        rows = shaped.ravel()
        # Most names in an archive are unknown words, so what is known of a word is often hidden.
        meanings = self.meanings[rows].view(len(rows), 3, -1) * (_kept((len(rows), 3, 1), 0.8) * _MEANING_SCALE)
        shown = _kept(self.buckets[rows].shape, 0.7) * _kept((len(rows), 1), 0.8)
        embedded = self.embedding(self.buckets[rows], per_sample_weights=shown)
        inputs = self.input(torch.cat([meanings.flatten(1), self.facts[rows], embedded], 1)).relu()
        inputs = (inputs * _kept(inputs.shape, 0.7)).view(*shaped.shape, -1)
        states = torch.cat([inputs, self.lstm(inputs)[0]], 2)
        scores = self.output(states * _kept((len(batch), 1, states.shape[2]), 0.7)).log_softmax(2)
        return -(scores + self.right[labels]).logsumexp(2).sum() / _TOKENS_A_STEP

    def learn(self, rounds: int) -> None:
        weights = [one for layer in (self.embedding, self.input, self.lstm, self.output) for one in layer.parameters()]
        optimiser = torch.optim.AdamW(weights, weight_decay=0.05, fused=True)
        for done in range(rounds):
            batches, total = self.batches(), 0.0
            for n, batch in enumerate(batches):
                optimiser.param_groups[0]["lr"] = 0.005 * (1 - (done + n / len(batches)) / rounds)
                optimiser.zero_grad()
                (loss := self.loss(batch)).backward()
                torch.nn.utils.clip_grad_norm_(weights[1:], 1)
                optimiser.step()
                total += loss.item()
            print(f"Round {done + 1} of {rounds}: loss {total / len(batches):.4f}", flush=True)

    def save(self) -> None:
        scaled = self.input.weight.detach().T.clone()
        scaled[: self.meanings.shape[1]] *= _MEANING_SCALE
        weights = {"buckets": self.embedding.weight, "input": scaled, "input_bias": self.input.bias}
        weights |= {"output": self.output.weight.T, "output_bias": self.output.bias}
        for name, (given, state, *biases) in zip(("forward", "backward"), self.lstm.all_weights, strict=True):
            weights |= {name: given.T, f"{name}_state": state.T, f"{name}_bias": sum(biases)}
        np.savez_compressed(network.WEIGHTS, **{name: one.detach().half().numpy() for name, one in weights.items()})


def _kept(shape: tuple[int, ...], share: float) -> Any:
    return (torch.rand(shape) < share) / share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=18)
    rounds = parser.parse_args().rounds
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    django.setup()
    torch.manual_seed(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    learner = Learner(list(entity_lessons.courses()))
    learner.learn(rounds)
    learner.save()


if __name__ == "__main__":
    main()
