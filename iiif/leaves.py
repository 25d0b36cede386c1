"""PDFs, and TIFFs of several pages. A page of one is named by the file's path and its number: book.pdf/3."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from PIL import TiffImagePlugin as tiff
from xxhash import xxh3_64

MOST_PAGES = 20_000
_USUAL_DPI, _POINTS = 300, 72
_LEAST_SIDE, _USUAL_SIDE, _MOST_SIDE = 1750, 7000, 14_000  # pixels
_SUBFILE_TYPE, _IS_REDUCED = 254, 1
_WRITTEN = {pdfium.raw.FPDF_ANNOT_WIDGET, pdfium.raw.FPDF_ANNOT_FREETEXT, pdfium.raw.FPDF_ANNOT_STAMP}
_pdfium_turn = threading.RLock()  # It is not made for threads.


class Leaf(NamedTuple):
    number: int
    digest: int
    """Of the page alone, so that it is known again wherever it lies."""


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def is_leaf(path: Path) -> bool:
    return path.name.isdecimal()


def file_of(path: Path) -> Path:
    return path.parent if is_leaf(path) else path


def listed(path: Path) -> list[Leaf]:
    """Nothing for a TIFF that has but one page."""
    if not is_pdf(path):
        with _tiff(path) as image:
            pages = _pages_of_tiff(image) if image and image.n_frames > 1 else {}
        return [Leaf(number, _digest_of_parts(path, parts)) for number, parts in pages.items() if len(pages) > 1]
    with _document(path) as document:
        if len(document) > MOST_PAGES:
            raise ValueError(f"it has {len(document):,} pages; the limit is {MOST_PAGES:,}")
        return [Leaf(number, _digest(page, number)) for number, page in enumerate(document, 1)]


def digest_of(leaf: Path) -> int | None:
    if not is_pdf(leaf.parent):
        with _tiff(leaf.parent) as image:
            return _digest_of_parts(leaf.parent, _parts(image, int(leaf.name))) if image else None
    with pdf_page(leaf) as page:
        return _digest(page, int(leaf.name))


@contextmanager
def pdf_page(leaf: Path) -> Iterator[Any]:
    with _document(leaf.parent) as document:
        yield document[int(leaf.name) - 1]


@contextmanager
def text_of(page: Any, number: int) -> Iterator[Any]:
    """With what is typed into its form or added as a note: that is shown too, and may have to be masked."""
    if not _WRITTEN.intersection(_kinds_of_annotation(page)):
        yield page.get_textpage()
        return
    with closing(pdfium.PdfDocument.new()) as copy:  # Flattened in place, it would lose the fonts that it inherits.
        copy.import_pages(page.pdf, [number - 1])
        pdfium.raw.FPDFPage_Flatten(copy[0], pdfium.raw.FLAT_NORMALDISPLAY)
        yield copy[0].get_textpage()


def scale_of(page: Any) -> float:
    """Pixels a point: those of the finest large image on it, or else 300 to the inch."""
    side = max(page.get_size())
    scale = max(map(_own_scale, _large_images(page)), default=min(_USUAL_DPI / _POINTS, _USUAL_SIDE / side))
    return float(min(max(scale, _LEAST_SIDE / side), _MOST_SIDE / side)) * (1 - 1e-6)  # Sizes are rounded up.


def size_of(page: Any) -> tuple[int, int]:
    scale = scale_of(page)
    return math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)


def rendered(page: Any, scale: float, *, is_grey: bool = False) -> Any:
    return np.array(page.render(scale, rev_byteorder=True, grayscale=is_grey).to_numpy())


def pictured(page: Any) -> float:
    """The share of it that images cover. A scanner may store a page as many strips."""
    return float(sum(map(_area, _images(page))) / math.prod(page.get_size()))


def _large_images(page: Any) -> list[Any]:
    least = page.get_width() * page.get_height() / 4
    return [image for image in _images(page) if _area(image) >= least]


@contextmanager
def _document(path: Path) -> Iterator[Any]:
    with _pdfium_turn, path.open("rb") as file:
        try:
            with closing(pdfium.PdfDocument(file)) as document:
                document.init_forms()
                yield document
        except pdfium.PdfiumError as error:
            is_locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
            raise ValueError(
                "it is locked with a password" if is_locked else "it is not a PDF, or is damaged"
            ) from error


def _kinds_of_annotation(page: Any) -> Iterator[int]:
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.raw.FPDFPage_GetAnnot(page, index)
        kind = pdfium.raw.FPDFAnnot_GetSubtype(annotation)
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
        yield kind


def _images(page: Any) -> Iterator[Any]:
    yield from page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])


def _area(image: Any) -> float:
    """On the page, in square points."""
    area, part = 1.0, image
    while part:
        matrix = part.get_matrix()
        area, part = area * abs(matrix.a * matrix.d - matrix.b * matrix.c), part.container
    return area


def _own_scale(image: Any) -> float:
    return math.sqrt(math.prod(image.get_px_size()) / _area(image))


def _digest(page: Any, number: int) -> int:
    """The places of all its parts count too, as a box may have been drawn over a name."""
    with closing(page), text_of(page, number) as text:
        digest = xxh3_64(repr((size_of(page), page.get_rotation())).encode())
        digest.update(text.get_text_bounded().encode(errors="replace"))
        for part in page.get_objects():
            digest.update(repr(part.get_bounds()).encode())
        for image in _images(page):
            digest.update(bytes(image.get_data()))
        digest.update(bytes([pdfium.raw.FPDFPage_GetAnnotCount(page) % 256]))
        return digest.intdigest() >> 1


@contextmanager
def _tiff(path: Path) -> Iterator[tiff.TiffImageFile | None]:
    with Image.open(path) as image:
        try:
            yield image if isinstance(image, tiff.TiffImageFile) else None
        except (EOFError, LookupError, TypeError) as error:
            raise ValueError("it is cut short, or is damaged") from error


def _pages_of_tiff(image: tiff.TiffImageFile) -> dict[int, list[tuple[int, int]]]:
    pages, width = {}, 0
    for number in range(1, min(image.n_frames, MOST_PAGES + 1) + 1):
        parts, tags = _parts(image, number), image.tag_v2
        is_level = tiff.TILEOFFSETS in tags and abs(2 * image.width - width) <= 2  # Of a pyramid.
        if not (tags.get(_SUBFILE_TYPE, 0) & _IS_REDUCED or is_level):
            pages[number] = parts
        width = image.width
    if len(pages) > MOST_PAGES:
        raise ValueError(f"it has more than {MOST_PAGES:,} pages, which is the limit")
    return pages


def _parts(image: tiff.TiffImageFile, number: int) -> list[tuple[int, int]]:
    """Turns to that page. Gives where each of its strips or tiles begins, and its length."""
    image.seek(number - 1)
    tags = image.tag_v2
    offsets = tags.get(tiff.STRIPOFFSETS) or tags[tiff.TILEOFFSETS]
    return list(zip(offsets, tags.get(tiff.STRIPBYTECOUNTS) or tags[tiff.TILEBYTECOUNTS], strict=False))


def _digest_of_parts(path: Path, parts: list[tuple[int, int]]) -> int:
    digest = xxh3_64()
    with path.open("rb") as file:
        for offset, length in parts:
            file.seek(offset)
            digest.update(file.read(length))
    return digest.intdigest() >> 1
