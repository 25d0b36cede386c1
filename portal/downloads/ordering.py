"""Takes an order: a small one is made at once and a long one queued, each within its limits."""

from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from portal.accounts.throttling import Limit
from portal.downloads import formats, results
from portal.downloads.models import Download
from portal.proxies import client_address
from search import database
from search.database import Lock

Format, State = Download.Format, Download.State
MOST_PAGES = 5_000
AT_ONCE: dict[str, int] = {Format.PDF: 5, Format.TEXT: 50, Format.ALTO: 10, Format.CSV: 1_000}
SMALL_AN_HOUR, LONG_AN_HOUR, AT_A_TIME = 120, 20, 3
_MOST_BYTES_EACH, _MOST_BYTES, _MOST_QUEUED = 5 * 10**9, 50 * 10**9, 100
_HOUR = 3600
_IN_MEMORY = 2**22
WHAT = ("format", "source_id", "first", "last", "query", "delimiter", "language")


class Refused(Exception):
    """Why, and what to do, in the reader's words."""


def place(request: HttpRequest, download: Download, *, may_be_at_once: bool = True) -> HttpResponseBase:
    """The download has its owner, and says what is wanted and its total."""
    who = f"account {download.owner_id}" if download.owner_id else client_address(request)
    download.client = salted_hmac(__name__, who, algorithm="sha256").hexdigest()
    download.language = get_language() or settings.LANGUAGE_CODE
    if may_be_at_once and _is_small(download):
        if not Limit(("small download", download.client), SMALL_AN_HOUR, _HOUR).admit():
            raise Refused(_("You have made many downloads in a short time. Try again in an hour."))
        with suppress(results.Incomplete):  # A worker can try until the search is done in time.
            return attachment(download, _made_now(download))
    return redirect(_queued(download))


def attachment(download: Download, file: IO[bytes]) -> FileResponse:
    name, content_type = formats.name_and_type(download)
    headers = {"Cache-Control": "no-store"}
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type, headers=headers)


def _is_small(download: Download) -> bool:
    """Another archive's server may be slow, and no web process is to wait for it."""
    if download.total > AT_ONCE[download.format]:
        return False
    return download.format != Format.PDF or not download.pages().filter(remote_scan__isnull=False).exists()


def _made_now(download: Download) -> IO[bytes]:
    contents = [piece.content for piece in formats.pieces(download)]
    file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 The response closes it.
    formats.bind(download, contents, file)
    file.seek(0)
    return file


@transaction.atomic
def _queued(download: Download) -> Download:
    database.lock_until_commit(Lock.DOWNLOAD)  # No download has the id 0, which this locks.
    own, making = Q(client=download.client), Q(state=State.MAKING)
    if twin := Download.objects.filter(own, making, **{name: getattr(download, name) for name in WHAT}).first():
        return twin
    used = Download.objects.aggregate(
        own_queued=Count("id", filter=own & making),
        queued=Count("id", filter=making),
        own_bytes=Sum("size", filter=own, default=0),
        bytes=Sum("size", default=0),
    )
    if used["own_queued"] >= AT_A_TIME:
        raise Refused(_("Several downloads are being made for you already. Wait until one is done, or cancel one."))
    if used["own_bytes"] >= _MOST_BYTES_EACH:
        raise Refused(_("Your downloads take up all the room that you have. Delete one, or wait until one expires."))
    if used["queued"] >= _MOST_QUEUED or used["bytes"] >= _MOST_BYTES:
        raise Refused(_("Very many downloads are being made just now. Try again later, or take a few pages at a time."))
    if not Limit(("long download", download.client), LONG_AN_HOUR, _HOUR).admit():
        raise Refused(_("You have made many downloads in a short time. Try again in an hour."))
    download.save()
    return download
