"""Measures search by meaning, and answers of passages, on the model-labelled questions of sets/questions.txt.

KILDESOK_HOME=FOLDER python -m benchmarks.questions [tuning|held-out]

The home is given all of the corpus, and is embedded. Neither is done twice.
"""

# ruff: noqa: E402 - the models need Django to be set up
import argparse
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

from django.core.management import call_command

from benchmarks.shared import CORPUS
from portal import cli
from portal.answers import answering
from portal.answers.models import Turn
from portal.asking import Asked
from portal.services import shared
from search import folding
from search.gate import PUBLIC
from search.meaning import finding, wording
from search.meaning.scope import Scope
from search.models import Page, Source

_TOP = 10


class Question(NamedTuple):
    part: str
    text: str
    pages: set[int]


def rows() -> list[list[str]]:
    lines = Path(__file__).with_name("sets").joinpath("questions.txt").read_text("utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def questions() -> Iterator[Question]:
    stored = list(Page.objects.values_list("id", "stem", "source__location"))
    for part, _, text, named in rows():
        pages = set()
        for folder, file in (one.split("/") for one in re.split(r", (?=[a-z]{2}-[\w-]+/)", named) if one != "-"):
            pages |= {own for own, stem, location in stored if f"/{folder}" in location and _names(file, stem)}
        if named != "-" and not pages:
            raise LookupError(f"The home has none of {named}.")
        yield Question(part, text, pages)


def _names(file: str, stem: str) -> bool:
    """A page's stem is its file's name without endings such as _alto."""
    return file.lower().startswith(stem) and re.fullmatch("([._-][a-z]+)?", file[len(stem) :]) is not None


def _as_typed(text: str) -> list[int]:
    found = Asked(PUBLIC, {"s": " ".join(folding.cut(text))}).results(size=_TOP, hit_limit=1)
    return [one.page_id for one in found.results]


def _any_word(text: str) -> list[int]:
    found = Asked(PUBLIC, {"s": " OR ".join(wording.telling_words(text))}).results(size=_TOP, hit_limit=1)
    return [one.page_id for one in found.results]


def _by_rarity(text: str) -> list[int]:
    scores = wording.Wording(text, Scope(PUBLIC), None).scores(_TOP, ())
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _by_meaning(text: str) -> list[int]:
    model = finding.model()
    assert model
    nearest = sorted(Scope(PUBLIC).nearest(model.question(text), 10 * _TOP), key=lambda one: -one.cosine)
    return list(dict.fromkeys(one.page_id for one in nearest))


def _fused(text: str) -> list[int]:
    return [one.passage.within.page.id for one in finding.find(text, Scope(PUBLIC))]


WAYS: dict[str, Callable[[str], list[int]]] = {
    "Word search, of the question as typed": _as_typed,
    "Word search, of its telling words with OR": _any_word,
    "Those words, weighed by rarity": _by_rarity,
    "Meaning alone": _by_meaning,
    "Fused": _fused,
}


def _quoted(text: str) -> set[int]:
    *_, turn = answering.ask(None, text, None, None, {})
    assert isinstance(turn, Turn)
    return {one.id for claim in turn.answer.claims for one in claim.quotations}


def load() -> None:
    if not Source.objects.exists():
        with suppress(SystemExit):  # The corpus has files that are there to be refused.
            call_command("ingest", *sorted(str(one) for one in CORPUS.iterdir() if one.is_dir()))
    started = time.perf_counter()
    call_command("meaning", "on", "--wait")
    print(f"{Page.objects.count():,} pages; the work that was left took {time.perf_counter() - started:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("tuning", "held-out"), default="held-out")
    part = parser.parse_args().part
    with shared.running():
        cli.prepare()
        load()
        asked = [one for one in questions() if one.part == part]
        answerable, others = [one for one in asked if one.pages], [one for one in asked if not one.pages]
        print(f"\n| Search | Of {len(answerable)}, not in the top {_TOP} |\n| --- | --- |")
        for name, way in WAYS.items():
            print(f"| {name} | {sum(one.pages.isdisjoint(way(one.text)[:_TOP]) for one in answerable)} |")
        quoted = [(one, _quoted(one.text)) for one in answerable]
        right, silent = sum(bool(one.pages & own) for one, own in quoted), sum(not own for _, own in quoted)
        print(f"\nAnswerable: {right} quote a right page, {silent} do not know, the rest quote others")
        print(f"Unanswerable: {sum(not _quoted(one.text) for one in others)} of {len(others)} do not know")


if __name__ == "__main__":
    main()
