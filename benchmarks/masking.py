"""Measures the masking of identity numbers: what is masked on generated pages, and what is masked that should not be.

python -m benchmarks.masking [--seed 1] [--pages 120] [--tables 40] [--cache FOLDER] [--verbose]
"""

import argparse
import hashlib
import re
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from benchmarks import register_scans, register_texts
from benchmarks.register_texts import LAYOUTS, Rows
from benchmarks.shared import CORPUS
from indexer.geometry.placing import Canvas, place
from indexer.limits import Refusal
from indexer.masking import covering, numbers
from indexer.readers import formats
from search.transcript import Transcript

_LEAST_COVER = 0.98  # of the secret digits' ink


def scanned(rows: Rows, chance: Random, cache: Path) -> tuple[Transcript, Image.Image]:
    scan = register_scans.scan(rows, chance)
    if not (path := cache / f"{hashlib.sha256(scan.jpeg).hexdigest()}.xml").exists():
        path.write_bytes(register_scans.read(scan.jpeg))
    [reading] = formats.read(path.read_bytes())
    return place(reading, Canvas(*scan.secrets.size))[0], scan.secrets


def outcomes(transcript: Transcript, ink: Image.Image, secrets: list[str]) -> Iterator[tuple[str, str]]:
    """What became of each number, and of each mask that lies on none, with the words around it."""
    found, words, owners = numbers.find(transcript), transcript.words(), np.asarray(ink)
    is_painted = np.zeros(owners.shape, bool)
    for one in found:
        boxes = [np.s_[y : y + height, x : x + width] for x, y, width, height in covering.boxes(transcript, one.pieces)]
        for box in boxes:
            is_painted[box] = True
        for word, start, end in one.pieces:
            words[word] = words[word][:start] + "█" * (end - start) + words[word][end:]
        if not any(owners[box].any() for box in boxes):
            yield "false", _around(transcript.words(), one.pieces[0].word)
    for number, secret in enumerate(secrets, 1):
        on_ink = _words_on(transcript, owners == number)
        text = "".join(words[word] for word in on_ink)
        is_covered = is_painted[owners == number].mean() >= _LEAST_COVER
        is_gone = secret not in re.sub(r"[^\w█]", "", text) and not re.search(r"█\W*\d", text)
        is_gone &= "█" in text or not re.search(r"\d", text)
        was_read = sum(map(str.isdigit, "".join(transcript.words()[word] for word in on_ink))) >= 3
        outcome = "masked" if is_covered and is_gone else "partly" if "█" in text else "missed" if was_read else "lost"
        yield outcome, f"{secret}: {_around(words, on_ink[0]) if on_ink else ''}"


def _words_on(transcript: Transcript, is_ink: np.typing.NDArray[np.bool_]) -> list[int]:
    """Those whose boxes hold at least half a digit's worth of it."""
    boxes, least = (
        (transcript.box(word, word) or (0, 0, 0, 0) for word in range(transcript.word_count)),
        is_ink.sum() / 10,
    )
    return [word for word, (x, y, w, h) in enumerate(boxes) if is_ink[y : y + h, x : x + w].sum() >= least]


def _around(words: list[str], word: int) -> str:
    return " ".join(words[max(word - 5, 0) : word + 3])


def corpus_pages() -> Iterator[tuple[str, Transcript]]:
    for name, data in _corpus_files():
        with suppress(Refusal):
            yield from ((name, reading.transcript) for reading in formats.read(data))


def _corpus_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(CORPUS.rglob("*")):
        if path.name.endswith(".tar.xz"):
            with tarfile.open(path) as tar:
                for member in tar:
                    if member.name.endswith(formats.SUFFIXES) and (file := tar.extractfile(member)):
                        yield member.name, file.read()
        elif path.name.endswith(formats.SUFFIXES):
            yield str(path.relative_to(CORPUS)), path.read_bytes()


def measure_registers(seed: int, pages: int, cache: Path, *, is_verbose: bool) -> None:
    counts = {layout: Counter[str]() for layout in (*LAYOUTS, "All")}
    for page in range(pages):
        chance, layout = Random(f"register {seed} {page}"), LAYOUTS[page % len(LAYOUTS)]
        rows = register_texts.page(layout, chance)
        for outcome, words in outcomes(*scanned(rows, chance, cache), re.findall("«(.*?)»", str(rows))):
            counts[layout][outcome] += 1
            counts["All"][outcome] += 1
            if is_verbose and outcome != "masked":
                print(page, layout, outcome, words)
    print("| Layout | Numbers | Masked | Partly masked | Read, not found | Lost by Tesseract | False masks |")
    print("| --- " * 7 + "|")
    for layout, count in counts.items():
        total, rest = count.total() - count["false"], (count[name] for name in ("partly", "missed", "lost", "false"))
        print(f"| {layout} | {total:,} | {count['masked'] / max(total, 1):.1%} | {' | '.join(map(str, rest))} |")


def measure_false_masks(title: str, pages: Iterator[tuple[str, Transcript]], *, is_verbose: bool) -> None:
    counts = []
    for name, transcript in pages:
        found = numbers.find(transcript)
        counts.append(len(found))
        for one in found if is_verbose else ():
            print(name, one, _around(transcript.words(), one.pieces[0].word))
    print(f"{title}: {sum(counts)} false masks, on {np.count_nonzero(counts)} of {len(counts):,} pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pages", type=int, default=120)
    parser.add_argument("--tables", type=int, default=40)
    parser.add_argument("--cache", type=Path, help="Keeps what Tesseract read, for the next run.")
    parser.add_argument("--verbose", action="store_true", help="Lists each miss and each false mask.")
    options = parser.parse_args()
    if not CORPUS.is_dir():
        parser.error(f"there are no real pages in {CORPUS}; set KILDESOK_SHARED to the folder that holds corpus")
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        measure_registers(options.seed, options.pages, cache, is_verbose=options.verbose)
        chances = (Random(f"amounts {options.seed} {page}") for page in range(options.tables))
        tables = (("table", scanned(register_texts.amounts(chance), chance, cache)[0]) for chance in chances)
        measure_false_masks("Tables of amounts", tables, is_verbose=options.verbose)
    measure_false_masks("Real pages", corpus_pages(), is_verbose=options.verbose)


if __name__ == "__main__":
    main()
