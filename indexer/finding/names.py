"""What the names of files and folders tell."""

import os
import re
import unicodedata
from urllib.parse import unquote

from natsort import natsort_keygen

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".webp")
UNOPENED_IMAGES = (".bmp", ".gif", ".heic", ".heif", ".avif", ".djvu")
SCAN_SUFFIXES = (*IMAGE_SUFFIXES, *UNOPENED_IMAGES, ".pdf")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2")

_EXTENSION = "|".join(suffix[1:] for suffix in IMAGE_SUFFIXES) + "|pdf|xml|alto|hocr|x?html?"
_FORMAT_ENDING = re.compile(rf"(?<=.)(?:\.(?:{_EXTENSION})|[._-](?:alto|page|pagexml|hocr|ocr|htr))+$")
_PART_WORD = (
    r"page(?:xml)?(?:20[12]\d)?|pages|alto(?:xml)?(?:v?[1-4])?|hocr|xml|html|ocr|htr|gt|ground|truth|"
    r"(?:full)?texte?s?|txt|tekst|transcri\w+|transkri\w+|mets|metadata|"
    r"images?|imgs?|scans?|bilder|bilde|billeder|kuvat|masters?|originals?|thumb(?:nail)?s?|"
    r"jpe?gs?|tiff?s?|pngs?|jp2|tess|tesseract|ocropus|kraken|abbyy|calamari|htrflow|escriptorium"
)
_PART_FOLDER = re.compile(rf"ocr-d-.+|(?:{_PART_WORD})(?:[ ._-](?:{_PART_WORD}))*", re.IGNORECASE)

natural = natsort_keygen()


def readable(name: str) -> str:
    """A name as text that can be stored and shown: macOS decomposes å, and old disks are not in UTF-8."""
    return name if name.isascii() else unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def base_name(reference: str) -> str:
    """The last part of a path or address, from any system."""
    path = unquote(reference.partition("?")[0]) if "://" in reference else reference
    return readable(path.replace("\\", "/").rstrip("/").rpartition("/")[2])


def stem(reference: str) -> str:
    """What a page's files have in common: "0001_alto.XML" and "0001.jpg" both give "0001"."""
    return _FORMAT_ENDING.sub("", base_name(reference).lower())


def is_part_folder(name: str) -> bool:
    """Whether the folder holds one kind of a source's files, as page/ and images/ do."""
    return bool(_PART_FOLDER.fullmatch(name))


def home_of(path: str) -> str:
    """The folder that a file belongs to: its own, or the one above its part folders."""
    folder = os.path.dirname(path)
    return home_of(folder) if is_part_folder(os.path.basename(folder)) else folder


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def without_archive_suffix(name: str) -> str:
    return next((name[: -len(end)] for end in ARCHIVE_SUFFIXES if name.lower().endswith(end)), name)


def last_number(name: str) -> int | None:
    found = re.search(r"(\d{1,9})\D*$", name)
    return int(found[1]) if found else None
