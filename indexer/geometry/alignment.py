"""Moves estimated word boxes onto the ink."""

import numpy as np
from PIL import Image

from indexer.geometry import cutting, ink
from indexer.geometry.ink import Ink, Integers
from indexer.geometry.track import Floats, Track
from search.transcript import ALIGNED, ESTIMATED, Transcript

_LINE_PIXELS = 64
_MOST_PIXELS = 60_000_000
_MOST_WORDS_IN_A_LINE = 150
_ONE_WORDS_SHARE = 0.6


def wanted_width(transcript: Transcript) -> int:
    """How many pixels wide the scan need be for its lines to be seen well."""
    boxes = [box for line in _rough_lines(transcript) if (box := transcript.line_box(line))]
    thickness = float(np.median([min(box[2:]) for box in boxes] or [_LINE_PIXELS]))
    width, height = transcript.canvas
    return max(round(width * min(1, _LINE_PIXELS * 1.3 / thickness, (_MOST_PIXELS / width / height) ** 0.5)), 1)


def align(transcript: Transcript, scan: Image.Image) -> Transcript:
    """`scan` is the whole canvas in grey, at any scale. Boxes that the file gave are kept."""
    if transcript.transform is None:
        return transcript
    page = np.asarray(scan)
    to_pixels = np.reshape(transcript.transform, (2, 3)).T * np.divide(scan.size, transcript.canvas)
    corners, flags = transcript.corners(), bytearray(transcript.flags)
    given = set(transcript.details.boxed_words)
    for line in _rough_lines(transcript):
        flags[line] |= ALIGNED
        words = transcript.lines[line].split()
        track = Track(corners[transcript.word_count + line], transcript.details.shapes.get(line))
        found = ink.lift(track, page, to_pixels) if len(words) <= _MOST_WORDS_IN_A_LINE else None
        if found and (cuts := cutting.cut(found, words)) is not None:
            for word, box in enumerate(_boxes(found, cuts), transcript.starts[line]):
                if box is not None and word not in given:
                    corners[word] = box
    return transcript.with_corners(corners, bytes(flags))


def _rough_lines(transcript: Transcript) -> list[int]:
    return [line for line, flags in enumerate(transcript.flags) if flags & (ESTIMATED | ALIGNED) == ESTIMATED]


def _boxes(found: Ink, cuts: Integers) -> list[Floats | None]:
    """Around each word's ink. A stroke that lies mostly in one word is all that word's, flourish and all."""
    owners = np.searchsorted(cuts, found.columns, "right")
    shares = np.zeros((found.blots.max() + 1, len(cuts) + 1))
    np.add.at(shares, (found.blots, owners), 1)
    is_body = np.abs(found.heights) <= 0.6
    bodies = np.zeros_like(shares)
    np.add.at(bodies, (found.blots[is_body], owners[is_body]), 1)
    # But not if it reaches well into another word's small letters: then the words are joined.
    stray_body = bodies.sum(axis=1) - bodies[np.arange(len(shares)), shares.argmax(axis=1)]
    is_whole = (shares.max(axis=1) >= _ONE_WORDS_SHARE * shares.sum(axis=1)) & (stray_body < found.letter_height**2 / 5)
    owners = np.where(is_whole[found.blots], shares.argmax(axis=1)[found.blots], owners)
    words = (found.points[owners == word] for word in range(1, len(cuts)))
    half = found.step / 2
    return [
        np.concatenate([points.min(axis=0) - half, points.max(axis=0) + half]) if len(points) else None
        for points in words
    ]
