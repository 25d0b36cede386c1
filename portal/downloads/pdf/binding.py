"""Binds sheets into one PDF. Their contents wait on disk, so a long source takes little memory."""

from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO, Any

import pydyf
from django.utils import timezone

from portal.downloads.pdf import font
from portal.downloads.pdf.font import added
from portal.downloads.pdf.paper import Sheet
from search.folding import typed


class _Spooled(pydyf.Object):  # type: ignore[misc]
    def __init__(self, spool: IO[bytes], content: bytes, entries: dict[str, object]) -> None:
        super().__init__()
        self.spool, self.start = spool, spool.tell()
        self.length = spool.write(pydyf.Stream([content], entries).data)

    @property
    def data(self) -> bytes:
        self.spool.seek(self.start)
        return self.spool.read(self.length)


def bind(sheets: Iterable[Sheet], file: IO[bytes], *, facts: dict[str, str], language: str) -> None:
    pdf, characters, labels = pydyf.PDF(), {" "}, pydyf.Array()
    fonts: dict[str, Any] = {}  # By the rare characters of the sheets that use each, which most have none of.
    with TemporaryFile() as spool:
        for number, sheet in enumerate(sheets):
            characters.update(sheet.characters)
            if sheet.rare not in fonts:
                pdf.add_object(fonts.setdefault(sheet.rare, pydyf.Dictionary()))
            pdf.add_page(_page(pdf, spool, sheet, fonts[sheet.rare]))
            labels.extend([number, pydyf.Dictionary({"P": _text(sheet.label)})])
        glyphs, common = font.embed(pdf, characters), {ord(char): typed(char) or char for char in characters}
        for rare, entries in fonts.items():
            entries.update(font.selectable(glyphs, pdf, common | dict(zip(font.SPARE_CODES, rare, strict=False))))
        pdf.info.update({name: _text(value) for name, value in facts.items() if value})
        pdf.info["CreationDate"] = pydyf.String(f"D:{timezone.now():%Y%m%d%H%M%S}Z")
        pdf.catalog["PageLabels"] = pydyf.Dictionary({"Nums": labels})
        pdf.catalog["ViewerPreferences"] = "<< /DisplayDocTitle true >>"
        if language:
            pdf.catalog["Lang"] = _text(language)
        pdf.write(file)


def _page(pdf: Any, spool: IO[bytes], sheet: Sheet, own_font: Any) -> Any:
    resources = pydyf.Dictionary({"Font": pydyf.Dictionary({"F": own_font.reference})})
    if scan := sheet.picture:
        entries: dict[str, object] = {"Subtype": "/Image", "Width": scan.width, "Height": scan.height}
        entries |= {"ColorSpace": "/DeviceGray" if scan.is_grey else "/DeviceRGB", "BitsPerComponent": 8}
        entries |= {"Type": "/XObject", "Filter": "/DCTDecode"}
        resources["XObject"] = pydyf.Dictionary({"Scan": added(pdf, _Spooled(spool, scan.jpeg, entries))})
    link = {
        "Type": "/Annot",
        "Subtype": "/Link",
        "Rect": pydyf.Array([0, 0, sheet.width, sheet.link_height]),
        "Border": "[0 0 0]",
        "A": pydyf.Dictionary({"S": "/URI", "URI": pydyf.String(sheet.link)}),
    }
    page = {
        "Type": "/Page",
        "Parent": pdf.pages.reference,
        "MediaBox": pydyf.Array([0, 0, sheet.width, sheet.height]),
        "Resources": resources.data,
        "Contents": added(pdf, _Spooled(spool, sheet.content, {"Filter": "/FlateDecode"})),
        "Annots": pydyf.Array([pydyf.Dictionary(link)]).data,
    }
    return pydyf.Dictionary(page)


def _text(value: str) -> str:
    return f"<feff{value.encode('utf-16-be').hex()}>"
