"""Measures word positions found from lines: takes the word boxes out of pages that have them, and finds them again.

python -m benchmarks.alignment [--overlays FOLDER]
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lxml import etree
from PIL import Image, ImageDraw

from benchmarks.shared import CORPUS
from indexer.geometry import alignment
from indexer.geometry.placing import Canvas, place
from indexer.readers import formats
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line
from portal.sample import drawing, layouts, texts, writing
from search.transcript import ESTIMATED, Transcript

Page = tuple[bytes, Image.Image]
_REAL = {
    "Print, Fraktur directory 1860": ("de-directory-1860/page/*.xml", "de-directory-1860/*.jpg"),
    "Print, song sheet 1515": ("de-lied-1515/GT-PAGE/*.xml", "de-lied-1515/GT-PAGE/*.tif"),
    "Print, Fraktur journal 1841": ("de-grenzboten-1841-hocr/tess-hocr/*", "de-grenzboten-1841-hocr/tif/*"),
    "Print, newspaper 1935": ("us-park-record-1935/*/*/*/12*.xml", "us-park-record-1935/*/*/*/*.jp2"),
    "Handwriting, Bentham": ("en-bentham/many_tags.xml", "en-bentham/*/test02.jpg"),
}


def real(name: str) -> Iterator[Page]:
    for text, image in zip(*(sorted(CORPUS.glob(pattern)) for pattern in _REAL[name]), strict=True):
        yield text.read_bytes(), Image.open(image)


def generated(seed: int, pages: int) -> Iterator[Page]:
    """Handwriting from a font, in hands that differ in size, slope, steadiness and the width of their spaces."""
    random = np.random.default_rng(seed)
    lines = [line.lstrip("#> ") for sample in texts.SAMPLES[::3] for page in sample.pages for line in page.splitlines()]
    for _ in range(pages):
        leaf, size = drawing.Leaf(2100, 1500, int(random.integers(2**31))), int(random.integers(60, 84))
        pen = drawing.Pen(drawing.HAND, size, random.uniform(1, 2.2), random.uniform(0.08, 0.3))
        slope, leading = random.uniform(-0.04, 0.04), size * random.uniform(0.95, 1.4)
        chosen = random.choice([line for line in lines if line], 10, replace=False)
        written = [leaf.write(text, pen, 120, 220 + n * leading, slope=slope) for n, text in enumerate(chosen)]
        page = writing.as_page("page.jpg", leaf.size, [layouts.Region(written)], with_words=True)
        yield etree.tostring(page), leaf.image((230, 218, 190), (60, 40, 25))


def without_word_boxes(data: bytes, image: Image.Image) -> tuple[Transcript, Transcript]:
    """The page as its file has it, and as it would be with lines only."""
    [reading] = formats.read(data)
    true, corners = reading.transcript, reading.transcript.corners().tolist()
    lines = []
    for number, text in enumerate(true.lines):
        left, top, right, bottom = corners[true.word_count + number]
        lines.append(Line(text.split(), None, (left, top, right - left, bottom - top), 0))
        if shape := true.details.shapes.get(number):
            lines[-1].polygon, lines[-1].baseline = shape.polygon, shape.baseline
    bare = assemble(Draft(lines, true.size or (None, None)))
    return place(reading, Canvas(*image.size))[0], place(bare, Canvas(*image.size))[0]


def aligned(bare: Transcript, image: Image.Image) -> Transcript:
    width = alignment.wanted_width(bare)
    return alignment.align(bare, image.convert("L").resize((width, round(image.height * width / image.width))))


def by_character_count(bare: Transcript) -> Transcript:
    corners = bare.corners()
    for line, text in enumerate(bare.lines):
        left, _, right, _ = corners[bare.word_count + line]
        lengths = np.array([len(word) for word in text.split()])
        ends = (lengths + 1).cumsum() - 1
        spans = np.stack([ends - lengths, ends], axis=1)
        corners[bare.starts[line] : bare.starts[line + 1], ::2] = left + spans * (right - left) / len(text)
    return bare.with_corners(corners, bare.flags)


def overlaps(true: Transcript, found: Transcript) -> list[float]:
    """Intersection over union along the line, for each word that has a true box."""
    words = [word for word in range(true.word_count) if not true.flags[true.line_of(word)] & ESTIMATED]
    one, other = true.corners()[words], found.corners()[words]
    shared = np.minimum(one[:, 2], other[:, 2]) - np.maximum(one[:, 0], other[:, 0])
    union = np.maximum(one[:, 2], other[:, 2]) - np.minimum(one[:, 0], other[:, 0])
    return list(np.maximum(shared, 0) / np.maximum(union, 1))


def overlay(transcript: Transcript, image: Image.Image) -> Image.Image:
    marked = image.convert("RGB")
    for word in range(transcript.word_count):
        x, y, width, height = transcript.box(word, word) or (0, 0, 0, 0)
        colour = ("red", "blue")[word % 2]
        ImageDraw.Draw(marked).rectangle((x, y, x + width, y + height), outline=colour, width=1 + image.width // 1200)
    return marked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--overlays", type=Path, help="Draws the boxes found on the first page of each set.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sets = {name: real(name) for name in _REAL} | {"Handwriting, generated": generated(options.seed, 12)}
    print("| Pages | Words | By character count | On the ink | Seconds a page |\n| --- | --- | --- | --- | --- |")
    for name, pages in sets.items():
        plain, fitted, seconds = [], [], []
        for data, image in pages:
            true, bare = without_word_boxes(data, image)
            image.load()
            started = time.perf_counter()
            found = aligned(bare, image)
            seconds.append(time.perf_counter() - started)
            plain += overlaps(true, by_character_count(bare))
            fitted += overlaps(true, found)
            if options.overlays and len(seconds) == 1:
                options.overlays.mkdir(parents=True, exist_ok=True)
                overlay(found, image).save(options.overlays / f"{name}.jpg")
        print(f"| {name} | {len(fitted):,} | {np.mean(plain):.2f} | {np.mean(fitted):.3f} | {np.mean(seconds):.2f} |")


if __name__ == "__main__":
    main()
