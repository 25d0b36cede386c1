"""A page's layout as a vector. It is made from cleaned ink, so the paper, the light and the skew have no part in it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from indexer.ocr.cleaning import LETTER, Grey, blots, grown, runs
from search.formats import Format

Vectors = NDArray[np.float32]
FORMAT = Format("page's layout", 1, bytes)

_WRITING, _ACROSS, _DOWN = (16, 24), (6, 40), (40, 6)  # Columns and rows of each map.
_DIRECTIONS = 12
_WIDTHS = LETTER * np.array([0.3, 0.6, 0.9, 1.3, 2, 3, 5, 8, 30])
_HEIGHTS = LETTER * np.array([0.5, 0.85, 1.15, 1.5, 2, 3, 6])
_RULES_OF_A_FORM = 6  # From so many across the page, they are what tells it.
_THICKNESS = 5


def pack(layout: Vectors) -> bytes:
    return FORMAT.pack(layout.astype("<f2").tobytes())


def unpack(packed: list[bytes | memoryview]) -> Vectors:
    return np.array([np.frombuffer(FORMAT.unpack(one), "<f2") for one in packed], np.float32)


def of(ink: Grey) -> Vectors:
    """Of an upright page."""
    marks = (ink > 80).astype(np.uint8)
    across, down = _rules(marks, (1, 6 * LETTER)), _rules(marks, (4 * LETTER, 1))
    writing = np.where(grown(across | down, 5, 5), 0, marks)
    boxes = blots(writing)
    is_letter = (boxes[:, 3] > LETTER / 2) & (boxes[:, 3] < 6 * LETTER) & (boxes[:, 2] > LETTER / 4)
    middles = (boxes[:, :2] + boxes[:, 2:4] / 2) / ink.shape[::-1]
    boxes = boxes[is_letter & (np.abs(middles - 0.5) < 0.46).all(axis=1)]
    left, top, right, bottom = _frame(boxes, across, ink.shape)
    inside = np.s_[top:bottom, left:right]
    ruled = min(across[inside].sum() / (_RULES_OF_A_FORM * _THICKNESS * (right - left)), 1) ** 2
    upright = min(down[inside].sum() / (2 * _THICKNESS * (bottom - top)), 1)
    strokes = 1 - 0.8 * ruled  # A form is the same whether it is filled in by hand or by machine.
    parts: list[Grey] = [
        0.8 * _unit(np.sqrt(_map(writing[inside], _WRITING))),
        1.3 * ruled * _unit(_map(across[inside], _ACROSS)),
        (0.2 + 0.3 * ruled) * upright * _unit(_map(down[inside], _DOWN)),
        2.2 * strokes * _directions(ink[inside] * writing[inside]),
        0.9 * strokes * _spread(np.histogram(boxes[:, 2], _WIDTHS, weights=boxes[:, 2])[0]),
        0.9 * strokes * _spread(np.histogram(boxes[:, 3], _HEIGHTS, weights=boxes[:, 2])[0]),
        np.log([(bottom - top) / (right - left), right - left]) * [0.35, 0.5],
    ]
    return np.concatenate(parts, dtype=np.float32)


def _rules(marks: Grey, shape: tuple[int, int]) -> Grey:
    """Long, thin and straight. What is thick is a picture or a shadow."""
    long = runs(grown(marks, 3, 3), *shape)
    thick = runs(long, LETTER * 2 // 3, LETTER * 2 // 3)
    return np.where(grown(thick, LETTER, LETTER), 0, long)


def _frame(boxes: Grey, rules: Grey, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    """Around the writing and the rules among it, but not a stray mark or the sheet's edge."""
    height, width = shape
    if not len(boxes):
        return 0, 0, width, height
    left, top = np.percentile(boxes[:, :2], 1.5, axis=0)
    right, bottom = np.percentile(boxes[:, :2] + boxes[:, 2:4], 98.5, axis=0)
    margin = max(min(shape) // 20, 2 * LETTER)
    for x, y, across, down, _ in blots(rules).tolist():
        if margin < y < height - margin and across > width / 8 and top - 8 * LETTER < y < bottom + 8 * LETTER:
            left, right = min(left, x), max(right, x + across)
            bottom = max(bottom, y + down) if y < bottom + 3 * LETTER else bottom
    return int(left), int(top), max(int(right), int(left) + 1), max(int(bottom), int(top) + 1)


def _map(marks: Grey, cells: tuple[int, int]) -> Grey:
    shares = cv2.resize(marks * np.uint8(255), (8 * cells[0], 8 * cells[1]), interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(shares.astype(np.float32) / 255, (0, 0), 5)
    return cv2.resize(smooth, cells, interpolation=cv2.INTER_AREA).ravel()


def _directions(ink: Grey) -> Grey:
    """Which way its strokes run tells print from handwriting, and Fraktur from roman."""
    soft = cv2.GaussianBlur(ink[:2500, :2500], (0, 0), 1)
    strength, angle = cv2.cartToPolar(cv2.Sobel(soft, cv2.CV_32F, 1, 0), cv2.Sobel(soft, cv2.CV_32F, 0, 1))
    is_edge = strength > 60
    direction = np.rint(angle[is_edge] * (_DIRECTIONS / np.pi)).astype(int) % _DIRECTIONS
    return _spread(np.bincount(direction, strength[is_edge], _DIRECTIONS))


def _spread(counts: Grey) -> Grey:
    """How they differ from an even spread."""
    return np.asarray(_unit(np.sqrt(counts)) - len(counts) ** -0.5)


def _unit(values: Grey) -> Grey:
    return values / (np.linalg.norm(values) or 1)
