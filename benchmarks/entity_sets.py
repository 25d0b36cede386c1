"""Reads the shared sets of marked names, as documents of passages."""

import gzip
import json
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from benchmarks.shared import CORPUS

REFERENCE = CORPUS.parent / "reference"
TYPES = {
    **dict.fromkeys(("LOC", "GPE_LOC", "GPE_ORG"), "place"),
    **{"PER": "person", "ORG": "organisation", "PROD": "product", "EVT": "event", "HumanProd": "work"},
}
# These sets keep their sentences in order, but do not say where a document ends.
_SENTENCES_TO_A_DOCUMENT = 50
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = set(".,:;!?)»"), set("(«")

Mark = tuple[str, int, int]
"""The set's own label, and the start and end."""


class Passage(NamedTuple):
    text: str
    marks: list[Mark]


Document = list[Passage]


def documents(name: str, *, is_spaced: bool = False) -> list[Document]:
    """`is_spaced` puts a space between all tokens, where the set has tokens."""
    if name.startswith("kierkegaard"):
        return _letters(name)
    with gzip.open(REFERENCE / "ner" / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        content = file.read()
    if name.startswith("newseye"):
        return [list(_newspaper(part, is_spaced)) for part in content.split("# hipe2022:document_id")[1:]]
    rows = [[line.split("\t") for line in part.splitlines() if line] for part in content.split("\n\n")]
    passages = [_plain(sentence, is_spaced) for sentence in rows if sentence]
    return [passages[n : n + _SENTENCES_TO_A_DOCUMENT] for n in range(0, len(passages), _SENTENCES_TO_A_DOCUMENT)]


def halves(whole: list[Document]) -> tuple[list[Document], list[Document]]:
    """The documents that may be looked at and learnt from, and those that are only measured on."""
    middle = (len(whole) + 1) // 2
    return whole[:middle], whole[middle:]


def joined(passages: list[Passage], gap: str = " ") -> Passage:
    marks: list[Mark] = []
    offset = 0
    for passage in passages:
        marks += [(label, start + offset, end + offset) for label, start, end in passage.marks]
        offset += len(passage.text) + len(gap)
    return Passage(gap.join(passage.text for passage in passages), marks)


def _letters(name: str) -> list[Document]:
    with gzip.open(REFERENCE / "ner" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [
        [Passage(row["text"], [(one["type"], one["start"], one["end"]) for one in row["entities"]]) for row in letters]
        for _, letters in groupby(rows, lambda row: row["source"])
    ]


def _newspaper(content: str, is_spaced: bool) -> Iterator[Passage]:
    rows = [line.split("\t") for line in content.splitlines() if line.count("\t") == 9 and line[:6] != "TOKEN\t"]
    tokens: list[tuple[str, str, bool]] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        tokens.append((row[0], row[1], is_spaced or "NoSpaceAfter" not in row[9]))
        if not following or ("EndOfSentence" in row[9] and not following[1].startswith("I-")):
            yield _passage(tokens)
            tokens = []


def _plain(rows: list[list[str]], is_spaced: bool) -> Passage:
    followers = [*(row[0] for row in rows[1:]), ""]
    return _passage(
        [
            (word, tag, is_spaced or not (following in _NO_SPACE_BEFORE or word in _NO_SPACE_AFTER))
            for (word, tag), following in zip(rows, followers, strict=True)
        ]
    )


def _passage(tokens: list[tuple[str, str, bool]]) -> Passage:
    text, before = "", "O"
    marks: list[Mark] = []
    for word, tag, has_space in tokens:
        if tag.startswith("I-") and before[2:] == tag[2:]:
            marks[-1] = (tag[2:], marks[-1][1], len(text) + len(word))
        elif tag[:2] in ("B-", "I-"):
            marks.append((tag[2:], len(text), len(text) + len(word)))
        text, before = text + word + " " * has_space, tag
    return Passage(text.rstrip(), marks)
