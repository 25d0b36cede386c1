"""Puts other words into a transcript's lines, and redoes all that hangs on them. The lines keep their places."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Indel

from indexer.correcting import wording
from indexer.geometry.track import Floats, Track
from search import hyphens
from search.transcript import (
    ALIGNED,
    BROKEN,
    COMPOUND,
    ESTIMATED,
    HALVES_ARE_WORDS,
    STARTS_BLOCK,
    Span,
    Transcript,
    pack_corners,
)

_LEAST_LIKENESS = 0.5  # for a respelled word to be the same ink
_BREAK = BROKEN | HALVES_ARE_WORDS | COMPOUND


class Amendment(NamedTuple):
    text: str
    pins: Sequence[Sequence[int]] = ()
    """Pairs of an old and a new word that are known to be one, so that a guess cannot take a masked word's box."""


def pairing(old: list[str], new: list[str], pins: Sequence[Sequence[int]] = ()) -> Iterator[wording.Run]:
    """Single words that are the same ink, even if respelled, and the runs of other words between them."""
    start = new_start = 0
    for end, new_end in [*pins, (len(old), len(new))]:
        for run in wording.runs(old[start:end], new[new_start:new_end]):
            gone = range(start + run.old.start, start + run.old.stop)
            come = range(new_start + run.new.start, new_start + run.new.stop)
            if len(gone) != len(come):
                yield wording.Run(gone, come, False)
                continue
            for one, other in zip(gone, come, strict=True):
                is_same = Indel.normalized_similarity(old[one].lower(), new[other].lower()) >= _LEAST_LIKENESS
                yield wording.Run(range(one, one + 1), range(other, other + 1), is_same)
        if end < len(old):
            yield wording.Run(range(end, end + 1), range(new_end, new_end + 1), True)
        start, new_start = end + 1, new_end + 1


def amend(delivered: Transcript, amendments: Mapping[int, Amendment]) -> Transcript:
    changed = {line: one for line, one in amendments.items() if one.text != delivered.lines[line]}
    if not changed:
        return delivered
    lines = [changed[line].text if line in changed else text for line, text in enumerate(delivered.lines)]
    starts = [0, *accumulate(len(text.split()) for text in lines)]
    old_words, words = delivered.words(), " ".join(lines).split()
    details, corners, flags = delivered.details, delivered.corners(), bytearray(delivered.flags)
    line_corners, word_corners = corners[delivered.word_count :], np.zeros((len(words), 4))
    given, boxed = set(details.boxed_words), list[int]()
    went: list[range] = []  # for each old word, the words that stand for it
    for line, text in enumerate(lines):
        old_start, start, own = delivered.starts[line], starts[line], text.split()
        same = {place: old_start + place for place in range(len(own))}
        if line in changed:
            runs = list(pairing(delivered.lines[line].split(), own, changed[line].pins))
            same = {run.new.start: old_start + run.old.start for run in runs if run.is_same}
            went += [range(start + run.new.start, start + run.new.stop) for run in runs for _ in run.old]
        else:
            went += [range(start + place, start + place + 1) for place in same]
        boxes = word_corners[start : starts[line + 1]]
        boxes[list(same)] = corners[list(same.values())]
        was_estimated = flags[line] & ESTIMATED
        if len(same) < len(own) and line_corners[line].any():
            _estimate(boxes, set(same), own, Track(line_corners[line], details.shapes.get(line)))
            flags[line] = flags[line] & ~ALIGNED | ESTIMATED
        if flags[line] & ESTIMATED:
            boxed += [start + place for place, old in same.items() if old in given or not was_estimated]
    for line in {near for one in changed for near in (one - 1, one) if 0 <= near < len(lines) - 1}:
        flags[line] = flags[line] & ~_BREAK | _break(delivered, line, *words[starts[line + 1] - 1 :][:2])

    def moved(span: Span) -> Span:
        first, end = went[span.word].start, went[span.word + span.count - 1].stop
        return Span(first, end - first, span.value)

    def is_untouched(old: Span, new: Span) -> bool:
        return old_words[old.word : old.word + old.count] == words[new.word : new.word + new.count]

    packed_words, packed_lines, corner_type = pack_corners(np.vstack([word_corners, line_corners]), len(words))
    amended = replace(
        delivered,
        lines=lines,
        flags=bytes(flags),
        packed_starts=np.array(starts, "<u4").tobytes(),
        word_corners=packed_words,
        line_corners=packed_lines,
        corner_type=corner_type,
    )
    return amended.with_details(
        alternatives=[new for old in details.alternatives if is_untouched(old, new := moved(old))],
        mentions=[new for old in details.mentions if (new := moved(old)).count],
        boxed_words=boxed,
        named=[],
    )


