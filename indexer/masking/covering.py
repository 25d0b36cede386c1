"""From hidden characters to the boxes that cover them on the canvas, and back."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from indexer.masking.numbers import Piece
from search.transcript import ALIGNED, ESTIMATED, Box, Transcript

_NARROW = frozenset(".,:;'’|!()[]/-ijltfrI")
_MARGIN = 0.2  # of a word's height
_CUT_MARGIN = 0.3  # of a character's width, where a word is cut
_LEAST_SHARE = 0.4  # of a word's height or width, for a drawn box to hide it
_GRAZE = 0.2  # of a character's width

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom, in the file's coordinates."""


def boxes(transcript: Transcript, pieces: Sequence[Piece]) -> list[Box]:
    """What to paint black so that no hidden character can be read."""
    words, corners = transcript.listed
    covers = [_cover(transcript, words, corners, piece) for piece in pieces]
    if covers and (transcript.transform is None or None in covers):
        return [(0, 0, *transcript.canvas)]
    return list(dict.fromkeys(_on_canvas(transcript, edges) for edges in covers if edges))


def under(transcript: Transcript, box: Box) -> list[Piece]:
    """What a drawn box hides in the text. Where the text has no positions, only the whole canvas hides it."""
    words, corners = transcript.listed
    x, y, width, height = box
    if x <= 0 and y <= 0 and x + width >= transcript.canvas[0] and y + height >= transcript.canvas[1]:
        return [Piece(word, 0, len(text)) for word, text in enumerate(words)]
    if transcript.transform is None or width <= 0 or height <= 0:
        return []
    drawn = _in_file(transcript, box)
    return [
        piece for line in range(len(transcript.lines)) for piece in _in_line(transcript, words, corners, line, drawn)
    ]


def _cover(transcript: Transcript, words: list[str], corners: list[list[float]], piece: Piece) -> Edges | None:
    line = transcript.line_of(piece.word)
    flags, own, whole_line = transcript.flags[line], corners[piece.word], corners[transcript.word_count + line]
    is_guessed = flags & ESTIMATED and piece.word not in transcript.details.boxed_words
    if not any(own[2:]) or (is_guessed and not flags & ALIGNED):
        return _padded(whole_line) if any(whole_line[2:]) else None
    if is_guessed:
        return _around_aligned(transcript, corners, piece.word, line)
    text, (left, top, right, bottom) = words[piece.word], _padded(own)
    if _is_vertical(own, text):
        return left, top, right, bottom
    spare = _CUT_MARGIN * (own[2] - own[0]) / len(text)
    typed, printed = _cuts(own, text, 1), _cuts(own, text, 0.5)
    # A digit that the reading lost may stand just outside the word's box.
    outer = 3 * spare if len(text) > 2 else 0
    start, end = min(left, own[0] - outer), max(right, own[2] + outer)
    # A bare mark at the word's edge is often a table's rule, of any width, so it is no guide to where the digits are.
    if any(map(str.isalnum, text[: piece.start])):
        start = min(typed[piece.start], printed[piece.start]) - spare
    if any(map(str.isalnum, text[piece.end :])):
        end = max(typed[piece.end], printed[piece.end]) + spare
    return start, top, end, bottom


def _around_aligned(transcript: Transcript, corners: list[list[float]], word: int, line: int) -> Edges:
    """A word that is wrongly aligned has most often taken its neighbour's ink, so both neighbours go too."""
    whole_line = corners[transcript.word_count + line]
    left, top, right, bottom = _padded(whole_line)
    if _is_vertical(whole_line, transcript.lines[line]):
        return left, top, right, bottom
    near = corners[max(word - 1, transcript.starts[line]) : min(word + 2, transcript.starts[line + 1])]
    own = corners[word]
    reach = max(own[2] - own[0], 2 * (own[3] - own[1]))
    if word > transcript.starts[line] + 1:
        left = max(left, min(own[0] - reach, *(box[0] for box in near)))
    if word < transcript.starts[line + 1] - 2:
        right = min(right, max(own[2] + reach, *(box[2] for box in near)))
    return min(left, own[0]), min(top, own[1]), max(right, own[2]), max(bottom, own[3])


