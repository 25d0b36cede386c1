"""Writes rows as CSV that Excel opens as it was meant."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from django.utils.translation import get_language

CONTENT_TYPE = "text/csv; charset=utf-8"
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_csv(rows: Iterable[Iterable[str | int | None]]) -> Iterator[bytes]:
    """The first row is the headings. Excel splits at semicolons wherever the decimal sign is a comma."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter="," if (get_language() or "en").startswith("en") else ";")
    yield codecs.BOM_UTF8
    for row in rows:
        writer.writerow(f"'{one}" if isinstance(one, str) and one.startswith(_STARTS_A_FORMULA) else one for one in row)
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()
