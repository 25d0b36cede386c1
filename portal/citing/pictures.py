"""Pictures that leave the portal: a clipping with its reference beneath it, and the preview of a shared link."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from django.contrib.staticfiles import finders
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw, ImageFont, ImageOps

from portal.citing import clippings, references
from portal.citing.spots import Spot
from search.gate import PUBLIC, Reader
from search.transcript import MASK, Box

PREVIEW = 1200, 630
_PAPER, _INK, _QUIET, _RULE, _MARKER = "#fffdf8", "#26201a", "#5f5546", "#dcd0ba", "#b3400a"
_LEAST_WIDTH = 1100
_MOST_ROWS = 120
_MOST_CAPTION_ROWS = 12
_LEADING = 1.4


def captioned(spot: Spot, reader: Reader) -> Image.Image:
    """Where there is no scan, the transcription stands in for it, and the caption says so."""
    scan = clippings.picture(spot, reader) if spot.is_placed else None
    if scan and max(scan.size) < _LEAST_WIDTH / 2:
        scan = ImageOps.scale(scan, 2)
    top = scan or _typeset(spot.text, _LEAST_WIDTH, 36, _INK, _MOST_ROWS)
    width = max(top.width, _LEAST_WIDTH)
    size = width // 44
    notes = [
        references.without_link(spot) + ".",
        spot.page.source.credit,
        "" if scan else _("This is the transcription, not a scan."),
    ]
    caption = _typeset("\n".join(filter(None, notes)), width, size, _INK, _MOST_CAPTION_ROWS)
    link = _typeset(spot.address, width, size * 4 // 5, _QUIET, _MOST_CAPTION_ROWS)
    sheet = Image.new("RGB", (width + 2 * size, top.height + caption.height + link.height + 3 * size), _PAPER)
    sheet.paste(top, ((sheet.width - top.width) // 2, size))
    rule = top.height + size * 3 // 2
    ImageDraw.Draw(sheet).line((size, rule, size + width, rule), _RULE, 2)
    sheet.paste(caption, (size, rule + size // 2))
    sheet.paste(link, (size, rule + size // 2 + caption.height))
    return sheet


def preview(spot: Spot) -> Image.Image:
    """The spot framed in its surroundings, as the public may see them."""
    view, room = _surroundings(spot), clippings.as_seen(PREVIEW, spot)
    sheet = Image.new("RGB", PREVIEW, _PAPER)
    if not (scan := clippings.cut(spot.page.id, PUBLIC, view, room) if spot.is_placed else None):
        text = _typeset(spot.text or spot.page.source.title, PREVIEW[0] - 160, 54, _INK, 7)
        sheet.paste(text, (80, (PREVIEW[1] - text.height) // 2))
        return sheet
    scale = min(room[0] / view[2], room[1] / view[3])
    scan = scan.resize((max(round(view[2] * scale), 1), max(round(view[3] * scale), 1)))
    if spot.region:
        x, y, width, height = clippings.frame(spot)
        left, top = (x - view[0]) * scale, (y - view[1]) * scale
        ImageDraw.Draw(scan).rectangle((left, top, left + width * scale, top + height * scale), None, _MARKER, 5)
    scan = clippings.turned(scan, spot)
    sheet.paste(scan, ((PREVIEW[0] - scan.width) // 2, (PREVIEW[1] - scan.height) // 2))
    return sheet


def _surroundings(spot: Spot) -> Box:
    """In the preview's shape as far as the page allows. Of a whole page, its head."""
    page, room = spot.page, clippings.as_seen(PREVIEW, spot)
    shape = room[0] / room[1]
    x, y, width, height = clippings.frame(spot) if spot.region else (0, 0, page.width, 1)
    wanted = max(width * 1.1, height * shape * 1.1, page.width / 5)
    wide = min(round(wanted), page.width)
    tall = min(max(round(wide / shape), round(height * 1.1)), page.height)
    left = min(max(x + (width - wide) // 2, 0), page.width - wide)
    return left, min(max(y + (height - tall) // 2, 0), page.height - tall), wide, tall


def _typeset(text: str, width: int, size: int, colour: str, most_rows: int) -> Image.Image:
    font, step = _font(size), round(size * _LEADING)
    wrapped = (row for line in text.split("\n") for row in _wrapped(line, font, width))
    rows = list(islice(wrapped, most_rows + 1))
    if len(rows) > most_rows:
        rows[most_rows - 1 :] = ["…"]
    sheet = Image.new("RGB", (width, step * len(rows)), _PAPER)
    draw = ImageDraw.Draw(sheet)
    for number, row in enumerate(rows):
        draw.text((0, number * step), row.replace(MASK, "•"), colour, font)  # The font has no block.
    return sheet


def _wrapped(line: str, font: ImageFont.FreeTypeFont, width: int) -> Iterator[str]:
    """At spaces, and inside what is too long for a row, such as a link."""
    row = ""
    for letter in line:
        row += letter
        if font.getlength(row) > width:
            full, _space, row = row.rpartition(" ") if " " in row else (row[:-1], "", letter)
            yield full
    yield row


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(finders.find("vendor/Cardo_400Regular.ttf")), size)
