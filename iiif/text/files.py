"""The files that a page's text can be had as. They are written from the text as it is served, never as delivered."""

from collections.abc import Callable
from typing import NamedTuple

from iiif.addresses import absolute
from iiif.scans import Scan
from iiif.text import alto, layout, page
from search.models import Page


class Kind(NamedTuple):
    label: str
    type: str
    format: str
    profile: str | None
    write: Callable[[Page], bytes]


def _image(of: Page) -> str:
    return absolute(scan.url) if (scan := Scan.of(of)) else ""


def _as_alto(of: Page) -> bytes:
    return alto.write(of.text.transcript, of.original_number or of.number, _image(of))


def _as_page(of: Page) -> bytes:
    return page.write(of.text.transcript, _image(of), of.source.changed)


def _as_plain_text(of: Page) -> bytes:
    """A blank line between blocks. A table row is one line, with tabs between its cells."""
    text, before = "", None
    for block in layout.blocks(of.text.transcript):
        cell = block.cell
        if text and cell and before and cell.table == before.table:
            is_same_row = cell.row == before.row
            text += (
                "\t" * min(cell.column - before.column, 200) or " "
                if is_same_row
                else "\n" + "\t" * min(cell.column, 200)
            )
        else:
            text += "\n\n" * bool(text) + "\t" * (min(cell.column, 200) if cell else 0)
        text += (" " if cell else "\n").join(line.text for line in block.lines)
        before = cell
    return (text + "\n" * bool(text)).encode()


KINDS = {
    "alto.xml": Kind("ALTO", "Dataset", "application/xml", alto.NAMESPACE, _as_alto),
    "page.xml": Kind("PAGE", "Dataset", "application/vnd.prima.page+xml", page.NAMESPACE, _as_page),
    "text.txt": Kind("Plain text", "Text", "text/plain", None, _as_plain_text),
}
