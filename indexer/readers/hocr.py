"""Reads hOCR."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexer.readers.draft import Draft, Line, Rectangle
from indexer.readers.markup import Element, descendants, numbers, text_of
from search.transcript import Span

_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat", "ocr_footer"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block"}
_WORDS = {"ocrx_word", "ocr_word"}
_PROPERTY = re.compile(r'(\w+)\s+((?:"[^"]*"|[^;"])*)')


def read(root: Element) -> Iterator[Draft]:
    for page in _with_class(root, {"ocr_page"}):
        properties = _properties(page)
        blocks: dict[Element | None, int] = {}
        lines = [_read_line(one, words, blocks.setdefault(one.getparent(), len(blocks))) for one, words in _lines(page)]
        corners = numbers(properties.get("bbox"))
        size = (corners[2], corners[3]) if len(corners) == 4 else (None, None)
        image = (properties.get("image") or properties.get("file", "")).strip().strip("\"'")
        yield Draft(lines, size, image, counts_from_bottom=_counts_from_bottom(lines, size[1]))


def _lines(page: Element) -> Iterator[tuple[Element, list[Element]]]:
    """Each line with its words. Words that lie in no line are a line with their neighbours."""
    lines: dict[Element, list[Element]] = {}
    for element in page.iterdescendants():
        classes = element.get("class", "").split()
        if _LINES.intersection(classes) and not _with_class(element, _LINES):
            lines.setdefault(element, [])
        elif _BLOCKS.intersection(classes) and not _with_class(element, _BLOCKS | _LINES | _WORDS):
            lines[element] = []
        elif _WORDS.intersection(classes) and not _with_class(element, _WORDS):
            owner = next((one for one in element.iterancestors() if one in lines), element.getparent())
            lines.setdefault(page if owner is None else owner, []).append(element)
    yield from lines.items()


def _read_line(element: Element, words: list[Element], block: int) -> Line:
    line = Line(text_of(element).split(), None, _box(element), block, element.get("id"))
    if words:
        line.alternatives = [
            Span(n, 1, text_of(one)) for n, word in enumerate(words) for one in descendants(word, "del")
        ]
        line.words = [_shown(word) for word in words]
        line.word_boxes = [_box(word) or (None,) * 4 for word in words]
        loose = [element.text, *(word.tail for word in words)] if _LINES & set(element.get("class", "").split()) else []
        for place, text in reversed(list(enumerate(loose))):  # Text between the words has no box of its own.
            if text and text.strip():
                line.words.insert(place, text)
                line.word_boxes.insert(place, (None,) * 4)
                line.alternatives = [Span(one.word + (one.word >= place), 1, one.value) for one in line.alternatives]
    return line


def _shown(word: Element) -> str:
    if (chosen := next(descendants(word, "ins"), None)) is not None:
        return text_of(chosen)
    letters = [one for one in word if "x_bboxes" in one.get("title", "")]  # Tesseract's box for each letter
    return "".join(map(text_of, letters)) if letters else text_of(word)


def _counts_from_bottom(lines: list[Line], height: float | None) -> bool:
    """OCRopus measures y upwards, and gives the page no box."""
    tops = [float(line.box[1] or 0) for line in lines if line.box]
    return height is None and 2 * sum(below < above for above, below in pairwise(tops)) > len(tops)


def _with_class(element: Element, classes: set[str]) -> list[Element]:
    return [one for one in element.iterdescendants() if classes.intersection(one.get("class", "").split())]


def _properties(element: Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title", "")))


def _box(element: Element) -> Rectangle | None:
    if len(corners := numbers(_properties(element).get("bbox"))) != 4:
        return None
    left, top, right, bottom = corners
    return left, top, right - left, bottom - top
