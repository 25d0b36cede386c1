"""Commands share a home's services: whoever needs them starts them, and the last one out stops them."""

import fcntl
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from portal.services import account, downloads, home
from portal.services.opensearch import OpenSearch
from portal.services.postgresql import PostgreSQL
from portal.services.process import Process
from portal.services.service import Service
from portal.services.valkey import Valkey

POSTGRESQL: Service = PostgreSQL()
OPENSEARCH: Service = OpenSearch()
VALKEY: Service = Valkey()
SERVICES = (OPENSEARCH, POSTGRESQL, VALKEY)  # The slowest to start comes first.
PORTAL, WORKER, CLOCK = Process("portal"), Process("worker"), Process("clock")
_CHANGING = home.RUN / "services.lock"
_USERS = home.RUN / "users.lock"


@contextmanager
def running(*, insists: bool = True) -> Iterator[None]:
    """Unless it `insists`, a service that cannot be started is only spoken of."""
    home.create()
    with home.locked(_USERS, fcntl.LOCK_SH) as use:
        try:
            if insists:
                start_missing()
            else:
                try_to_start_missing()
            yield
        finally:
            with uninterrupted(), home.locked(_CHANGING), suppress(BlockingIOError):
                fcntl.flock(use, fcntl.LOCK_UN)
                fcntl.flock(use, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _stop()


def start_missing() -> None:
    with home.locked(_CHANGING):
        local = [service for service in SERVICES if service.is_local]
        missing = {one: downloads.programs(one.packages) for one in local if not one.process.find()}
        if missing:
            print(f"Starting {', '.join(service.title for service in missing)} …", file=sys.stderr)
            account.private_folder(home.SOCKETS)
        for service, programs in missing.items():
            service.process.kill()
            account.private_folder(service.folder)
            service.start(programs)
        for service in local:
            service.process.wait_until(service.is_ready)


def try_to_start_missing() -> bool:
    try:
        start_missing()
    except (home.SetupError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
        return False
    return True


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A second Ctrl-C must not leave processes half stopped."""
    handlers = {one: signal.signal(one, signal.SIG_IGN) for one in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for one, handler in handlers.items():
            signal.signal(one, handler)


def _stop() -> None:
    for orphan in (PORTAL, WORKER, CLOCK):  # Left by a `serve` that was killed, and of no use without the services.
        orphan.kill()
    for service in SERVICES:
        service.process.ask_to_stop()
    for service in SERVICES:
        service.process.stop()
    with suppress(OSError):
        home.SOCKETS.rmdir()
