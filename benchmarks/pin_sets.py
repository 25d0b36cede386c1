"""The labelled sources that pins are measured on."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.shared import CORPUS

REFERENCE = CORPUS.parent / "reference"
_NEAR_KM = 25.0
_WORDS_APART = 15


class Truth(NamedTuple):
    name: str
    lat: float
    lon: float
    km: float


class Mention(NamedTuple):
    type: str
    text: str
    page: int
    word: int
    truth: Truth | None
    is_elsewhere: bool = False  # All that is known is that it is not in Norway, Sweden or Denmark.
    is_judged: bool = True


class Labelled(NamedTuple):
    place: str
    title: str
    language: str
    year: int | None
    mentions: list[Mention]


def invented(part: str) -> Iterator[Labelled]:
    for block in (Path(__file__).parent / "sets" / "pins.txt").read_text().split("\n= ")[1:]:
        heading, *pages = block.strip().splitlines()
        its_part, place, title, language, year, home = (cell.strip() for cell in heading.split("|"))
        mentions = [
            _mention(label, home, page, number * _WORDS_APART)
            for page, line in enumerate(pages, 1)
            for number, label in enumerate(line.split("; "))
        ]
        if its_part == part:
            yield Labelled(place, title, language, int(year), mentions)


def _mention(label: str, home: str, page: int, word: int) -> Mention:
    names, _, where = label.removeprefix("*").partition("@")
    written, _, modern = names.partition(">")
    truth = None if where == "-" else Truth(modern or written, *[*map(float, (where or home).split()), _NEAR_KM][:3])
    return Mention("organisation" if label.startswith("*") else "place", written, page, word, truth)


def newseye(part: str) -> Iterator[Labelled]:
    """Only mentions whose Wikidata id is in the Who's On First files have coordinates to be judged by.

    With any other id, a pin in those files' countries counts as wrong, and other pins cannot be judged.
    """
    known = {}
    for path in sorted((REFERENCE / "gazetteer").glob("wof-*.tsv.gz")):
        with gzip.open(path, "rt") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                km = {"country": 800, "dependency": 200, "region": 150}.get(row["type"], _NEAR_KM)
                known[row["wikidata_id"]] = Truth(row["name"], float(row["lat"]), float(row["lon"]), km)
    text = "".join(gzip.decompress(path.read_bytes()).decode() for path in sorted(REFERENCE.glob("ner/newseye-*.gz")))
    for document in text.split("# hipe2022:document_id")[1:][part == "held" :: 2]:
        mentions: list[Mention] = []
        for word, cells in enumerate(line.split("\t") for line in document.splitlines() if "\t" in line):
            if cells[1] == "B-LOC":
                truth, has_id = known.get(cells[7]), cells[7].startswith("Q")
                mentions.append(Mention("place", cells[0], 1, word, truth, has_id and not truth, has_id))
            elif cells[1] == "I-LOC" and mentions:
                mentions[-1] = mentions[-1]._replace(text=f"{mentions[-1].text} {cells[0]}")
        year = document.partition("hipe2022:date = ")[2][:4]
        yield Labelled("", "", "sv", int(year) if year.isdigit() else None, mentions)
