"""Chooses the reader for a file by what is in it."""

import re

from lxml import etree

from indexer.limits import Refusal
from indexer.readers import alto, hocr, markup, page
from indexer.readers.assembly import assemble
from indexer.readers.draft import Reading

SUFFIXES = (".xml", ".alto", ".hocr", ".html", ".htm", ".xhtml")
_READERS = {"alto": alto.read, "pcgts": page.read, "html": hocr.read}
KINDS = frozenset(_READERS)
_HTML_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
_HTML = re.compile(rb"<html[\s>]|class=.ocr_page", re.IGNORECASE)


def read(data: bytes) -> list[Reading]:
    """The pages in a file. None, if it is not a transcription but METS, MODS or the like."""
    try:
        return _read(data)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, etree.LxmlError) as error:
        # One strange file must not stop a load of thousands.
        raise Refusal(f"it is built in a way that cannot be read ({type(error).__name__}: {error})") from error


def _read(data: bytes) -> list[Reading]:
    if _HTML.search(data[:2000].replace(b"\0", b"")):  # hOCR is HTML, so it need not be well-formed.
        root = etree.fromstring(markup.as_text(data).encode(), _HTML_PARSER)
    else:
        root = markup.parse(data)
    if root is None:
        raise Refusal("the file is empty")
    kind = markup.name_of(root).lower()
    if kind not in _READERS:
        return []
    readings = [assemble(draft) for draft in _READERS[kind](root)]
    if not readings and kind != "html":
        raise Refusal("it has no Page element")
    return readings
