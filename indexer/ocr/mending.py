"""Undoes the faults that Tesseract's models have on old typescript and print."""

import re
from itertools import product
from statistics import median

from indexer.ocr.cleaning import LETTER
from indexer.ocr.tesseract import Line

_BREAK = re.compile(r"(?<=[^\W\d_]{2})[-=—–⸗]{1,3}$")
_SURE, _CERTAIN, _MOST_RINGS = 60, 90, 3
_LEXICONS = {"dan": "da", "nor": "nb"}


def mended(lines: list[Line], model: str) -> list[Line]:
    lines = _in_reading_order([own for line in lines if _is_writing(own := _trimmed(line))])
    text = " ".join(word.text for line in lines for word in line.words).lower()
    language = _LEXICONS.get(model.rpartition("+")[2], "")
    has_no_ring = language and text.count("aa") > max(text.count("å") / 2, 2)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        last = line.words[-1]
        if following and following.words[0].text[0].isalpha():
            last.text = _BREAK.sub("-", last.text)
        for word in line.words if has_no_ring else ():
            word.text = _without_rings(word.text, language)
    return lines


def _trimmed(line: Line) -> Line:
    """Without the specks in the margins."""
    kept = [
        place
        for place, word in enumerate(line.words)
        if any(map(str.isdigit, word.text))
        or sum(map(str.isalpha, word.text)) > (word.confidence < _SURE)
        or (word.text in "-–—§" and word.confidence >= _SURE)
    ]
    return line._replace(
        words=[word for word in line.words[kept[0] : kept[-1] + 1] if word.text != "|"] if kept else []
    )


def _is_writing(line: Line) -> bool:
    """Stains and stamps come out as short, doubtful words. Digits always stay, as they may have to be masked."""
    sizes = [(sum(map(str.isalnum, word.text)), word.confidence) for word in line.words]
    likely = sum(size for size, own in sizes if size >= 5 or own >= (_SURE if size > 2 or len(sizes) < 4 else _CERTAIN))
    digits = sum(char.isdigit() for word in line.words for char in word.text)
    return 2 * likely > sum(size for size, _ in sizes) or digits >= 5


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """Tesseract takes a form's labels, or a list's numbers, for a column. Only running text has columns."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=_middle):
        if rows and _middle(line) - _middle(rows[-1][0]) < LETTER * 0.8:
            rows[-1].append(line)
        else:
            rows.append([line])
    if sum(sum(len(line.words) >= 4 for line in row) > 1 for row in rows) > max(len(rows) / 8, 2):
        return lines
    ordered: list[Line] = []
    for row in rows:
        for place, line in enumerate(sorted(row, key=lambda one: one.words[0].box[0])):
            x, _, width, _ = ordered[-1].words[-1].box if place else (0, 0, 0, 0)
            if place and line.words[0].box[0] - x - width < 6 * LETTER:
                ordered[-1] = Line(ordered[-1].words + line.words, line.block)
            else:
                ordered.append(line)
    return ordered


def _middle(line: Line) -> float:
    return median(word.box[1] + word.box[3] / 2 for word in line.words)


def _without_rings(word: str, language: str) -> str:
    """A page that writes aa has no å. What looks like one is an a, or a typewriter's d."""
    from wordfreq import word_frequency

    first, *rest = word.replace("Å", "A").split("å")
    if not 0 < len(rest) <= _MOST_RINGS:
        return word.replace("Å", "A")
    readings = (
        first + "".join(map(str.__add__, letters, rest, strict=True)) for letters in product("da", repeat=len(rest))
    )
    best = max(readings, key=lambda one: word_frequency(one.replace("aa", "å"), language))
    return best if word_frequency(best.replace("aa", "å"), language) else word
