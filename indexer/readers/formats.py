"""Chooses the reader for a file by what is in it."""

import re

import lxml.html

from indexer.limits import Refusal
from indexer.readers import alto, hocr, markup, page
from indexer.readers.assembly import assemble
from indexer.readers.draft import Reading

SUFFIXES = (".xml", ".alto", ".hocr", ".html", ".htm", ".xhtml")
_READERS = {"alto": alto.read, "pcgts": page.read, "html": hocr.read}
_HTML = re.compile(rb"<html[\s>]|class=.ocr_page", re.IGNORECASE)


def read(data: bytes) -> list[Reading]:
    """The pages in a file. None, if it is not a transcription but METS, MODS or the like."""
    root: markup.Element
    if _HTML.search(data, 0, 2000):
        # hOCR is HTML, so it need not be well-formed. With no declaration, it is UTF-8 by custom.
        is_declared = re.search(rb"charset=|encoding=", data[:2000], re.IGNORECASE)
        root = lxml.html.document_fromstring(data, lxml.html.HTMLParser(encoding=None if is_declared else "utf-8"))
    else:
        root = markup.parse(data)
    kind = markup.name_of(root).lower()
    if kind not in _READERS:
        return []
    readings = [assemble(draft) for draft in _READERS[kind](root)]
    if not readings and kind != "html":
        raise Refusal("it has no Page element")
    return readings
