"""Measures `ingest --ocr` against plain Tesseract on the Danish reports, as they are and spoiled.

KILDESOK_HOME=FOLDER python -m benchmarks.ocr [SEED]
"""

# ruff: noqa: E402 - the models need Django to be set up
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

import cv2
import numpy as np
from django.core.management import call_command
from rapidfuzz.distance import Levenshtein

from benchmarks import spoiling
from benchmarks.shared import CORPUS
from indexer.geometry.placing import Canvas, place
from indexer.loading.pool import CORES
from indexer.ocr import tesseract
from indexer.readers import formats
from portal import cli
from portal.services import shared
from search.models import Source
from search.transcript import Transcript

_REPORTS = sorted((CORPUS / "dk-ehri-reports").glob("*.jpg"))
_TUNED_ON = _REPORTS[1::3]


def _read(data: bytes, image: Path) -> Transcript:
    height, width = np.asarray(cv2.imread(str(image), cv2.IMREAD_GRAYSCALE)).shape
    return place(formats.read(data)[0], Canvas(width, height))[0]


def _plain(image: Path) -> Transcript:
    command = [str(tesseract.folder() / "bin" / "tesseract"), str(image), "-", "-l", "dan", "hocr"]
    return _read(subprocess.check_output(command, env={"OMP_THREAD_LIMIT": "1"}, stderr=subprocess.DEVNULL), image)


def _on_the_lines(read: Transcript, truth: Transcript) -> str:
    """The words that lie on each transcribed line. Letterheads and stamps are not transcribed."""
    outlines = [np.reshape(truth.placed(shape.polygon), (-1, 2)) for shape in truth.details.shapes.values()]
    lines: list[list[tuple[float, str]]] = [[] for _ in outlines]
    for number, word in enumerate(read.words()):
        x, y, width, height = read.box(number, number) or (0, 0, 0, 0)
        depths = [cv2.pointPolygonTest(one.astype(np.int32), (x + width / 2, y + height / 2), True) for one in outlines]
        if max(depths) > -height / 4:
            lines[depths.index(max(depths))].append((x, word))
    return " ".join(word for line in lines for _, word in sorted(line))


def _row(name: str, texts: list[str], truths: list[Transcript]) -> None:
    true = [" ".join(one.lines) for one in truths]
    errors, sizes = np.array(list(map(Levenshtein.distance, texts, true, strict=True))), np.array(list(map(len, true)))
    unseen = np.array([one not in _TUNED_ON for one in _REPORTS])
    rates = errors.sum() / sizes.sum(), errors[unseen].sum() / sizes[unseen].sum(), median(errors / sizes)
    print(f"| {name} | {' | '.join(f'{100 * rate:.1f}' for rate in rates)} |", flush=True)


def _compare(folder: Path, truths: list[Transcript], *, is_in_place: bool) -> None:
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as threads:
        plain = list(threads.map(_plain, sorted(folder.iterdir())))
    between = time.perf_counter()
    call_command("ingest", str(folder), "--ocr", "--slug", folder.name)
    print(f"Seconds: plain {between - started:.0f}, ingest {time.perf_counter() - between:.0f}")
    ours = [page.text.transcript for page in Source.objects.get(slug=folder.name).pages.order_by("number")]
    for name, read in (("Tesseract", plain), ("Kildesøk", ours)):
        _row(f"{folder.name}, whole page | {name}", [" ".join(one.lines) for one in read], truths)
        if is_in_place:
            _row(
                f"{folder.name}, transcribed lines | {name}",
                list(map(_on_the_lines, read, truths, strict=True)),
                truths,
            )


def main() -> None:
    chance = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 1)
    truths = [_read(image.with_suffix(".xml").read_bytes(), image) for image in _REPORTS]
    with shared.running(), tempfile.TemporaryDirectory() as name:
        cli.prepare()
        (clean := Path(name, "as-scanned")).mkdir()
        (spoiled := Path(name, "spoiled")).mkdir()
        for image in _REPORTS:
            shutil.copy(image, clean)
            scan = np.asarray(cv2.imread(str(image), cv2.IMREAD_GRAYSCALE))
            cv2.imwrite(str(spoiled / f"{image.stem}.png"), spoiling.spoiled(scan, chance))
        print("| Pages | Reader | Error rate | On pages not tuned on | Median page |\n|" + " --- |" * 5)
        _compare(clean, truths, is_in_place=True)
        _compare(spoiled, truths, is_in_place=False)


if __name__ == "__main__":
    main()
