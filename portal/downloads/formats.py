"""Each format makes a piece of every page, and binds the pieces into a file. Only the pieces need the gate."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from iiif.addresses import absolute
from iiif.text.files import KINDS
from portal import spreadsheets
from portal.citing import references
from portal.citing.spots import Spot
from portal.downloads import results, sealing, wording
from portal.downloads.models import Download
from portal.downloads.pdf import binding, sheets
from portal.downloads.pdf.paper import Sheet
from portal.downloads.pieces import Piece
from search.models import Page, Source

Format = Download.Format


def pieces(download: Download) -> Iterator[Piece]:
    """Those that it still lacks. Each page is read through the gate as its turn comes."""
    if download.format == Format.CSV:
        yield from results.pieces(download)
        return
    has, pages = set(download.page_ids), download.pages()
    for page_id in pages.order_by("number").values_list("id", flat=True):
        whole = pages.filter(id=page_id).select_related("text", "source").defer("text__tokens")
        if page_id not in has and (page := whole.annotate(mark=sealing.mark()).first()):
            page.source = download.source or page.source  # One object remembers its archive and series.
            content, lacks_scan = _WRITERS[download.format].piece(page)
            yield Piece({page.id: page.mark}, content, lacks_scan)


def bind(download: Download, contents: Iterable[bytes], file: IO[bytes]) -> None:
    if download.format == Format.CSV:
        file.writelines(spreadsheets.as_csv([results.headings()], download.delimiter))
        file.writelines(contents)
    elif download.format == Format.ALTO and download.first == download.last:
        file.writelines(msgspec.msgpack.decode(content)[1] for content in contents)
    elif download.source:
        _WRITERS[download.format].bind(download.source, contents, file)


def name_and_type(download: Download) -> tuple[str, str]:
    if not download.source:
        words = slugify(download.parameters.get("s", ""), allow_unicode=True)[:60]
        return "-".join(filter(None, [slugify(_("Results")), words])) + ".csv", spreadsheets.CONTENT_TYPE
    stem = f"{download.source.slug}-{download.first}" + f"-{download.last}" * (download.first != download.last)
    if download.format == Format.ALTO and download.first == download.last:
        return f"{stem}.xml", KINDS["alto.xml"].format
    return stem + _WRITERS[download.format].ending, _WRITERS[download.format].content_type


def _pdf_piece(page: Page) -> tuple[bytes, bool]:
    own, lacks_scan = sheets.of(page)
    return msgspec.msgpack.encode(own), lacks_scan


def _bind_pdf(source: Source, contents: Iterable[bytes], file: IO[bytes]) -> None:
    facts = {"Title": source.title, "Author": source.creator, "Subject": " ".join(_about(source).splitlines())}
    every = (sheet for content in contents for sheet in msgspec.msgpack.decode(content, type=list[Sheet]))
    binding.bind(every, file, facts=facts | {"Producer": "Kildesøk"}, language=source.language)


def _text_piece(page: Page) -> tuple[bytes, bool]:
    heading = [f"===== {references.place(Spot(page))} =====", Spot(page).address, wording.masks(page)]
    return "\n\n{}\n\n".format("\n".join(filter(None, heading))).encode() + KINDS["text.txt"].write(page), False


def _bind_text(source: Source, contents: Iterable[bytes], file: IO[bytes]) -> None:
    file.write(codecs.BOM_UTF8 + _about(source).encode())  # Without the mark, Word and older editors guess wrongly.
    file.writelines(contents)


def _alto_piece(page: Page) -> tuple[bytes, bool]:
    return msgspec.msgpack.encode([page.number, KINDS["alto.xml"].write(page)]), False


def _bind_alto(source: Source, contents: Iterable[bytes], file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as bundle:
        bundle.writestr("README.txt", codecs.BOM_UTF8 + _about(source).encode())
        for number, alto in map(msgspec.msgpack.decode, contents):
            bundle.writestr(f"{source.slug}-{number:05}.xml", alto)


def _about(source: Source) -> str:
    address = absolute(reverse("source", args=[source.slug]))
    return "\n".join([references.of_source(source), *wording.terms(source), address, ""])


class _Writer(NamedTuple):
    piece: Callable[[Page], tuple[bytes, bool]]
    bind: Callable[[Source, Iterable[bytes], IO[bytes]], None]
    ending: str
    content_type: str


_WRITERS: dict[str, _Writer] = {
    Format.PDF: _Writer(_pdf_piece, _bind_pdf, ".pdf", "application/pdf"),
    Format.TEXT: _Writer(_text_piece, _bind_text, ".txt", "text/plain; charset=utf-8"),
    Format.ALTO: _Writer(_alto_piece, _bind_alto, ".zip", "application/zip"),
}
