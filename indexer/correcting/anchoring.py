"""Finds a line of one reading in another reading of its page. In doubt it finds none."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from search.transcript import Transcript

Shares = Sequence[float]
"""x, y, width and height, in shares of the canvas's sides."""

_TELLING = 12  # characters; a shorter line may be another's double by chance
_LEAST_OVERLAP = 0.6
_LEAST_STEADY = 0.8


def box_of(reading: Transcript, line: int) -> Shares | None:
    box = reading.line_box(line)
    return box and [side / whole for side, whole in zip(box, reading.canvas * 2, strict=True)]


def overlap(one: Shares | None, other: Shares | None) -> float:
    """What the boxes share, of all that they cover."""
    if not one or not other:
        return 0
    wide, high = (max(min(one[n] + one[n + 2], other[n] + other[n + 2]) - max(one[n], other[n]), 0) for n in (0, 1))
    return wide * high / (one[2] * one[3] + other[2] * other[3] - wide * high)


class Reading:
    """A transcript's lines, to be looked up by what they say and where they lie."""

    def __init__(self, transcript: Transcript) -> None:
        self.lines, self.ids = transcript.lines, transcript.details.line_ids
        self.boxes = [box_of(transcript, line) for line in range(len(self.lines))]
        self.settings = list(zip(["", *self.lines], self.lines, [*self.lines[1:], ""], strict=False))
        self.by_text, self.by_setting = _unique(self.lines), _unique(self.settings)

    def at(self, box: Shares | None) -> int | None:
        there = [line for line, own in enumerate(self.boxes) if overlap(box, own) >= _LEAST_OVERLAP]
        return there[0] if len(there) == 1 else None

    def likeliest(self, text: str, box: Shares | None) -> int:
        """A guess, for staff to judge."""
        scores = [
            2 * Indel.normalized_similarity(text, own) + overlap(box, self.boxes[n]) for n, own in enumerate(self.lines)
        ]
        return scores.index(max(scores)) if scores else 0


class Move:
    """Ids prove nothing here: many files number their lines anew each time."""

    def __init__(self, old: Reading, new: Reading, *, is_same_scan: bool) -> None:
        self.old, self.new = old, new
        landmarks = [(line, new.by_text[text]) for text, line in old.by_text.items() if text in new.by_text]
        stayed = sum(self._has_stayed(*pair) for pair in landmarks)
        # Only then does a box tell one row of ditto marks from the next.
        self.is_steady = stayed >= _LEAST_STEADY * len(landmarks) if landmarks else is_same_scan

    def of(self, line: int) -> int | None:
        old, new = self.old, self.new
        text, setting = old.lines[line], old.settings[line]
        if old.lines == new.lines:
            return line
        if self.is_steady and (there := new.at(old.boxes[line])) is not None:
            stands_elsewhere = text in old.by_text and new.by_text.get(text, there) != there
            return None if stands_elsewhere else there
        if setting in old.by_setting and setting in new.by_setting:
            return new.by_setting[setting]
        if text in old.by_text and (found := new.by_text.get(text)) is not None:
            alike = sum(bool(one) and one == other for one, other in zip(setting, new.settings[found], strict=True))
            if len(text) >= _TELLING or alike > 1:
                return found
        return None

    def _has_stayed(self, line: int, there: int) -> bool:
        return overlap(self.old.boxes[line], self.new.boxes[there]) >= _LEAST_OVERLAP


def _unique(values: Sequence[object]) -> dict[object, int]:
    times = Counter(values)
    return {value: place for place, value in enumerate(values) if times[value] == 1}
