"""Makes a reader's draft into a transcript: a box for every word, and a decision on every hyphen."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from indexer.geometry.track import Track
from indexer.limits import MOST_CHARACTERS, MOST_WORDS, Refusal
from indexer.readers import markup
from indexer.readers.draft import Draft, Line, Reading, Rectangle, around
from search import hyphens
from search import transcript as flag
from search.transcript import Details, Shape, Span, Transcript, pack_corners

Corners = NDArray[np.float64]
_NOWHERE = (None, None, None, None)
_LEAST_PAIRS = 8


def assemble(draft: Draft) -> Reading:
    lines = [line for line in map(_tidied, draft.lines) if line.words]
    starts = [0, *accumulate([len(line.words) for line in lines])]
    if starts[-1] > MOST_WORDS:
        raise Refusal(f"it has {starts[-1]:,} words on one page; the limit is {MOST_WORDS:,}")
    boxes = [box for line in lines for box in line.word_boxes or [_NOWHERE] * len(line.words)]
    corners = _corners(boxes + [line.box or _NOWHERE for line in lines])
    word_corners, line_corners = corners[: starts[-1]], corners[starts[-1] :]
    shapes = {
        n: Shape(_whole(line.polygon), _whole(line.baseline))
        for n, line in enumerate(lines)
        if line.polygon or line.baseline
    }
    flags = _flags(lines)
    boxed_words: list[int] = []
    if lines:
        is_cut_up = _is_cut_from_lines(word_corners, starts)
        if not is_cut_up or np.isnan(line_corners).any():
            _widen_to_words(line_corners, word_corners, starts)
        lacks_boxes = np.logical_or.reduceat(np.isnan(word_corners[:, 0]), starts[:-1])
        for n in range(len(lines)) if is_cut_up else np.flatnonzero(lacks_boxes).tolist():
            if not np.isnan(line_corners[n, 0]):
                flags[n] |= flag.ESTIMATED
                estimates = Track(line_corners[n], shapes.get(n)).shared_out(lines[n].words)
                own = word_corners[starts[n] : starts[n + 1]]
                boxed_words += [] if is_cut_up else (starts[n] + np.flatnonzero(~np.isnan(own[:, 0]))).tolist()
                np.copyto(own, estimates, where=np.isnan(own) | is_cut_up)
    details = Details(
        [line.id or f"line-{n + 1}" for n, line in enumerate(lines)],
        shapes,
        {n: line.cell for n, line in enumerate(lines) if line.cell},
        [span for n, line in enumerate(lines) if line.alternatives for span in _moved(line.alternatives, starts, n)],
        [span for n, line in enumerate(lines) if line.mentions for span in _moved(line.mentions, starts, n)],
        boxed_words,
    )
    width, height = draft.size
    transcript = Transcript(
        [" ".join(line.words) for line in lines],
        bytes(flags),
        np.array(starts, "<u4").tobytes(),
        *pack_corners(corners, starts[-1]),
        packed_details=msgspec.Raw(msgspec.msgpack.encode(details)),
        size=(width, height) if width and height and 0 < min(width, height) <= max(width, height) < 2**31 else None,
        units_per_inch=draft.units_per_inch,
    )
    if sum(map(len, transcript.lines)) > MOST_CHARACTERS:
        raise Refusal(f"it has more than {MOST_CHARACTERS:,} characters on one page, which is the limit")
    return Reading(transcript, draft.image_name, draft.original_number, draft.changed, draft.counts_from_bottom)


def _tidied(line: Line) -> Line:
    """Drops empty words, and splits those with spaces in them, such as one that holds the whole line."""
    if line.box is None or None in line.box:
        line.box = around(line.polygon) or _above(line.baseline)
    letters = "".join(line.words)
    if not line.words or (all(line.words) and letters.split() == [letters]):
        return line
    pieces = [word.split() for word in line.words]
    given = line.word_boxes or [_NOWHERE] * len(pieces)
    filled = [box for box, words in zip(given, pieces, strict=True) if words]
    line.words = list(chain.from_iterable(pieces))
    if len(filled) == 1 and len(line.words) > 1:
        line.box, line.word_boxes = line.box or filled[0], None
    else:
        line.word_boxes = [part for box, words in zip(given, pieces, strict=True) for part in _split(box, words)]
    starts = [0, *accumulate(map(len, pieces))]

    def renumbered(span: Span) -> Span:
        first = starts[span.word] if span.word >= 0 else span.word
        return Span(first, starts[min(span.word + span.count, len(pieces))] - first, span.value)

    line.alternatives = list(map(renumbered, line.alternatives))
    line.mentions = list(map(renumbered, line.mentions))
    return line


def _split(box: Rectangle, words: list[str]) -> list[Rectangle]:
    if len(words) < 2:
        return [box] * len(words)
    shares = Track(np.nan_to_num(_corners([box])[0]), None).shared_out(words).tolist()
    return [_NOWHERE if None in box else (x, y, right - x, bottom - y) for x, y, right, bottom in shares]


def _above(baseline: Sequence[float]) -> Rectangle | None:
    """A guess at the box of a line that has only a baseline."""
    if len(baseline) < 4:
        return None
    left, right = min(baseline[::2]), max(baseline[::2])
    top, bottom = min(baseline[1::2]), max(baseline[1::2])
    height = max((right - left) / 25, 20)
    return left, top - height, right - left, bottom - top + height * 1.3


def _corners(boxes: list[Rectangle]) -> Corners:
    corners = _numbers(list(chain.from_iterable(boxes))).reshape(-1, 4)
    if not (np.abs(corners).max(initial=0) < 2**31 and corners[:, 2].all()):
        corners[~(np.abs(corners) < 2**31).all(axis=1) | ~corners[:, 2:].any(axis=1)] = np.nan
    corners[:, 2:] += corners[:, :2]
    return corners


def _numbers(values: list[float | str | None]) -> NDArray[np.float64]:
    """Each way takes more spellings of a number than the one before, and several times as long."""
    with suppress(msgspec.ValidationError):
        return np.fromiter(msgspec.convert(values, list[float], strict=False), np.float64, len(values))
    with suppress(TypeError, ValueError):
        return np.fromiter(map(float, values), np.float64, len(values))  # type: ignore[arg-type]
    return np.array([markup.number(one) if isinstance(one, str) else one for one in values], np.float64)


def _widen_to_words(line_corners: Corners, word_corners: Corners, starts: list[int]) -> None:
    """A line may have no box, or one that leaves out the second half of a broken word."""
    line_corners[:, :2] = np.fmin(line_corners[:, :2], np.fmin.reduceat(word_corners[:, :2], starts[:-1]))
    line_corners[:, 2:] = np.fmax(line_corners[:, 2:], np.fmax.reduceat(word_corners[:, 2:], starts[:-1]))


def _is_cut_from_lines(corners: Corners, starts: list[int]) -> bool:
    """Whether the producer sliced each line's box, as HTRflow and Transkribus do, instead of finding words."""
    is_pair = np.ones(len(corners), bool)
    is_pair[starts[:-1]] = False
    is_pair = is_pair[1:] & ~np.isnan(corners[1:, 0])
    is_level = (corners[1:, 1] == corners[:-1, 1]) & (corners[1:, 3] == corners[:-1, 3])
    has_no_gap = (corners[1:, 0] <= corners[:-1, 2] + 1) & (corners[1:, 0] > corners[:-1, 0])
    return bool(is_pair.sum() >= _LEAST_PAIRS and (is_level & has_no_gap)[is_pair].mean() > 0.8)


def _flags(lines: list[Line]) -> bytearray:
    flags = bytearray(len(lines))
    for n in range(1, len(lines)):
        before, line = lines[n - 1], lines[n]
        if before.block != line.block:
            flags[n] = flag.STARTS_BLOCK
        if before.cell != line.cell:
            if not (
                before.cell and line.cell and (before.cell.table, before.cell.row) == (line.cell.table, line.cell.row)
            ):
                flags[n] |= flag.STARTS_ROW
        elif before.words[-1][-1] in hyphens.HYPHENS or before.is_declared_broken:
            flags[n - 1] |= hyphens.break_flags(
                before.words[-1],
                line.words[0],
                is_declared=before.is_declared_broken,
                is_same_block=not flags[n],
            )
    return flags


def _moved(spans: Sequence[Span], starts: list[int], line: int) -> list[Span]:
    """Renumbers a line's spans through the page."""
    ends = [(max(starts[line] + s.word, 0), min(starts[line] + s.word + s.count, starts[-1]), s.value) for s in spans]
    return [Span(first, end - first, value) for first, end, value in ends if end > first]


def _whole(points: Sequence[float]) -> list[int]:
    return [round(min(max(value, -(2**31)), 2**31)) for value in points[: len(points) // 2 * 2]]
