"""Measures sorting on the corpus's real pages, mixed with generated forms.

python -m benchmarks.sorting turns | clusters [--seed N]
KILDESOK_HOME=FOLDER python -m benchmarks.sorting large
"""

# ruff: noqa: E402 - the models need Django to be set up
import argparse
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

import numpy as np
from PIL import Image

from benchmarks import filling, forms, spoiling
from benchmarks.shared import CORPUS
from indexer.describing import applying
from indexer.finding.names import IMAGE_SUFFIXES
from indexer.loading.pool import CORES
from indexer.ocr import cleaning, trying
from indexer.ocr.cleaning import Grey
from indexer.sorting import clustering, kinds, layouts, looking, sorting
from indexer.sorting.guessing import Guesser
from indexer.sorting.models import Look
from portal import cli
from portal.services import shared
from search import database
from search.models import Source, random_id

_HANDWRITTEN = ("fr-bronod-notary", "fr-trudelle-poems", "se-riksarkivet-handwriting", "en-bentham")
_DESIGNS, _LARGE = 8, 100_000
Scans = list[tuple[str, Callable[[], Grey]]]
"""Each with its true kind."""


def _opened(path: Path) -> Grey:
    with Image.open(path) as image:
        scale = min((looking.MOST_PIXELS / image.width / image.height) ** 0.5, 1)
        return np.asarray(image.convert("L").resize((round(image.width * scale), round(image.height * scale))))


def _form(design: int, seed: int) -> Grey:
    return np.asarray(forms.filled(forms.design(design), seed).scan.convert("L"))


def scans(seed: int, of_each_form: int) -> Scans:
    """A real page's kind is its collection."""
    real = sorted(path for path in CORPUS.rglob("*") if path.suffix in IMAGE_SUFFIXES)
    made = [(seed * _DESIGNS + design, n) for design in range(_DESIGNS) for n in range(of_each_form)]
    return [
        *((path.relative_to(CORPUS).parts[0], partial(_opened, path)) for path in real),
        *((f"form {design}", partial(_form, design, design * 1000 + n)) for design, n in made),
    ]


def layouts_of(some: Scans) -> layouts.Vectors:
    def layout(scan: Callable[[], Grey]) -> layouts.Vectors:
        page = cleaning.clean(scan())
        return layouts.of(page.turned(-page.turn % 360).ink)

    with ThreadPoolExecutor(CORES) as threads:
        return np.array(list(threads.map(layout, [scan for _, scan in some])))


def _turns(seed: int) -> None:
    def tried(number: int, kind: str, scan: Callable[[], Grey]) -> list[tuple[str, bool]]:
        pixels, sort = scan(), "Handwriting" if kind in _HANDWRITTEN else "Forms" if "form " in kind else "Real print"
        cases = [(sort, pixels, turn) for turn in (0, 180, (90, 270)[number % 2])]
        if sort == "Real print":
            cases.append(("Real print, spoiled", spoiling.spoiled(pixels, np.random.default_rng([seed, number])), 180))
        said = (
            (name, turn, trying.upright(cleaning.clean(np.rot90(one, turn // 90).copy()))[0].turn)
            for name, one, turn in cases
        )
        return [
            (f"{name}, {('upright', 'sideways', 'upside down', 'sideways')[turn // 90]}", turn == own)
            for name, turn, own in said
        ]

    some = scans(seed, 4)
    with ThreadPoolExecutor(CORES) as threads:
        results = [one for own in threads.map(tried, range(len(some)), *zip(*some, strict=True)) for one in own]
    for name, count in sorted(Counter(name for name, _ in results).items()):
        print(f"| {name} | {results.count((name, True))} of {count} |")


def report(truth: list[str], vectors: layouts.Vectors) -> None:
    numbers, members = clustering.clusters(len(vectors), vectors.__getitem__), defaultdict[int, Counter[str]](Counter)
    for number, kind in zip(numbers.tolist(), truth, strict=True):
        members[number][kind] += 1
    odd = members.pop(0, Counter())
    right = sum(max(own.values()) for own in members.values())
    print(f"{len(truth)} pages of {len(set(truth))} kinds: {len(members)} clusters, and {odd.total()} pages set apart")
    with_odd = (right + max(odd.values(), default=0)) / len(truth)
    print(f"Purity {right / (len(truth) - odd.total()):.1%}; {with_odd:.1%} with those as one cluster")
    # Staff label five pages of every other large kind, and the rest should be left alone.
    named = [kind for kind, count in sorted(Counter(truth).items()) if count > 8][::2]
    chosen = [[n for n, own in enumerate(truth) if own == kind][:5] for kind in named]
    guesses = Guesser({place: vectors[own] for place, own in enumerate(chosen)}).guess(vectors)
    outcomes = Counter(
        (
            "Named kinds" if kind in named else "Other kinds",
            "no label" if said is None else "doubtful" if not is_sure else "right" if named[said] == kind else "wrong",
        )
        for n, (kind, (said, is_sure)) in enumerate(zip(truth, guesses, strict=True))
        if not any(n in own for own in chosen)
    )
    print(*(f"{which}, {outcome}: {count}" for (which, outcome), count in sorted(outcomes.items())), sep="\n")


def _clusters(seed: int) -> None:
    some = scans(seed, 25)
    report([kind for kind, _ in some], layouts_of(some))


def _large(seed: int) -> None:
    """The layouts are mixes of two pages of one kind."""
    some, chance = scans(seed, 10), np.random.default_rng(seed)
    truth, real = np.array([kind for kind, _ in some]), layouts_of(some)
    with shared.running():
        cli.prepare()
        applying.describe(source := Source(slug=f"large-{random_id()}"), {"flags": {"title": "Large"}})
        for numbers in clustering.chunks(np.arange(_LARGE)):
            ids = [random_id() for _ in numbers]
            same = [
                (own, source.id, source.rule_id, 1, 1, 1, n, 1, 1, n, 1, str(n), "", "")
                for own, n in zip(ids, numbers.tolist(), strict=True)
            ]
            database.copy("search_page", filling.PAGE_COLUMNS, same)
            pairs = (
                (n, chance.choice(np.flatnonzero(truth == truth[n]))) for n in chance.integers(len(real), size=len(ids))
            )
            mixes = (layouts.pack(real[a] + (real[b] - real[a]) * chance.uniform(0, 0.3)) for a, b in pairs)
            plain = {"source_id": source.id, "scan_digest": 0, "turn": 0, "is_blank": False}
            Look.objects.bulk_create(
                Look(page_id=own, layout=mix, **plain) for own, mix in zip(ids, mixes, strict=True)
            )
        database.rows("ANALYZE")
        looks = Look.objects.filter(source_id=source.id)
        for step in ("Clustering", "Labelling"):
            Path("/proc/self/clear_refs").write_text("5")  # The peak is counted from here.
            started = time.perf_counter()
            sorting.sort([source.id])
            peak = next(
                line.split()[1] for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
            )
            sizes = Counter(looks.values_list("cluster", flat=True))
            seconds = time.perf_counter() - started
            print(f"{step} {_LARGE:,} pages: {seconds:.0f} s, {int(peak) // 1024} MB; {len(sizes)} clusters")
            kinds.label(source, looks.filter(cluster=sizes.most_common(1)[0][0]), kinds.named("Largest"))


def main() -> None:
    parts = {"turns": _turns, "clusters": _clusters, "large": _large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    parts[options.part](options.seed)


if __name__ == "__main__":
    main()
