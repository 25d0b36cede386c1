"""Sends documents to OpenSearch, and tells one that it cannot take from a time when it takes none.

Status 429 and 500 can mean either. So after each, a made-up page is sent to the same shard. A document is to blame only
if it fails each time and that page never does.
"""

import time
from collections.abc import Mapping
from typing import NamedTuple

from opensearchpy import OpenSearchException, TransportError

from search.engine import client, line

_RETRY_SECONDS = (0.5, 2, 8)
_IN_DOUBT = (429, 500)
_LOCKED, _GONE, _OUTDATED = 403, 404, 409
_MADE_UP_PAGE = line({"text": ["prøve " * 500]})  # It has no rule, so no search finds it.


class IndexingError(OpenSearchException):
    """OpenSearch took the request, but not all of it."""


class _Failure(NamedTuple):
    status: int
    reason: str


def send(requests: Mapping[int, bytes], into: str) -> dict[int, str]:
    """By page. Returns the error of each page that is to blame, and raises for an outage."""
    errors: dict[int, str] = {}
    is_outage = False
    for pause in (*_RETRY_SECONDS, None):
        failures = _try(requests, into) if requests else {}
        for page_id, (status, reason) in list(failures.items()):
            if status < 500 and status not in (_LOCKED, _GONE, *_IN_DOUBT):
                errors[page_id] = reason
                del failures[page_id]
        if not failures:
            return errors
        is_gone = any(one.status == _GONE for one in failures.values())
        if is_gone and not client().indices.exists_alias(name=into):  # Else it was just switched.
            raise IndexingError("The index is missing.")
        is_outage = is_outage or not all(
            one.status in _IN_DOUBT and _takes_another(page_id, into) for page_id, one in failures.items()
        )
        requests = {page_id: requests[page_id] for page_id in failures}
        time.sleep(pause or 0)
    if is_outage:
        raise IndexingError(failures.popitem()[1].reason)
    return errors | {
        page_id: f"OpenSearch takes other pages, but answers this with {status}: {reason}"
        for page_id, (status, reason) in failures.items()
    }


def _try(requests: Mapping[int, bytes], into: str) -> dict[int, _Failure]:
    """A request that is turned away as a whole is halved, down to the pages that cause it."""
    try:
        outcomes = _outcomes(b"".join(requests.values()), into)
    except TransportError as error:
        if error.status_code not in _IN_DOUBT or not _takes_another(next(iter(requests)), into):
            raise
        if len(requests) == 1:
            return dict.fromkeys(requests, _Failure(int(error.status_code), error.error))
        pages = list(requests.items())
        return _try(dict(pages[::2]), into) | _try(dict(pages[1::2]), into)
    return {page_id: failure for page_id, failure in zip(requests, outcomes, strict=True) if failure}


def _takes_another(page_id: int, into: str) -> bool:
    """On this page's shard."""
    target = {"_id": "made-up", "routing": str(page_id)}
    return not any(_outcomes(line({"index": target}) + _MADE_UP_PAGE + line({"delete": target}), into))


def _outcomes(body: bytes, into: str) -> list[_Failure | None]:
    answer = client().bulk(
        body=body, index=into, require_alias=True, filter_path="items.*.status,items.*.error.type,items.*.error.reason"
    )
    outcomes: list[_Failure | None] = []
    for item in answer["items"]:
        [outcome] = item.values()
        if not (error := outcome.get("error")) or outcome["status"] == _OUTDATED:
            outcomes.append(None)
        elif error["type"] == "cluster_block_exception":
            raise IndexingError(error["reason"])
        else:
            outcomes.append(_Failure(outcome["status"], error.get("reason") or error["type"]))
    return outcomes
