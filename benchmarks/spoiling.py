"""Spoils a scan as careless scanning and age do."""

import cv2
import numpy as np

from indexer.ocr.cleaning import Grey


def skewed(scan: Grey, chance: np.random.Generator, least: float = 1.5, most: float = 6) -> Grey:
    height, width = scan.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), chance.uniform(least, most) * chance.choice([-1, 1]), 0.94)
    return cv2.warpAffine(scan, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)


def faded(scan: Grey, chance: np.random.Generator) -> Grey:
    """A quarter to a half of its contrast is left, and the light falls off to one side."""
    light = np.linspace(1, chance.uniform(0.7, 0.95), scan.shape[1], dtype=np.float32)[:: chance.choice([-1, 1])]
    return np.asarray((220 - (220 - scan.astype(np.float32)) * chance.uniform(0.25, 0.5)) * light, np.uint8)


def noisy(scan: Grey, chance: np.random.Generator) -> Grey:
    """Grain, and black and white specks."""
    grain = chance.standard_normal(scan.shape, np.float32) * chance.uniform(6, 14)
    spoiled, specks = np.clip(scan + grain, 0, 255).astype(np.uint8), chance.random(scan.shape, np.float32)
    share = chance.uniform(0, 0.004)
    spoiled[specks < share], spoiled[specks > 1 - share] = 0, 255
    return np.asarray(spoiled)


def spoiled(scan: Grey, chance: np.random.Generator) -> Grey:
    return noisy(faded(skewed(scan, chance), chance), chance)
