"""Chooses the piece of a scan that lets a reader judge a hit without opening the page."""

from collections.abc import Sequence
from typing import NamedTuple

from iiif.scans import Piece, Scan
from iiif.text import layout
from search.hits import Match
from search.transcript import Box, Transcript

_SHAPE = 7.5  # width to height
_PIXELS = 1200
_MOST_LINES, _MOST_LINES_OF_A_BLOCK = 3, 12


class Strip(NamedTuple):
    region: Box
    pieces: list[Piece]
    mark: Box
    further_marks: Sequence[Box] = ()

    @property
    def view_box(self) -> str:
        return " ".join(map(str, self.region))

    @property
    def is_one_image(self) -> bool:
        return [piece.box for piece in self.pieces] == [self.region]


def strips(scan: Scan, transcript: Transcript, match: Match) -> list[Strip]:
    """One for each line that a hit touches, so that the writing is large enough on a phone."""
    found, starts, canvas = [], transcript.starts, transcript.canvas
    for line in range(transcript.line_of(match.first_word), transcript.line_of(match.last_word) + 1)[:_MOST_LINES]:
        if box := transcript.box(max(match.first_word, starts[line]), min(match.last_word, starts[line + 1] - 1)):
            region = _region(canvas, box, transcript.line_box(line) or box)
            found.append(Strip(region, scan.pieces(canvas, region, _PIXELS), box))
    return found


def block(scan: Scan, transcript: Transcript, match: Match) -> list[Strip]:
    """One for a whole passage, as far as it stays in one column."""
    boxes, canvas = transcript.boxes(match.first_word, match.last_word), transcript.canvas
    if len(boxes) < 2:
        return strips(scan, transcript, match)
    line, widest = sorted(box[3] for box in boxes)[len(boxes) // 2], max(box[2] for box in boxes)
    while (around := layout.around(boxes)) and len(boxes) > 1:
        if around[3] <= _MOST_LINES_OF_A_BLOCK * line and around[2] <= max(1.5 * widest, _SHAPE * 3 * line):
            break
        boxes.pop()
    assert around
    x, y, width, height = around
    wide, margin = max(width + line, 2 * height), line // 2
    left, top = max(min(x - (wide - width) // 2, canvas[0] - wide), 0), max(y - margin, 0)
    region = left, top, min(wide, canvas[0] - left), min(height + 2 * margin, canvas[1] - top)
    return [Strip(region, scan.pieces(canvas, region, _PIXELS), boxes[0], boxes[1:])]


def _region(canvas: tuple[int, int], box: Box, line: Box) -> Box:
    x, y, width, height = box
    # A word such as "om" is low, and a slanted line's box is far higher than its writing.
    letter = min(max(height, min(line[3], 2 * height)), max(width, height))
    tall = max(height * 1.25, letter * 1.7)
    wide = min(max(tall * _SHAPE, width * 1.15), canvas[0])
    tall = min(max(tall, wide / _SHAPE / 1.5), canvas[1])
    # Centred on the hit, but drawn towards its own line and away from margins and other columns.
    margin = tall / 4
    left = x + width / 2 - wide / 2
    lowest, highest = sorted((line[0] - margin, line[0] + line[2] + margin - wide))
    left = min(max(left, lowest), highest) if wide < line[2] + 2 * margin else (lowest + highest) / 2
    left = min(max(left, x + width - wide), x)
    left, top = min(max(left, 0), canvas[0] - wide), min(max(y + height / 2 - tall / 2, 0), canvas[1] - tall)
    return int(left), int(top), max(int(wide), 1), max(int(tall), 1)
