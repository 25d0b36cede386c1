"""Tells a local service that fails for lack of room, which it seldom says itself, and revives it afterwards."""

import shutil
from contextlib import suppress

from opensearchpy import OpenSearchException

from indexer.work import outages
from portal.services.shared import OPENSEARCH, POSTGRESQL
from search import engine


def cause(error: BaseException) -> str:
    """Like `outages.cause`, but it also looks at the disks."""
    said = outages.cause(error)
    for service in (POSTGRESQL, OPENSEARCH):
        if said.startswith(service.title) and service.is_local:
            with suppress(OSError):
                if shutil.disk_usage(service.folder).free < outages.LEAST_ROOM:
                    return f"{service.title}'s {outages.FULL}: there is no room in {service.folder}"
    return said


def revive_index() -> None:
    """OpenSearch gives a shard up after five failures to open it, and then waits to be told."""
    with suppress(OpenSearchException, OSError):
        if OPENSEARCH.is_local and engine.client().cluster.health(request_timeout=2)["status"] == "red":
            engine.client().cluster.reroute(retry_failed=True, request_timeout=2)
