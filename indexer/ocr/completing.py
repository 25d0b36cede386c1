"""Adds what has been read in a page's pictures to the text that its PDF has."""

from collections.abc import Iterator

import numpy as np

from indexer.geometry.placing import Canvas, place
from indexer.readers.assembly import assemble
from indexer.readers.draft import Draft, Line
from indexer.readers.pdf import OWN_LINE
from search.transcript import Transcript


def completed(stored: Transcript, read: Transcript) -> Transcript:
    """The PDF's own lines stand, so a word that is read where one of theirs lies is left out."""
    if not (own := [line for line in _lines(stored) if (line.id or "").startswith(OWN_LINE)]):
        return read
    taken = np.array([box for line in own for box in line.word_boxes or ()], float)
    added = []
    for line in _lines(read):
        boxes = np.array(line.word_boxes, float)
        middles = (boxes[:, :2] + boxes[:, 2:] / 2)[:, None]
        is_new = ~((taken[:, :2] <= middles) & (middles <= taken[:, :2] + taken[:, 2:])).all(axis=2).any(axis=1)
        added.append(Line(np.array(line.words)[is_new].tolist(), boxes[is_new].tolist(), None, 1))
    return place(assemble(Draft(own + added, stored.canvas)), Canvas(*stored.canvas))[0]


def _lines(transcript: Transcript) -> Iterator[Line]:
    for number, text in enumerate(transcript.lines):
        words = range(transcript.starts[number], transcript.starts[number + 1])
        boxes = [transcript.box(word, word) or (0, 0, 0, 0) for word in words]
        yield Line(text.split(), boxes, None, 0, transcript.details.line_ids[number])
