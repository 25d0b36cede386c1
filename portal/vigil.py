"""Notices when PostgreSQL or an OpenSearch node hangs, so that a web process's threads are not used up by waiting.

A service that refuses needs no watching, as asking it fails at once. One that is silent is made to look the same:
the sockets on which threads wait are cut, and it is not asked again until it has answered the watcher.
"""

import logging
import os
import selectors
import socket
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import opensearchpy
import psutil
import psycopg
from django.db import connection
from psycopg.pq.abc import PGconn

from portal.database.base import DatabaseWrapper
from search import engine
from search.nodes import Node

logger = logging.getLogger(__name__)
_PAUSE_SECONDS = 1.5
_SILENT_SECONDS = 4


def start() -> None:
    for watch in (partial(_watch_database, Line()), *(partial(_watch_node, node) for node in engine.nodes())):
        threading.Thread(target=_for_ever, args=[watch], daemon=True, name="vigil").start()


def _for_ever(watch: Callable[[], None]) -> None:
    while True:
        time.sleep(_PAUSE_SECONDS)
        try:
            watch()
        except Exception:  # Were the thread to end now, the service might count as silent for ever.
            logger.exception("A service could not be watched")


class Line:
    """One session, kept open: PostgreSQL forks for each new one, which searches would feel."""

    def __init__(self) -> None:
        self.session: psycopg.Connection[Any] | None = None

    def is_silent(self, parameters: dict[str, Any]) -> bool:
        parameters = parameters | {"connect_timeout": _SILENT_SECONDS}
        try:
            self.session = self.session or psycopg.connect(**parameters)
            if _answers(self.session.pgconn):
                return False
            is_silent = True
        except psycopg.Error as error:
            is_silent = isinstance(error, psycopg.errors.ConnectionTimeout)
        if self.session:
            self.session.close()
        self.session = None
        return is_silent


def _answers(link: PGconn) -> bool:
    """Through libpq, as psycopg has no time limit for a statement that the server does not keep itself."""
    link.send_query(b"")
    with selectors.DefaultSelector() as selector:
        selector.register(link.socket, selectors.EVENT_READ)
        while True:
            if link.is_busy():
                if not selector.select(_SILENT_SECONDS):
                    return False
                link.consume_input()
            elif link.get_result() is None:
                return True


def _watch_database(line: Line) -> None:
    parameters = connection.get_connection_params()
    is_silent = line.is_silent(parameters)
    if is_silent and not DatabaseWrapper.is_silent:
        logger.error("PostgreSQL hangs")
    DatabaseWrapper.is_silent = is_silent
    if is_silent:
        hosts, ports = str(parameters.get("host", "")).split(","), str(parameters.get("port") or 5432).split(",")
        _cut_all_to([(host, port) for host in hosts for port in ports], socket_name=".s.PGSQL.")


def _watch_node(node: Node) -> None:
    try:
        engine.ping(node, _SILENT_SECONDS)
    except opensearchpy.OpenSearchException as error:
        is_silent = isinstance(error, opensearchpy.ConnectionTimeout)
    else:
        is_silent = False
    if is_silent and not node.is_silent:
        logger.error("An OpenSearch node hangs")
    node.is_silent = is_silent
    address = urlsplit(node.address)
    if is_silent:
        _cut_all_to([(address.hostname, address.port or address.scheme)])


def _cut_all_to(addresses: list[tuple[str | None, str | int]], socket_name: str = "") -> None:
    """This process's sockets, those still connecting too. Whoever waits on one wakes with an error, and closes it."""
    peers = set()
    for host, port in addresses:
        with suppress(OSError, UnicodeError):
            peers |= {found[4][:2] for found in socket.getaddrinfo(host, port)}
    # Again and again: a thread may have been about to connect, and libcurl tries once more when it is cut off.
    for _ in range(5):
        _cut(peers, socket_name)
        time.sleep(0.2)


def _cut(peers: Collection[object], socket_name: str) -> None:
    with suppress(psutil.Error):
        for one in psutil.Process().net_connections("all"):
            with suppress(OSError), socket.socket(fileno=os.dup(one.fd)) as copy:
                is_local = copy.family == socket.AF_UNIX
                if (socket_name and socket_name in str(copy.getpeername())) if is_local else tuple(one.raddr) in peers:
                    copy.shutdown(socket.SHUT_RDWR)
