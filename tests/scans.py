"""Printed pages of our own, as images and PDFs."""

import io
import zlib

from PIL import Image, ImageDraw, ImageFont

from portal.sample.drawing import ROMAN
from portal.services import downloads

LETTER = """Til formannskapet i Etne herred
Undertegnede søker herved om tillatelse til å
bygge et naust ved sjøen nedenfor gården.
Tomten er målt opp av lensmannen i høst,
og naboene har ikke hatt noe å innvende."""
SIZE = (1000, 700)


def printed(text=LETTER, face=ROMAN, size=SIZE):
    """The image, and each word's box."""
    image, boxes = Image.new("RGB", size, (236, 226, 200)), {}
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(downloads.frontend() / face, 38)
    for number, line in enumerate(text.split("\n")):
        x = 70
        for word in line.split():
            pen.text((x, 110 + 62 * number), word, (50, 40, 30), font, "ls")
            left, top, right, bottom = pen.textbbox((x, 110 + 62 * number), word, font, "ls")
            boxes[word], x = (left, top, right - left, bottom - top), right + 16
    return image, boxes


def image(text=LETTER, **options):
    return printed(text, **options)[0]


def several(images, kind, **options):
    images[0].save(file := io.BytesIO(), kind, save_all=True, append_images=images[1:], **options)
    return file.getvalue()


def pdf(*contents, scan=None, page="", has_form=False):
    """Pages of 500 × 350 points, each drawn by its content stream, and with `scan` beneath."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {'/AcroForm << /Fields [] >>' * has_form} >>",
        "",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    pixels = zlib.compress((scan or Image.new("L", (1, 1))).convert("L").tobytes()).decode("latin-1")
    size = "/Width {} /Height {}".format(*(scan.size if scan else (1, 1)))
    objects.append(
        f"<< /Subtype /Image {size} /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode /Length {len(pixels)} >>\nstream\n{pixels}\nendstream"
    )
    kids = []
    for content in contents:
        content = "q 500 0 0 350 0 0 cm /S Do Q " * bool(scan) + content
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
        resources = "<< /Font << /F 3 0 R >> /XObject << /S 4 0 R >> >>"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 500 350] {page} /Resources {resources} /Contents {len(objects)} 0 R >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    body, offsets = "%PDF-1.4\n", ""
    for number, one in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{one}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{offsets}"
    return f"{body}{table}trailer << /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF".encode(
        "latin-1"
    )


def typeset(text, mode=0):
    return f"BT {mode} Tr /F 20 Tf 30 TL 50 300 Td " + " T* ".join(f"({line}) Tj" for line in text.split("\n")) + " ET"