def _in_line(
    transcript: Transcript, words: list[str], corners: list[list[float]], line: int, drawn: Edges
) -> Iterator[Piece]:
    flags, whole_line = transcript.flags[line], corners[transcript.word_count + line]
    is_upright = not _is_vertical(whole_line, transcript.lines[line])
    along, across = (0, 1) if is_upright else (1, 0)
    length, thickness = (whole_line[axis + 2] - whole_line[axis] for axis in (along, across))
    guess = 0 if not flags & ESTIMATED else thickness / 2 if flags & ALIGNED else max(thickness, length * 0.08)
    if (
        any(whole_line)
        and _overlap(whole_line[across], whole_line[across + 2], drawn[across], drawn[across + 2]) < -thickness
    ):
        return
    for word in range(transcript.starts[line], transcript.starts[line + 1]):
        text, own = words[word], corners[word] if any(corners[word][2:]) else whole_line
        thinner = min(own[across + 2] - own[across], drawn[across + 2] - drawn[across])
        is_inside = own[across] < drawn[across] and drawn[across + 2] < own[across + 2]
        needed = _LEAST_SHARE * (thinner if is_inside else own[across + 2] - own[across])
        doubt = 0 if word in transcript.details.boxed_words else guess
        start, end = drawn[along] - doubt, drawn[along + 2] + doubt
        shared = _overlap(own[along], own[along + 2], start, end)
        if shared <= 0 or _overlap(own[across], own[across + 2], drawn[across], drawn[across + 2]) < needed:
            continue
        has_digits = any(map(str.isdigit, text))
        if has_digits and not doubt and is_upright and own is not whole_line:
            cuts = _cuts(own, text, 0.75)
            hidden = [
                at
                for at in range(len(text))
                if _overlap(cuts[at], cuts[at + 1], start, end) > _GRAZE * (cuts[at + 1] - cuts[at])
            ]
            if hidden:
                yield Piece(word, hidden[0], hidden[-1] + 1)
        elif has_digits or doubt or shared >= min(_LEAST_SHARE * (own[along + 2] - own[along]), 0.9 * (end - start)):
            yield Piece(word, 0, len(text))


def _is_vertical(edges: Sequence[float], text: str) -> bool:
    return len(text) > 2 and edges[3] - edges[1] > edges[2] - edges[0]


def _cuts(edges: Sequence[float], text: str, narrow_width: float) -> list[float]:
    """Where each character begins, and the last ends. A typewriter has no narrow characters."""
    reach = list(accumulate((narrow_width if character in _NARROW else 1 for character in text), initial=0.0))
    return [edges[0] + (edges[2] - edges[0]) * one / reach[-1] for one in reach]


def _overlap(start: float, end: float, other_start: float, other_end: float) -> float:
    return min(end, other_end) - max(start, other_start)


def _padded(edges: Sequence[float]) -> Edges:
    left, top, right, bottom = edges
    margin = _MARGIN * min(right - left, bottom - top)
    return left - margin, top - margin, right + margin, bottom + margin


def _on_canvas(transcript: Transcript, edges: Edges) -> Box:
    a, b, c, d, e, f = transcript.transform or (1, 0, 0, 0, 1, 0)
    left, top, right, bottom = edges
    x, width = _outwards(a * left + b * top + c, a * right + b * bottom + c, transcript.canvas[0])
    y, height = _outwards(d * left + e * top + f, d * right + e * bottom + f, transcript.canvas[1])
    return x, y, width, height


def _outwards(one: float, other: float, limit: int) -> tuple[int, int]:
    start = min(max(math.floor(min(one, other)), 0), limit - 1)
    return start, max(min(math.ceil(max(one, other)), limit) - start, 1)


def _in_file(transcript: Transcript, box: Box) -> Edges:
    a, b, c, d, e, f = transcript.transform or (1, 0, 0, 0, 1, 0)
    x, y, width, height = box
    scale, points = a * e - b * d, ((x - c, y - f), (x + width - c, y + height - f))
    left, right = sorted((e * across - b * down) / scale for across, down in points)
    top, bottom = sorted((a * down - d * across) / scale for across, down in points)
    return left, top, right, bottom
