"""A reference as a file for other programs: RIS for reference managers, and GEDCOM 5.5.1 for family trees."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from iiif.addresses import absolute
from portal.citing import references
from portal.citing.spots import Spot

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_MOST_BYTES = 240  # of a value on one line, which with its level, tag and ending may have 255


def ris(spot: Spot) -> str:
    page, source = spot.page, spot.page.source
    archive, *series = [one.name for one in source.trail()] or [""]
    year = page.year_from or source.year_from
    fields = {
        "TY": "MANSCPT",
        "TI": source.title,
        "AU": source.creator,
        "T2": ", ".join(series),
        "PY": f"{year:04}" if year else "",
        "CY": source.place,
        "M3": source.kind,
        "DB": archive,
        "AN": source.reference,
        "SP": str(references.page_number(page)),
        "LA": source.language,
        "AB": spot.text if spot.kind != "page" else "",
        "N1": references.without_link(spot),
        "UR": spot.address,
        "Y2": f"{timezone.localdate():%Y/%m/%d}",
    }
    lines = [f"{tag}  - {text}" for tag, value in fields.items() if (text := _on_one_line(value))]
    return "\r\n".join([*lines, "ER  - ", ""])


def gedcom(spot: Spot) -> str:
    """A citation cannot stand alone in GEDCOM, so it hangs on a person who is to be merged with the reader's own."""
    source = spot.page.source
    archive, *series = [one.name for one in source.trail()] or [urlsplit(settings.BASE_URL).netloc]
    place = references.place(spot)
    with_link = f"{place}, {spot.address}"
    lines = chain(
        ["0 HEAD", "1 SOUR KILDESOK", "2 NAME Kildesøk", "1 SUBM @U1@"],
        ["1 GEDC", "2 VERS 5.5.1", "2 FORM LINEAGE-LINKED", "1 CHAR UTF-8", "0 @U1@ SUBM"],
        _short(1, "NAME", archive, 60),
        ["0 @I1@ INDI"],
        _short(1, "NAME", _("Source citation") + " //", 120),
        ["1 SOUR @S1@"],
        _short(2, "PAGE", with_link if len(with_link.encode()) <= _MOST_BYTES else place, 248),
        ["2 DATA", *_long(3, "TEXT", spot.text)] if spot.kind != "page" and spot.text else [],
        _long(2, "NOTE", references.plain(spot)),
        ["0 @S1@ SOUR"],
        _long(1, "TITL", references.dated_title(source)),
        _long(1, "AUTH", source.creator),
        _long(1, "PUBL", ", ".join([archive, *series, absolute(reverse("source", args=[source.slug]))])),
        ["1 REPO @R1@"],
        _short(2, "CALN", source.reference, 120),
        ["0 @R1@ REPO"],
        _short(1, "NAME", archive, 90),
        ["0 TRLR", ""],
    )
    return "\ufeff" + "\r\n".join(lines)  # Without the mark, some programs guess at the encoding.


def _on_one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def _short(level: int, tag: str, value: str, most: int) -> Iterator[str]:
    """For tags that may not be continued."""
    text = _on_one_line(value)
    while len(_escaped(text)) > most or len(_escaped(text).encode()) > _MOST_BYTES:
        text = text[: min(most, len(text) - 2)].rstrip() + "…"
    if text:
        yield f"{level} {tag} {_escaped(text)}"


def _long(level: int, tag: str, value: str) -> Iterator[str]:
    for number, line in enumerate(filter(None, map(_on_one_line, value.split("\n")))):
        first, *rest = _pieces(line)
        yield f"{level + 1} CONT {first}" if number else f"{level} {tag} {first}"
        yield from (f"{level + 1} CONC {piece}" for piece in rest)


def _pieces(line: str) -> Iterator[str]:
    """Cut inside words, since programs trim the spaces at a line's ends; and never before an accent."""
    start = 0
    while start < len(line):
        end = min(start + _MOST_BYTES, len(line))
        while len(_escaped(line[start:end]).encode()) > _MOST_BYTES:
            end -= 1
        if end < len(line):
            cuts = range(end, start, -1)
            end = next(
                (at for at in cuts if " " not in line[at - 1 : at + 1] and not unicodedata.combining(line[at])), end
            )
        yield _escaped(line[start:end])
        start = end


def _escaped(text: str) -> str:
    return text.replace("@", "@@")
