"""Turns a match into what a reader sees: its text, the text around it, and its boxes."""

import msgspec

from search.folding import PART
from search.hits import Match
from search.hyphens import HYPHENS
from search.transcript import BROKEN, COMPOUND, STARTS_ROW, Box, Transcript

_CONTEXT = 80  # characters on each side


class Hit(msgspec.Struct, gc=False):
    before: str
    match: str
    after: str
    boxes: list[Box]


def locate(transcript: Transcript, match: Match) -> tuple[int, int, int, int]:
    """The line and character at which a match begins, and those at which it ends."""
    first_line, start, end = _locate_part(transcript, match.first_word, match.first_part)
    if match.first_word == match.last_word and match.first_part == match.last_part:
        return first_line, start, first_line, end
    last_line, _, end = _locate_part(transcript, match.last_word, match.last_part)
    return first_line, start, last_line, end


def excerpt(transcript: Transcript, match: Match) -> Hit:
    lines, flags = transcript.lines, transcript.flags
    first, start, last, end = locate(transcript, match)
    before, after = lines[first][:start], lines[last][end:]
    if first == last:
        text = lines[first][start:end]
        boxes = [box] if (box := transcript.box(match.first_word, match.last_word)) else []
    else:
        text, boxes = lines[first][start:], transcript.boxes(match.first_word, match.last_word)
        for line in range(first + 1, last + 1):
            text = _run_on(text, flags[line - 1]) + lines[line][: end if line == last else None]
    while len(before) < _CONTEXT and first and not flags[first] & STARTS_ROW:
        first -= 1
        before = _run_on(lines[first], flags[first]) + before
    while len(after) < _CONTEXT and last + 1 < len(lines) and not flags[last + 1] & STARTS_ROW:
        after = _run_on(after, flags[last]) + lines[last + 1]
        last += 1
    if len(before) > _CONTEXT:
        before = before[before.find(" ", -_CONTEXT) + 1 or -_CONTEXT :]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] or after[:_CONTEXT]
    return Hit(before, text, after, boxes)


def _run_on(text: str, flags: int) -> str:
    """The end of a line, made ready for the next to be set after it."""
    if not flags & BROKEN:
        return text + " "
    return text.rstrip(HYPHENS) + ("-" if flags & COMPOUND else "")


def _locate_part(transcript: Transcript, word: int, part: int) -> tuple[int, int, int]:
    line = transcript.line_of(word)
    text = transcript.lines[line]
    rest = text.split(" ", word - transcript.starts[line])[-1]
    start, written = len(text) - len(rest), rest.partition(" ")[0]
    if written.isalnum() or not (parts := list(PART.finditer(written))):
        return line, start, start + len(written)
    found = parts[min(part, len(parts) - 1)]
    return line, start + found.start(), start + found.end()
