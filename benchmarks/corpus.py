"""Generates a seeded corpus: real page layouts, refilled with real text whose vocabulary keeps growing.

python -m benchmarks.corpus book 20000 FOLDER
"""

import argparse
import random
import re
import tarfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.shared import CORPUS
from indexer.readers import formats

PAGES_A_SOURCE = {"book": 200, "newspaper": 8}
_MISREAD_SHARE = 0.06
_RUN = (8, 60)  # words of real text at a stretch
# Words broken over lines keep their text, so that pages keep their real hyphenation.
_WORD = re.compile(r'(<String (?![^>]*SUBS_TYPE)[^>]*?\bCONTENT=")[^"]*')


def pamphlet_pages() -> list[bytes]:
    with tarfile.open(CORPUS / "dk-trykkefrihed" / "series1-vol01-03.tar.xz") as tar:
        return [file.read() for member in tar if member.name.endswith(".xml") and (file := tar.extractfile(member))]


@cache
def book_pages() -> list[bytes]:
    pages = [path.read_bytes() for path in sorted(CORPUS.glob("no-schjoth-1849/*_0*.xml"))] + pamphlet_pages()
    return [page for page in pages if page.count(b"<String") >= 120]


def _layouts(kind: str) -> list[list[str]]:
    newspapers = [*CORPUS.glob("us-park-record-1935/*/*/*/12*.xml"), *CORPUS.glob("lu-union-1865/*.xml")]
    pages = book_pages() if kind == "book" else [path.read_bytes() for path in sorted(newspapers)]
    return [_WORD.sub("\\1\0", page.decode("utf-8-sig")).split("\0") for page in pages]


@cache
def _real_text() -> list[str]:
    return [word for page in book_pages() for word in formats.read(page)[0].transcript.words()]


def running_text(chance: random.Random) -> Iterator[str]:
    """Runs of real text. New misreadings make the vocabulary grow without end, as it does in an archive."""
    text = _real_text()
    while True:
        start = chance.randrange(len(text) - _RUN[1])
        for word in text[start : start + chance.randint(*_RUN)]:
            if len(word) > 3 and chance.random() < _MISREAD_SHARE:
                for _ in range(chance.randint(1, 2)):
                    at = chance.randrange(len(word))
                    word = word[:at] + chance.choice("abcdefghijklmnopqrstuvyæø") + word[at + chance.randint(0, 1) :]
            yield word


def generate(kind: str, pages: int, folder: Path, seed: int) -> list[Path]:
    chance = random.Random(seed)
    paths = [
        folder / f"{kind}-{number // PAGES_A_SOURCE[kind]:05}" / f"{number % PAGES_A_SOURCE[kind] + 1:04}.xml"
        for number in range(pages)
    ]
    if (complete := folder / f".complete-{kind}-{pages}-{seed}").exists():
        return paths
    layouts, words = _layouts(kind), running_text(chance)
    for path in paths:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
            (path.parent / "source.toml").write_text(f'period = "{chance.randint(1770, 1935)}"\nlanguage = "da"\n')
        *pieces, last = chance.choice(layouts)
        path.write_text("".join([piece + escape(next(words), {'"': "&quot;"}) for piece in pieces]) + last, "utf-8")
    complete.touch()
    return paths


def queries(paths: list[Path], length: int, count: int, seed: int) -> list[str]:
    """Different words, or phrases of `length` words, picked from the pages: common ones as often as they occur."""
    chance, found = random.Random(seed), dict[str, None]()
    while len(found) < count:
        lines = formats.read(chance.choice(paths).read_bytes())[0].transcript.lines
        for line in chance.sample(lines, min(len(lines), max(len(lines) // 10, 10))):
            words = line.lower().split()[1:-1]
            picked = words[chance.randrange(len(words) or 1) :][:length]
            if len(picked) == length and all(map(str.isalpha, picked)) and max(map(len, picked)) > 3:
                found[picked[0] if length == 1 else f'"{" ".join(picked)}"'] = None
    return list(found)[:count]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=PAGES_A_SOURCE)
    parser.add_argument("pages", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    generate(**vars(parser.parse_args()))
