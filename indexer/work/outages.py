"""Tells an outage, for which work waits, from a fault of the page's, for which it is set aside."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

import opensearchpy
import psycopg
from django.conf import settings
from django.db import InterfaceError, OperationalError
from opensearchpy import OpenSearchException, TransportError

from iiif.borrowing import ScanUnavailable
from iiif.storage import StoreUnavailable

FULL = "disk is full"
"""In every cause that waiting does not mend."""
LEAST_ROOM = 20_000_000
_NO_ROOM = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "disk usage exceeded")
_BAD_REQUEST = (400, 413)
_OF_THE_STATEMENT = ("54", "57014")  # PostgreSQL's codes for a value that is too large, and for a time limit.


def cause(error: BaseException) -> str:
    """What is away or full, in words for the operator. Empty if this is no outage."""
    for one in _chain(error):
        if isinstance(one, OperationalError | InterfaceError | psycopg.OperationalError):
            if (getattr(one.__cause__ or one, "sqlstate", None) or "").startswith(_OF_THE_STATEMENT):
                return ""
            return _said("PostgreSQL", one)
        if isinstance(one, OpenSearchException):
            is_refused = isinstance(one, TransportError) and one.args and one.status_code in _BAD_REQUEST
            return "" if is_refused else _said("OpenSearch", one)
        if isinstance(one, StoreUnavailable):
            return str(one)
    if isinstance(error, ScanUnavailable) and _scans_lack_room():
        return f"The {FULL}: there is no room for scans in {settings.SCANS_ROOT}"
    return f"The {FULL}: {error}" if _says_no_room(error) else ""


def _said(service: str, error: BaseException) -> str:
    state = f"'s {FULL}" if _says_no_room(error) else " does not answer"
    detail = error.error if isinstance(error, opensearchpy.ConnectionError) else error
    return f"{service}{state}: {' '.join(str(detail).split())[:300]}"


def _says_no_room(error: BaseException) -> bool:
    # libvips, PostgreSQL and OpenSearch pass the system's error on only as text.
    return any(words in str(one) for one in _chain(error) for words in _NO_ROOM)


def _scans_lack_room() -> bool:
    """libtiff may say no more than that a write failed."""
    with suppress(OSError):
        return shutil.disk_usage(settings.SCANS_ROOT).free < LEAST_ROOM
    return False


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