def with_work_of(earlier: Transcript, reading: Transcript) -> Transcript:
    """Keeps the alignment and the names of the lines that read as before, so that only the others wait for theirs."""
    corners, aligned, flags = reading.corners(), earlier.corners(), bytearray(reading.flags)
    same = {line for line, text in enumerate(reading.lines) if text == earlier.lines[line]}
    for line in same:
        if earlier.flags[line] & ALIGNED and flags[line] & ESTIMATED:
            flags[line] |= ALIGNED
            corners[slice(*reading.starts[line : line + 2])] = aligned[slice(*earlier.starts[line : line + 2])]
    named = []
    for one in earlier.details.named:
        first, last = earlier.line_of(one.word), earlier.line_of(one.word + one.count - 1)
        if same.issuperset(range(first, last + 1)):
            named.append(replace(one, word=one.word - earlier.starts[first] + reading.starts[first]))
    return reading.with_corners(corners, bytes(flags)).with_details(named=named)


def _estimate(boxes: Floats, known: set[int], words: list[str], track: Track) -> None:
    """Shares the room between the known words among the new ones, or where there is none, the whole line."""
    whole, ends = track.shared_out(words), (track.start, track.end)

    def along(place: int) -> tuple[float, float]:
        left, top, right, bottom = boxes[place]
        reach = np.array([[left, (top + bottom) / 2], [right, (top + bottom) / 2]]) @ track.to_frame[:, 0]
        if abs(track.to_frame[1, 0]) > abs(track.to_frame[0, 0]):  # The line stands on end.
            reach = np.array([[(left + right) / 2, top], [(left + right) / 2, bottom]]) @ track.to_frame[:, 0]
        return reach.min(), reach.max()

    for is_known, group in groupby(range(len(words)), known.__contains__):
        if is_known:
            continue
        places = list(group)
        first, end, space = places[0], places[-1] + 1, track.thickness / 4
        start = along(first - 1)[1] + space if first else ends[0]
        stop = along(end)[0] - space if end < len(words) else ends[1]
        has_room = ends[0] <= start < stop - space and stop <= ends[1]
        boxes[first:end] = track.shared_out(words[first:end], (start, stop)) if has_room else whole[first:end]


def _break(delivered: Transcript, line: int, last_word: str, next_word: str) -> int:
    """The flags that say whether the line's last word goes on in the next."""
    old_last, old_next = delivered.lines[line].split()[-1], delivered.lines[line + 1].split()[0]
    old, cells = delivered.flags[line] & _BREAK, delivered.details.cells
    if (old_last, old_next) == (last_word, next_word):
        return old
    # A file may declare a break that has no hyphen. One that has is ended by taking the hyphen away.
    goes_on = last_word[-1] in hyphens.HYPHENS or (old and old_last[-1] not in hyphens.HYPHENS)
    if not goes_on or cells.get(line) != cells.get(line + 1):
        return 0
    is_declared = old == BROKEN or bool(old and old_last[-1] not in hyphens.HYPHENS)
    is_same_block = not delivered.flags[line + 1] & STARTS_BLOCK
    return hyphens.break_flags(last_word, next_word, is_declared=is_declared, is_same_block=is_same_block)
