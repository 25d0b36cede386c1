"""Lets a command that may run for days outlast the restart of a service, or start without OpenSearch."""

import sys
import time
from collections.abc import Callable

from django.db import connection

from indexer.work import draining, outages
from portal.services import room, shared

_MINUTES = 10
_PAUSES = (1, 2, 4, 8, 15, 30, 60, 120)  # Should the services say that they are well, and yet fail.


def through_outages[Result](run: Callable[[], Result]) -> Result:
    """Runs it again when the service is back, so it must pick up where it stopped."""
    for pause in _PAUSES:
        try:
            return run()
        except Exception as error:
            if not (cause := room.cause(error)) or outages.FULL in cause:
                raise
            print(
                f"{cause}\nWaiting up to {_MINUTES} minutes for it. Ctrl-C loses nothing.", file=sys.stderr, flush=True
            )
            connection.close()
            time.sleep(pause)
            if not _come_back():
                raise
    return run()


def try_to_prepare_index() -> bool:
    """False if OpenSearch is away."""
    try:
        if is_ready := shared.OPENSEARCH.is_ready():
            draining.prepare_index()
    except Exception as error:
        if not outages.cause(error):
            raise
        return False
    finally:
        connection.close()
    return is_ready


def _come_back() -> bool:
    deadline = time.monotonic() + 60 * _MINUTES
    while time.monotonic() < deadline:
        shared.start_missing()
        room.revive_index()
        if shared.POSTGRESQL.is_ready() and shared.OPENSEARCH.is_ready():
            return True
        time.sleep(1)
    return False
