"""The invisible text on a scan. A viewer's search is literal, so words are written as a reader would type them."""

from statistics import median

from portal.downloads.pdf import font
from portal.downloads.pdf.paper import Paper
from search.folding import typed
from search.hyphens import HYPHENS
from search.transcript import BROKEN, COMPOUND, STARTS_BLOCK, Box, Transcript

Words = list[tuple[str, Box]]


def lines_of(transcript: Transcript) -> list[Words | None]:
    """None for a line in which a word has no place. A broken word stands whole on its first half."""
    lines: list[Words | None] = []
    broken: Words | None = None
    for line, flags in enumerate(transcript.flags):
        lines.append(words := _placed(transcript, line))
        if broken and words and not flags & STARTS_BLOCK:  # A new block may be a footnote.
            (start, box), end = broken[-1], words.pop(0)[0]
            broken[-1] = start.rstrip(HYPHENS) + end.lstrip(HYPHENS), box
        goes_on = words is not None and flags & BROKEN and not flags & COMPOUND
        broken = (words or broken) if goes_on else None
    return lines


def _placed(transcript: Transcript, line: int) -> Words | None:
    words = list(enumerate(transcript.lines[line].split(" "), transcript.starts[line]))
    placed = [(typed(word) or word, box) for n, word in words if (box := transcript.box(n, n))]
    return placed if len(placed) == len(words) else None


def lay(paper: Paper, words: list[str], boxes: list[tuple[float, float, float, float]]) -> None:
    """Viewers break a line where its size or height jumps, so words share both for as long as the ink allows."""
    width, height = boxes[max(range(len(words)), key=lambda n: len(words[n]))][2:]
    rise, run = boxes[-1][1] - boxes[0][1], boxes[-1][0] - boxes[0][0]
    is_sideways = max(map(len, words)) > 3 and height > 2 * width and abs(rise) >= abs(run)
    words = [*(f"{word} " for word in words[:-1]), words[-1]]
    if is_sideways:
        for word, (x, y, width, height) in zip(words, boxes, strict=True):
            if rise >= 0:
                paper.hide(word, x + width * font.ASCENT, y, max(width, 1), height, (0, 1))
            else:
                paper.hide(word, x + width * font.DESCENT, y + height, max(width, 1), height, (0, -1))
        return
    size = max(median(box[3] for box in boxes), 1)
    middle = median(box[1] + box[3] / 2 for box in boxes[:5])
    for word, (x, y, width, height) in zip(words, boxes, strict=True):
        if abs(y + height / 2 - middle) > size / 2:
            middle = y + height / 2
        paper.hide(word, x, middle + size * (font.DESCENT - 0.5), size, width, (1, 0))
