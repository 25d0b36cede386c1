"""Measures the classifier of texts as staff's training does, on two tasks of five classes in real text.

python -m benchmarks.classes
"""

# ruff: noqa: E402 - the models need Django to be set up
import os
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

from benchmarks import entity_sets
from benchmarks.shared import CORPUS
from indexer.analysis.running import Running
from indexer.classifying import learning, measuring
from indexer.readers import formats

# Model-labelled, from their title pages alone. Pamphlets on several subjects, or in German, are left out.
_SUBJECTS: dict[str, dict[int, Iterable[int]]] = {
    "The clergy": {1: range(5, 16), 2: [11, 12, 13, 14, 15, 17, 20, 21]},
    "Farming": {5: [8, 9], 6: [1, 2, 3, 4, 8, 9, 11, 13, 14, 16, 17, 18, 19, 20]},
    "Trade": {7: [2, 3, 4, 5, 6, 7, 8, 11, 12]},
    "Guilds": {4: [5], 7: [13, 14, 16, 17, 18]},
    "Lampoons": {4: [7, 8, 12, 13, 14, 15, 16, 17]},
}
_FEWEST_WORDS, _WORDS_A_PIECE, _MOST_OF_A_KIND = 60, 150, 400
Example = tuple[str, str, str]
"""Its text, its class and its document."""


def _text(data: bytes) -> str:
    return Running(formats.read(data)[0].transcript).text


def _pamphlets() -> dict[tuple[int, int], list[str]]:
    pages = defaultdict(list)
    for path in sorted(CORPUS.glob("dk-trykkefrihed/*.xz")):
        with tarfile.open(path) as tar:
            for member in tar:
                *_, volume, number, _page = member.name.split("_")
                if number.isdecimal() and (file := tar.extractfile(member)):
                    pages[int(volume), int(number)].append(_text(file.read()))
    return {name: [text for text in own if len(text.split()) >= _FEWEST_WORDS] for name, own in pages.items()}


def _pieces(name: str, label: str) -> Iterator[Example]:
    for number, document in enumerate(entity_sets.documents(name)):
        words = entity_sets.joined(document).text.split()
        for start in range(0, len(words) - _FEWEST_WORDS, _WORDS_A_PIECE):
            yield " ".join(words[start : start + _WORDS_A_PIECE]), label, f"{name} {number}"


def _report(title: str, examples: list[Example]) -> None:
    texts, labels, documents = zip(*examples, strict=True)
    figures = measuring.measure(learning.counted(texts), labels, documents)
    assert figures.is_by_document
    print(f"{title}: {figures.accuracy:.1%} of {len(texts):,} texts in {len(set(documents))} documents")
    for one in figures.classes:
        scores = " | ".join(f"{score:.2f}" for score in (one.precision, one.recall, one.f1))
        print(f"| {one.label} | {one.examples} | {one.documents} | {scores} |")


def main() -> None:
    pamphlets, reports = _pamphlets(), sorted(CORPUS.glob("dk-ehri-reports/*.xml"))
    kinds = [
        [(text, "Pamphlets, 1770s", str(name)) for name, own in pamphlets.items() for text in own[:3]],
        [(_text(path.read_bytes()), "Reports, 1940s", path.stem.partition("_")[0]) for path in reports],
        list(_pieces("kierkegaard-letters-da-dev", "Letters, 1800s")),
        list(_pieces("uner-da-ddt-train", "Modern Danish")),
        list(_pieces("norne-nb-train", "Modern Bokmål")),
    ]
    _report("Kinds of text", [one for own in kinds for one in own[:_MOST_OF_A_KIND]])
    chosen = [(label, (volume, n)) for label, own in _SUBJECTS.items() for volume in own for n in own[volume]]
    _report("Subjects", [(text, label, str(name)) for label, name in chosen for text in pamphlets[name]])


if __name__ == "__main__":
    main()
