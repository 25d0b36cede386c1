"""Measures the recognition of names through POST /api/v1/analyze, and its speed on one core.

python -m benchmarks.entities [--only accuracy|speed] [--half held-out|tuning]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.request import Request, urlopen

from benchmarks import entity_sets, sides
from benchmarks.entity_sets import TYPES, Passage
from benchmarks.shared import ROOT

_THREE = ("person", "place", "organisation")
Analyse = Callable[[str, str], list[dict[str, Any]]]


class Marked(NamedTuple):
    title: str
    file: str
    language: str
    types: tuple[str, ...] = _THREE
    skipped_documents: int = 0


SETS = (
    Marked("Modern Bokmål", "norne-nb-dev", "no"),
    Marked("Modern Nynorsk", "norne-nn-dev", "no"),
    Marked("Modern Danish", "uner-da-ddt-dev", "da"),
    Marked("Modern Swedish", "uner-sv-talbanken-dev", "sv"),
    Marked("Old Danish letters", "kierkegaard-letters-da-dev", "da", ("person", "place")),
    # The errors in this half's first two collections have been looked at, and rules made from them.
    Marked("… the three collections never looked at", "kierkegaard-letters-da-dev", "da", ("person", "place"), 2),
    Marked("Old Swedish newspapers", "newseye-sv-dev", "sv"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("accuracy", "speed"))
    parser.add_argument("--half", choices=("held-out", "tuning"), default="held-out")
    options = parser.parse_args()
    if options.only != "accuracy" and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # The portal and its services inherit it.
    with sides.portal() as portal:
        analyse = _caller(portal)
        if options.only != "accuracy":
            report_speed(analyse)
        if options.only != "speed":
            report_accuracy(analyse, options.half == "held-out")


def report_accuracy(analyse: Analyse, is_held_out: bool) -> None:
    print("| Set | Names | Sentences | Sentences, spaced | Documents | Documents, spaced |\n|" + " --- |" * 6)
    for marked in SETS:
        answered = []
        for is_whole, is_spaced in ((False, False), (False, True), (True, False), (True, True)):
            documents = entity_sets.halves(entity_sets.documents(marked.file, is_spaced=is_spaced))[is_held_out]
            documents = documents[marked.skipped_documents :]
            passages = (
                [*map(entity_sets.joined, documents)] if is_whole else [one for some in documents for one in some]
            )
            answered.append([(passage, analyse(passage.text, marked.language)) for passage in passages])
        counted = {marked.title: TYPES}
        if marked.file == "norne-nb-dev":
            counted["… with GPE_ORG as organisation"] = TYPES | {"GPE_ORG": "organisation"}
        for title, types in counted.items():
            counts = [_counts(answers, types, marked.types) for answers in answered]
            scores = " | ".join(f"{200 * one['right'] / (one['marked'] + one['found']):.1f}" for one in counts)
            print(f"| {title} | {counts[0]['marked']} | {scores} |", flush=True)


def report_speed(analyse: Analyse) -> None:
    """On whole documents that the process has not met, once it has loaded its models."""
    for marked in (one for one in SETS if not one.skipped_documents):
        first, *texts = (entity_sets.joined(document).text for document in entity_sets.documents(marked.file))
        for _ in range(3):
            analyse(first, marked.language)
        started = time.perf_counter()
        for text in texts:
            analyse(text, marked.language)
        words = sum(any(map(str.isalnum, word)) for text in texts for word in text.split())
        print(f"{marked.title}: {words / (time.perf_counter() - started):,.0f} words a second", flush=True)


def _counts(
    answers: list[tuple[Passage, list[dict[str, Any]]]], types: dict[str, str], scored: tuple[str, ...]
) -> Counter[str]:
    counts: Counter[str] = Counter()
    for passage, entities in answers:
        marked = {(types[tag], start, end) for tag, start, end in passage.marks if types.get(tag) in scored}
        found = {(one["type"], one["start"], one["end"]) for one in entities if one["type"] in scored}
        counts.update(marked=len(marked), found=len(found), right=len(marked & found))
    return counts


def _caller(portal: sides.Portal) -> Analyse:
    command = [sys.executable, str(ROOT / "manage.py"), "token", "benchmark"]
    token = subprocess.check_output(command, env=portal.environment, text=True).split()[-1]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def analyse(text: str, language: str) -> list[dict[str, Any]]:
        body = json.dumps({"text": text, "language": language, "predict": ["entities"]}).encode()
        with urlopen(Request(f"{portal.url}/api/v1/analyze", body, headers)) as response:
            entities: list[dict[str, Any]] = json.load(response)["entities"]
        return entities

    return analyse


if __name__ == "__main__":
    main()
