"""Notices when PostgreSQL or an OpenSearch node hangs, so that a web process's threads are not used up by waiting.

A service that refuses needs no watching, as asking it fails at once. One that is silent is made to look the same:
the sockets on which threads wait are cut, and it is not asked again until it has answered the watcher.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import opensearchpy
import psutil
import psycopg
from django.db import connection

from portal.database.base import DatabaseWrapper
from search import engine
from search.nodes import Node

logger = logging.getLogger(__name__)
_PAUSE_SECONDS = 1.5
_SILENT_SECONDS = 4


def start() -> None:
    for watch in (_watch_database, *(partial(_watch_node, node) for node in engine.nodes())):
        threading.Thread(target=_for_ever, args=[watch], daemon=True, name="vigil").start()


def _for_ever(watch: Callable[[], None]) -> None:
    while True:
        time.sleep(_PAUSE_SECONDS)
        watch()


def _watch_database() -> None:
    parameters = connection.get_connection_params()
    parameters["connect_timeout"] = _SILENT_SECONDS
    try:
        psycopg.connect(**parameters).close()
    except psycopg.Error as error:
        is_silent = isinstance(error, psycopg.errors.ConnectionTimeout)
    else:
        is_silent = False
    if is_silent and not DatabaseWrapper.is_silent:
        logger.error("PostgreSQL hangs")
    DatabaseWrapper.is_silent = is_silent
    for session in list(DatabaseWrapper.sessions) if is_silent else ():
        with suppress(psycopg.Error):
            _cut(session.fileno())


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
    for _ in range(3 * is_silent):  # libcurl tries once more when a connection that it has kept is cut.
        _cut_all_to(node.address)
        time.sleep(0.1)


def _cut_all_to(url: str) -> None:
    address = urlsplit(url)
    with suppress(OSError, psutil.Error):
        peers = {found[4][:2] for found in socket.getaddrinfo(address.hostname, address.port or address.scheme)}
        for one in psutil.Process().net_connections("tcp"):
            if tuple(one.raddr) in peers:
                _cut(one.fd)


def _cut(descriptor: int) -> None:
    """Whoever waits on it wakes with an error, and closes it."""
    with suppress(OSError), socket.socket(fileno=os.dup(descriptor)) as copy:
        copy.shutdown(socket.SHUT_RDWR)
