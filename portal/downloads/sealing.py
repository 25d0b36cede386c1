"""Tells whether a file still holds only what its reader may see.

Each page has a mark that changes with its masks, and a file's seal is all its pages' marks XORed together. A mark is
read with or before what goes into the file, so a mask that comes in between breaks the seal.
"""

from django.db.models import Aggregate, BigIntegerField, Count, QuerySet
from django.db.models.expressions import RawSQL

from portal.downloads.models import Download
from search.models import Page

# A mask on text that has no positions changes no box. The digests change when a page is delivered anew.
_MARK = """hashtextextended(concat_ws(' ', search_page.id, text_digest, scan_digest, CASE WHEN blackouts IS NOT NULL
    THEN (SELECT md5(blackouts || packed) FROM search_text own WHERE own.page_id = search_page.id) END), 0)"""


def mark() -> RawSQL:
    return RawSQL(_MARK, [], output_field=BigIntegerField())


def among(pages: QuerySet[Page], page_ids: list[int]) -> QuerySet[Page]:
    """As one array, where `in` would send each id apart."""
    return pages.filter(id__in=RawSQL("SELECT unnest(%s::bigint[])", [page_ids]))


def is_intact(download: Download) -> bool:
    seal = Aggregate(mark(), function="bit_xor", output_field=BigIntegerField())
    now = among(download.reader.pages(), download.page_ids).aggregate(count=Count("id"), seal=seal)
    return (now["count"], now["seal"] or 0) == (len(download.page_ids), download.seal)
