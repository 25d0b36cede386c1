"""Draws ink on old paper, and knows where each word has landed."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from portal.services import downloads
from search.transcript import Box

HAND = "@fontsource/pinyon-script/files/pinyon-script-latin-400-normal.woff2"
FRAKTUR = "@fontsource/unifrakturmaguntia/files/unifrakturmaguntia-latin-400-normal.woff2"
ROMAN = "@fontsource/cardo/files/cardo-latin-400-normal.woff2"
_MISREAD = re.compile(r"\{(.*?)\|(.*?)\}")
_EDGE = 36


class Pen(NamedTuple):
    face: str
    size: int
    unsteadiness: float = 1
    spacing: float = 0.3


class Written(NamedTuple):
    """A line as it was drawn, with the words as the machine read them."""

    words: list[str]
    boxes: list[Box]
    baseline: tuple[int, int, int, int]

    @property
    def box(self) -> Box:
        left, top = min(box[0] for box in self.boxes), min(box[1] for box in self.boxes)
        right, bottom = max(x + w for x, _, w, _ in self.boxes), max(y + h for _, y, _, h in self.boxes)
        return left, top, right - left, bottom - top


@cache
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(downloads.frontend() / face, size, layout_engine=ImageFont.Layout.BASIC)


def width_of(text: str, pen: Pen) -> float:
    words = _MISREAD.sub(r"\1", text).split()
    return sum(map(_font(pen.face, pen.size).getlength, words)) + (len(words) - 1) * pen.spacing * pen.size


class Leaf:
    def __init__(self, width: int, height: int, seed: int) -> None:
        self.size = width, height
        self._random = np.random.default_rng(seed)
        self._ink = Image.new("L", self.size)
        self._rules = Image.new("L", self.size)

    def write(self, text: str, pen: Pen, x: float, y: float, *, slope: float = 0) -> Written:
        """Writes a line whose baseline begins at x, y."""
        start, words, boxes = x, [], []
        slope += self._wobble(0.004, pen)
        for word in text.split():
            font = _font(pen.face, round(pen.size * (1 + self._wobble(0.018, pen))))
            inked, room = _MISREAD.sub(r"\1", word), pen.size * 2
            length = font.getlength(inked)
            stamp = Image.new("L", (int(length) + 2 * room, 2 * room))
            weight = self._random.uniform(0.25, 0.8) * pen.size / 80
            darkness = int(self._random.uniform(205, 255))
            ImageDraw.Draw(stamp).text((room, room), inked, darkness, font, "ls", stroke_width=weight)
            turn = self._wobble(0.7, pen) - np.degrees(slope)
            stamp = stamp.rotate(turn, Image.Resampling.BICUBIC, center=(room, room))
            left, top, right, bottom = stamp.getbbox() or (0, 0, 1, 1)
            at = round(x) - room + left, round(y + (x - start) * slope + self._wobble(1.6, pen)) - room + top
            place = (*at, at[0] + right - left, at[1] + bottom - top)
            self._ink.paste(ImageChops.lighter(self._ink.crop(place), stamp.crop((left, top, right, bottom))), place)
            words.append(_MISREAD.sub(r"\2", word))
            boxes.append((*at, right - left, bottom - top))
            x += length + pen.size * (pen.spacing + self._wobble(0.04, pen))
        end = boxes[-1][0] + boxes[-1][2]
        return Written(words, boxes, (round(start), round(y), end, round(y + (end - start) * slope)))

    def rule(
        self, left: float, top: float, right: float, bottom: float, *, width: int = 3, darkness: int = 150
    ) -> None:
        ImageDraw.Draw(self._rules).line((left, top, right, bottom), darkness, width)

    def image(self, paper: tuple[int, int, int], ink: tuple[int, int, int]) -> Image.Image:
        width, height = self.size
        across, down = (
            np.linspace(-1, 1, width, dtype=np.float32),
            np.linspace(-1, 1, height, dtype=np.float32)[:, None],
        )
        age = 0.035 * self._clouds(7) + 0.014 * self._clouds(45) + 0.012 * self._clouds(700)
        age += 0.13 * (across**14 + down**18) + 0.25 * np.clip(self._clouds(90) + self._clouds(9) - 1.45, 0, 1)
        reverse = ImageChops.offset(ImageOps.mirror(self._ink), 30, 44).filter(ImageFilter.GaussianBlur(3))
        age += _shares(reverse) * 0.055
        sheet = np.array(paper, np.float32) * (1 - age[..., None] * np.array([0.8, 1.05, 1.55], np.float32))
        flow = np.clip(0.9 + 0.09 * self._clouds(30) + 0.07 * self._clouds(500), 0, 1)
        cover = _shares(ImageChops.lighter(self._ink, self._rules).filter(ImageFilter.GaussianBlur(0.7))) * flow
        sheet += (np.array(ink, np.float32) - sheet) * cover[..., None]
        outline = Image.new("L", self.size)
        ImageDraw.Draw(outline).rectangle((_EDGE, _EDGE, width - _EDGE, height - _EDGE), 255)
        worn = _shares(outline.filter(ImageFilter.BoxBlur(9))) + 0.2 * self._clouds(60) + 0.06 * self._clouds(400)
        on_sheet = np.clip((worn - 0.45) * 9, 0, 1)[..., None]
        return Image.fromarray(np.clip(sheet * on_sheet + 38 * (1 - on_sheet), 0, 255).astype(np.uint8))

    def _wobble(self, spread: float, pen: Pen) -> float:
        return float(self._random.normal(0, spread)) * pen.unsteadiness

    def _clouds(self, across: int) -> NDArray[np.float32]:
        """Smooth noise from -1 to 1, with about this many spots across the sheet."""
        spots = self._random.uniform(-1, 1, (across * self.size[1] // self.size[0], across)).astype(np.float32)
        return np.array(Image.fromarray(spots).resize(self.size, Image.Resampling.BICUBIC))


def _shares(image: Image.Image) -> NDArray[np.float32]:
    return np.asarray(image, np.float32) / np.float32(255)
