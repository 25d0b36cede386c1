"""The one font of a PDF. A character's code is its code point, so that pages made apart agree on it."""

import io
import zlib
from collections.abc import Collection, Mapping
from functools import cache
from itertools import islice
from typing import Any

import pydyf

from portal.services import downloads

ASCENT, DESCENT = 0.78, 0.22
"""How much of a line of text lies above and below its baseline."""
SPARE_CODES = range(0xD800, 0xE000)
"""No character has these, so each page lends them to its characters that need more than two bytes."""

_UNKNOWN_WIDTH = 600
_NAME = "/KILDES+Cardo"
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def width(text: str) -> float:
    """At size 1."""
    widths = _widths()
    return sum(widths.get(ord(char), _UNKNOWN_WIDTH) for char in text) / 1000


def embed(pdf: Any, characters: Collection[str]) -> Any:
    """Adds the glyphs of these characters, and returns what `selectable` needs."""
    from fontTools import subset

    codes, font, program = sorted(map(ord, characters)), _open(), io.BytesIO()
    subsetter = subset.Subsetter(subset.Options(layout_features=[], notdef_outline=True, hinting=False))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.save(program)
    names = font.getBestCmap() or {}
    glyphs = b"".join(font.getGlyphID(names.get(code, ".notdef")).to_bytes(2) for code in range(2**16))
    descriptor = {
        "Type": "/FontDescriptor",
        "FontName": _NAME,
        "Flags": 6,  # With serifs, and with more than Latin letters.
        "FontBBox": pydyf.Array([-500, -400, 2000, 1100]),
        "ItalicAngle": 0,
        "Ascent": round(ASCENT * 1000),
        "Descent": -round(DESCENT * 1000),
        "CapHeight": 700,
        "StemV": 80,
        "FontFile2": added(pdf, deflated(program.getvalue(), Length1=program.tell())),
    }
    glyph_font = {
        "Type": "/Font",
        "Subtype": "/CIDFontType2",
        "BaseFont": _NAME,
        "CIDSystemInfo": "<< /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>",
        "FontDescriptor": added(pdf, pydyf.Dictionary(descriptor)),
        "CIDToGIDMap": added(pdf, deflated(glyphs)),
        "DW": _UNKNOWN_WIDTH,
        "W": pydyf.Array(f"{code} [{_widths()[code]}]" for code in codes if code in _widths()),
    }
    return added(pdf, pydyf.Dictionary(glyph_font))


def selectable(glyphs: Any, pdf: Any, meanings: Mapping[int, str]) -> Any:
    """The font that pages name, which says what each code is to be copied as."""
    pairs = iter(f"<{code:04x}> <{char.encode('utf-16-be').hex()}>" for code, char in sorted(meanings.items()))
    hundreds = iter(lambda: list(islice(pairs, 100)), [])
    table = "\n".join("\n".join([f"{len(some)} beginbfchar", *some, "endbfchar"]) for some in hundreds)
    font = {"Type": "/Font", "Subtype": "/Type0", "BaseFont": _NAME, "Encoding": "/Identity-H"}
    font |= {"DescendantFonts": pydyf.Array([glyphs])}
    font |= {"ToUnicode": added(pdf, deflated(_TO_UNICODE.format(table).encode()))}
    return pydyf.Dictionary(font)


def added(pdf: Any, thing: Any) -> Any:
    pdf.add_object(thing)
    return thing.reference


def deflated(content: bytes, **entries: object) -> Any:
    return pydyf.Stream([zlib.compress(content)], {"Filter": "/FlateDecode", **entries})


def _open() -> Any:
    from fontTools.ttLib import TTFont

    return TTFont(downloads.frontend() / "@expo-google-fonts/cardo/400Regular/Cardo_400Regular.ttf")


@cache
def _widths() -> dict[int, int]:
    font = _open()
    scale = 1000 / font["head"].unitsPerEm
    return {code: round(font["hmtx"][name][0] * scale) for code, name in font.getBestCmap().items() if code < 2**16}
