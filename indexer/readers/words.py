"""Gives the words of a line's text the boxes of its word elements, which may be cut otherwise or be stale."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from indexer.readers.draft import Rectangle, around

_LONGEST_COMPARED = 2000  # characters; comparing is quadratic at worst
_NOWHERE = (None, None, None, None)


def match_boxes(
    words: list[str], texts: list[str], boxes: Sequence[Rectangle | None]
) -> tuple[list[Rectangle] | None, list[int | None]]:
    """A box for each word, where an element is still that word's; and for each element, its word."""
    if words == texts:
        return [box or _NOWHERE for box in boxes], list(range(len(words)))
    pieces = ["".join(text.split()) for text in texts]
    written, boxed = "".join(words), "".join(pieces)
    owners: list[int | None] = [None] * len(texts)
    if not boxed or max(len(written), len(boxed)) > _LONGEST_COMPARED:
        return None, owners
    word_at = [n for n, word in enumerate(words) for _ in word]
    element_at = [n for n, piece in enumerate(pieces) for _ in piece]
    shared: list[list[int]] = [[] for _ in texts]
    for start, other, length in SequenceMatcher(None, written, boxed, autojunk=False).get_matching_blocks():
        for offset in range(length):
            shared[element_at[other + offset]].append(word_at[start + offset])
    held: list[list[int]] = [[] for _ in words]
    for element, letters in enumerate(shared):
        # An element that spans two of the line's words is the box of neither.
        if len(set(letters)) == 1 and 2 * len(letters) > len(pieces[element]):
            owners[element] = letters[0]
            held[letters[0]].append(element)
    found = [
        _union([boxes[n] for n in elements]) if 2 * sum(len(shared[n]) for n in elements) > len(word) else _NOWHERE
        for word, elements in zip(words, held, strict=True)
    ]
    return found, owners


def _union(boxes: list[Rectangle | None]) -> Rectangle:
    sides = [[float(value or 0) for value in box] for box in boxes if box]
    return around([value for x, y, w, h in sides for value in (x, y, x + w, y + h)]) or _NOWHERE
