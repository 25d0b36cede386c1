"""Makes up printed forms, fills them in, and scans them carelessly."""

from functools import cache
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from portal.sample.drawing import HAND, ROMAN
from portal.services import downloads
from search.transcript import Box

_TITLES = "Flyttemelding Folketelling Dødsmelding Passøknad Hyrekontrakt Skattekort Vielsesattest Legeerklæring".split()
_LABELS = "Bosted Fødested Yrke Sogn Herred Stilling Gate Arbeidsgiver Trossamfunn Statsborger Merknad Vitne".split()
_GIVEN = "Ole Kari Anders Marit Nils Ingeborg Johan Sigrid Peder Astrid Lars Gunhild Henrik Borghild".split()
_SURNAMES = "Hansen Berg Nordbø Lunde Eriksen Haugen Solberg Strand Bakken Myhre Aasen Fjeld Tveit Holm".split()
_ANSWERS = "Bergen Tromsø Hamar Stavanger snekker lærer fisker syerske norsk ingen Storgaten Voss Kongsberg".split()
_NOTE = "Meldingen skal leveres til folkeregisteret innen åtte dager og må være skrevet tydelig med blekk"
_PAPERS = ((250, 250, 245), (240, 225, 180), (200, 220, 240), (240, 200, 205), (195, 225, 195), (190, 170, 130))


class Design(NamedTuple):
    size: tuple[int, int]
    title: str
    title_at: tuple[int, int]
    fields: dict[str, Box]
    """By label, the room for the answer."""
    is_boxed: bool
    note_at: int


class Filled(NamedTuple):
    scan: Image.Image
    answers: dict[str, str]


def design(seed: int) -> Design:
    chance = Random(seed)
    width, height = chance.choice([(1240, 1754), (1240, 1754), (1240, 1754), (1500, 1060)])
    labels = ["Etternavn", "Fornavn", "Født", *chance.sample(_LABELS, len(_LABELS))]
    fields, y, end = {}, chance.randrange(200, 330), chance.uniform(0.6, 0.82) * height
    while labels and y < end:
        columns = chance.choice([1, 1, 2, 2])
        room = (width - 180) // columns
        for column in range(min(columns, len(labels))):
            fields[labels.pop(0)] = 90 + column * room + 190, y, room - 200, 62
        y += chance.choice([75, 90, 120, 170])
    title_at = chance.choice([90, width // 3, width // 2]), 130
    return Design((width, height), _TITLES[seed % len(_TITLES)], title_at, fields, chance.random() < 0.5, y + 30)


def filled(form: Design, seed: int, *, is_typed: bool = False, is_straight: bool = False) -> Filled:
    chance, sheet = Random(seed), Image.new("L", form.size, 255)
    pen, face = ImageDraw.Draw(sheet), ROMAN if is_typed else chance.choice([ROMAN, HAND])
    pen.text(form.title_at, form.title, 0, _font(ROMAN, 58), "ls")
    pen.text((90, form.note_at), _NOTE, 0, _font(ROMAN, 25), "ls")
    born = f"{chance.randrange(1, 29)}.{chance.randrange(1, 13)}.{chance.randrange(1870, 1925)}"
    answers = {label: chance.choice(_ANSWERS) for label in form.fields if chance.random() < 0.75}
    answers |= {"Etternavn": chance.choice(_SURNAMES), "Fornavn": chance.choice(_GIVEN), "Født": born}
    for label, (x, y, width, height) in form.fields.items():
        pen.text((x - 180, y + 44), f"{label}:", 0, _font(ROMAN, 29), "ls")
        pen.rectangle((x - 190, y if form.is_boxed else y + height, x + width, y + height), None, 40, 2)
        at = x + chance.randrange(10, 60), y + chance.randrange(42, 48)
        pen.text(at, answers.get(label, ""), 30, _font(face, 33 if face == ROMAN else 46), "ls")
    if not is_typed and chance.random() < 0.3:
        x, y = chance.randrange(form.size[0] - 200), chance.randrange(form.size[1] - 200)
        pen.ellipse((x, y, x + 160, y + 160), None, 110, 4)
    return Filled(_scanned(sheet, chance, is_straight=is_straight), answers)


def _scanned(sheet: Image.Image, chance: Random, *, is_straight: bool) -> Image.Image:
    """On any paper, a little askew, shifted and scaled."""
    light = np.asarray(sheet)
    if not is_straight:
        move = cv2.getRotationMatrix2D(
            (sheet.width / 2, sheet.height / 2), chance.uniform(-2, 2), chance.uniform(0.95, 1.02)
        )
        move[:, 2] = np.add(move[:, 2], [chance.uniform(-30, 30), chance.uniform(-40, 40)])
        light = cv2.warpAffine(light, move, sheet.size, flags=cv2.INTER_CUBIC, borderValue=(255,))
    grain = np.random.default_rng(chance.getrandbits(32)).standard_normal(light.shape, np.float32)
    shade = (0.15 + 0.85 / 255 * light.astype(np.float32) + 0.015 * grain)[..., None]
    return Image.fromarray(np.clip(shade * np.array(chance.choice(_PAPERS), np.float32), 0, 255).astype(np.uint8))


@cache
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(downloads.frontend() / face, size)
