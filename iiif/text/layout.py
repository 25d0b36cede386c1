"""A transcript as the nested blocks, lines and words that other formats have, in the canvas's coordinates."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from search import hyphens
from search.transcript import BROKEN, COMPOUND, HALVES_ARE_WORDS, STARTS_BLOCK, Box, Cell, Span, Transcript

_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1b\ufffe\uffff]")
_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_.-]")


class Word(NamedTuple):
    id: str
    text: str
    box: Box | None
    alternatives: list[Span]
    mentions: list[Span]
    """Those that begin here."""


class Line(NamedTuple):
    id: str
    text: str
    box: Box | None
    words: list[Word]
    polygon: list[int]
    baseline: list[int]
    is_declared_broken: bool
    """Its last word goes on more surely than its hyphen alone would tell."""


class Block(NamedTuple):
    id: str
    box: Box | None
    cell: Cell | None
    lines: list[Line]


def lines(transcript: Transcript) -> Iterator[Line]:
    details, seen = transcript.details, Counter[str]()
    alternatives, mentions = _by_word(details.alternatives), _by_word(details.mentions)
    for number, text in enumerate(transcript.lines):
        name = _NOT_IN_AN_ID.sub("_", details.line_ids[number])
        seen[name] += 1
        name = f"l{seen[name] if seen[name] > 1 else ''}_{name}"
        text, start, shape = for_xml(text), transcript.starts[number], details.shapes.get(number)
        words = [
            Word(f"w{n - start + 1}{name}", word, transcript.box(n, n), alternatives.get(n, []), mentions.get(n, []))
            for n, word in enumerate(text.split(" "), start)
        ]
        polygon, baseline = (transcript.placed(shape.polygon), transcript.placed(shape.baseline)) if shape else ([], [])
        is_declared = bool(transcript.flags[number] & BROKEN) and _needs_declaring(transcript, number)
        yield Line(name, text, transcript.line_box(number), words, polygon, baseline, is_declared)


def blocks(transcript: Transcript) -> Iterator[Block]:
    groups: list[tuple[Cell | None, list[Line]]] = []
    for number, line in enumerate(lines(transcript)):
        cell = transcript.details.cells.get(number)
        if not groups or transcript.flags[number] & STARTS_BLOCK or cell != groups[-1][0]:
            groups.append((cell, []))
        groups[-1][1].append(line)
    for number, (cell, own) in enumerate(groups, 1):
        yield Block(f"b{number}", around(line.box for line in own), cell, own)


def around(boxes: Iterable[Box | None]) -> Box | None:
    if not (known := [box for box in boxes if box]):
        return None
    left, top = min(box[0] for box in known), min(box[1] for box in known)
    return left, top, max(x + w for x, _, w, _ in known) - left, max(y + h for _, y, _, h in known) - top


def for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _by_word(spans: list[Span]) -> dict[int, list[Span]]:
    return {word: list(own) for word, own in groupby(sorted(spans, key=lambda one: one.word), lambda one: one.word)}


def _needs_declaring(transcript: Transcript, line: int) -> bool:
    halves = transcript.lines[line].rpartition(" ")[2], transcript.lines[line + 1].partition(" ")[0]
    is_same_block = not transcript.flags[line + 1] & STARTS_BLOCK
    guessed = hyphens.break_flags(*halves, is_declared=False, is_same_block=is_same_block)
    return guessed != transcript.flags[line] & (BROKEN | HALVES_ARE_WORDS | COMPOUND)
