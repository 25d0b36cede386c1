"""Types rows of text on a page, spoils it as a poor scan would, and has Tesseract read it."""

import io
import os
import subprocess
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.register_texts import Rows

# From Debian's fonts-liberation, fonts-freefont-ttf, fonts-dejavu-core and fonts-urw-base35.
_TYPEWRITERS = ("LiberationMono-Regular.ttf", "FreeMonoBold.ttf", "NimbusMonoPS-Regular.otf", "DejaVuSansMono.ttf")
_PRINT = ("LiberationSerif-Regular.ttf", "LiberationSans-Regular.ttf", "C059-Roman.otf")
_WIDTH, _MARGIN = 1654, 110  # A4 at 200 dots an inch


class Scan(NamedTuple):
    jpeg: bytes
    secrets: Image.Image
    """Each pixel of the nth number's secret digits holds n, counted from 1."""


def scan(rows: Rows, chance: Random) -> Scan:
    face, size = chance.choice(_TYPEWRITERS + _PRINT), chance.randint(26, 33)
    font = ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)
    ink, secrets = Image.new("L", (_WIDTH, 3000)), Image.new("L", (_WIDTH, 3000))
    pen, marker = ImageDraw.Draw(ink), ImageDraw.Draw(secrets)
    marker.fontmode = "1"
    lefts, leading = _columns(rows, font, size * chance.uniform(1, 3)), size * chance.uniform(1.3, 1.9)
    is_ruled, unsteadiness = chance.random() < 0.5, 0.7 if face in _TYPEWRITERS else 0
    y, count, is_secret = float(_MARGIN), 0, False
    for row in rows:
        top = y
        for x, cell in zip(lefts, row, strict=False):
            left, y = x, top
            for word in cell.split():
                if x > left and x + font.getlength(word) > _WIDTH - _MARGIN:
                    x, y = left, y + leading
                for character in word + " ":
                    if character in "«»":
                        is_secret = character == "«"
                        count += is_secret
                        continue
                    at = round(x), round(y + chance.gauss(0, unsteadiness))
                    pen.text(at, character, chance.randint(175 if unsteadiness else 235, 255), font)
                    if is_secret:
                        marker.text(at, character, count, font)
                    x += font.getlength(character)
        y += leading
        if is_ruled and len(row) > 1:
            rule = y - (leading - size * 1.1) / 2
            pen.line((_MARGIN - 15, rule, _WIDTH - _MARGIN, rule), 150, 2)
            for x in lefts:
                pen.line((x - 15, top - (y - rule), x - 15, rule), 150, 2)
    sheet, skew = (0, 0, _WIDTH, round(y) + _MARGIN), chance.uniform(-1.5, 1.5)
    return Scan(
        _spoiled(ink.crop(sheet).rotate(skew, Image.Resampling.BICUBIC), chance), secrets.crop(sheet).rotate(skew)
    )


def read(jpeg: bytes) -> bytes:
    """As ALTO, with Tesseract's own choice of layout."""
    command = ["tesseract", "-", "-", "-l", "nor", "--dpi", "200", "alto"]
    one_core = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, input=jpeg, capture_output=True, check=True, env=one_core).stdout


def _columns(rows: Rows, font: ImageFont.FreeTypeFont, gap: float) -> list[float]:
    lefts = [float(_MARGIN)]
    for column in range(max(map(len, rows)) - 1):
        lefts.append(lefts[-1] + gap + max(font.getlength(row[column]) for row in rows if len(row) > column + 1))
    return lefts


def _spoiled(ink: Image.Image, chance: Random) -> bytes:
    noise = np.random.default_rng(chance.getrandbits(32))
    cover = np.asarray(ink.filter(ImageFilter.GaussianBlur(chance.uniform(0.5, 1.3))), np.float32) / 255
    patches = Image.fromarray(noise.uniform(chance.uniform(0.6, 0.9), 1, (9, 9)).astype(np.float32))
    fading = np.asarray(patches.resize(ink.size, Image.Resampling.BICUBIC))
    paper, darkest = chance.uniform(205, 240), chance.uniform(20, 80)
    grey = paper - (paper - darkest) * cover * fading + noise.normal(0, chance.uniform(3, 11), cover.shape)
    grey[noise.random(cover.shape) < chance.uniform(0, 0.0004)] = darkest
    jpeg = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=chance.randint(35, 75))
    return jpeg.getvalue()
