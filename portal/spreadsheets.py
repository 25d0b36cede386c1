"""Writes rows as CSV that Excel opens as it was meant: no cell runs as a formula or turns into something else."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from django.http import HttpRequest
from django.utils.translation import get_language
from django.utils.translation.trans_real import parse_accept_lang_header

CONTENT_TYPE = "text/csv; charset=utf-8"
Row = Iterable[str | int | None]

_LONGEST_CELL = 32_000  # Excel's limit is 32,767, and what is over it spills into the next row.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# An Excel that expects the other delimiter starts cells in the midst of ours.
_FORMULA_WITHIN = re.compile(r'(?<=[,;\t\r\n])(?="?[=+\-@])')
_LEFT_ALONE = re.compile(r"0|[1-9]\d{0,10}|\d{4}-\d{4}")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iyj]|jun|jul|aug|sep|o[ck]t|nov|de[cs])[a-z]{0,6}+"
_CONVERTED = re.compile(rf"(?=.*\d)(?:[\d\s.,:/%()$€£+-]|(?<=\d)e|[ap]m|kr|{_MONTH})+|true|false", re.IGNORECASE)
_LONGEST_CONVERTED = 250  # A formula holds no longer text.


def as_csv(rows: Iterable[Row], delimiter: str | None = None) -> Iterator[bytes]:
    """The first row is the headings. With no delimiter given, it is that of the active language."""
    yield codecs.BOM_UTF8
    yield from lines(rows, delimiter or _delimiter_of(get_language() or "en"))


def lines(rows: Iterable[Row], delimiter: str) -> Iterator[bytes]:
    """More rows for a file that `as_csv` has begun."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    for row in rows:
        writer.writerow(_as_text(one) if isinstance(one, str) else one for one in row)
        yield buffer.getvalue().encode(errors="replace")
        buffer.seek(0)
        buffer.truncate()


def delimiter_for(request: HttpRequest) -> str:
    """Excel goes by the computer's region, of which the browser's language says more than the one chosen here."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return _delimiter_of(accepted[0][0] if accepted else get_language() or "en")


def _delimiter_of(language: str) -> str:
    """Excel splits at semicolons wherever the decimal sign is a comma."""
    try:
        return ";" if get_decimal_symbol(Locale.parse(language, sep="-")) == "," else ","
    except UnknownLocaleError, ValueError:
        return ","


def _as_text(cell: str) -> str:
    cell = _UNPRINTABLE.sub(" ", cell)
    if "(" in cell or "|" in cell:  # Without these a formula can call nothing, and "5,-" is a price.
        cell = _FORMULA_WITHIN.sub("'", cell)
    cell = cell[:_LONGEST_CELL]
    if _FORMULA.match(cell):
        return f"'{cell}"
    if len(cell) <= _LONGEST_CONVERTED and _CONVERTED.fullmatch(cell) and not _LEFT_ALONE.fullmatch(cell):
        return f'="{cell}"'  # A constant, which shows as the text alone. The pattern admits no quotation mark.
    return cell
