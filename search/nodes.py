"""The nodes of an OpenSearch cluster, and which of them to ask."""

import logging
import re
import ssl
import threading
import time
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import unquote_to_bytes

import pycurl
from django.conf import settings

logger = logging.getLogger(__name__)
PATIENCE_SECONDS = 1.5
"""For a sign of life, where there is another node to ask."""
_REST_SECONDS = 5
_ADDRESS = re.compile(r"(https?://)(?:(.*)@)?(.*?)/?")


def new_handle(*headers: str, authorities: str = "") -> pycurl.Curl:
    """For sending JSON to a server of the operator's own."""
    curl = pycurl.Curl()
    curl.setopt(pycurl.HTTPHEADER, ["Content-Type: application/json", "Expect:", *headers])
    curl.setopt(pycurl.PROXY, "")
    curl.setopt(pycurl.NOSIGNAL, True)
    if file := authorities or ssl.get_default_verify_paths().cafile:
        curl.setopt(pycurl.CAINFO, file)
    return curl


@dataclass
class Node:
    address: str
    """Without the name and password, so it can be logged."""
    credentials: str = field(repr=False)
    rests_until: float = 0
    """Nought while it answers."""
    is_silent: bool = False
    """Set by whoever watches it and finds that it hangs. Asking it would only tie a thread up."""
    _threads: threading.local = field(default_factory=threading.local, repr=False)

    def handle(self) -> pycurl.Curl:
        """This thread's, which keeps its connection open."""
        curl: pycurl.Curl | None = getattr(self._threads, "curl", None)
        if curl is None:
            curl = self._threads.curl = self._signed_in()
        return curl

    def is_alive(self) -> bool:
        """Asks what a node answers at once, however busy its searches keep it."""
        curl = self._signed_in()
        curl.setopt(pycurl.URL, f"{self.address}/")
        curl.setopt(pycurl.TIMEOUT_MS, int(PATIENCE_SECONDS * 1000))
        try:
            curl.perform_rb()
            return bool(curl.getinfo(pycurl.RESPONSE_CODE) < 500)
        except pycurl.error:
            return False
        finally:
            curl.close()

    def rest(self, cause: object) -> None:
        if not self.rests_until:
            logger.warning("OpenSearch at %s is passed over until it answers: %s", self.address, cause)
        self.rests_until = time.monotonic() + _REST_SECONDS

    def wake_if_due(self) -> None:
        """In a thread, so that no reader waits to learn that it is still away."""
        if self.rests_until < time.monotonic():
            self.rests_until = time.monotonic() + _REST_SECONDS
            threading.Thread(target=self._wake, daemon=True).start()

    def _wake(self) -> None:
        if self.is_alive():
            self.rests_until = 0

    def _signed_in(self) -> pycurl.Curl:
        curl = new_handle(authorities=settings.OPENSEARCH_CA)
        if self.credentials:
            name, _, password = self.credentials.partition(":")
            curl.setopt(pycurl.USERNAME, unquote_to_bytes(name))
            curl.setopt(pycurl.PASSWORD, unquote_to_bytes(password))
        return curl


class Nodes:
    def __init__(self, urls: str) -> None:
        """A node with no name and password has those of the one before it with its scheme."""
        self.all: list[Node] = []
        self._turns = count()
        credentials: dict[str, str] = {}  # By scheme, so that a password meant for TLS is never sent without it.
        for url in re.split(r"\s*,\s*(?=https?://)", urls):
            parts = _ADDRESS.fullmatch(url)
            assert parts, "The setting's pattern lets nothing else through."
            credentials[parts[1]] = parts[2] or credentials.get(parts[1], "")
            self.all.append(Node(parts[1] + parts[3], credentials[parts[1]]))

    def in_turn(self) -> list[Node]:
        """Those that answer share the requests. The others come last, as a last resort."""
        awake, resting = list[Node](), list[Node]()
        for node in self.all:
            (resting if node.rests_until else awake).append(node)
        for node in resting:
            node.wake_if_due()
        first = next(self._turns) % (len(awake) or 1)
        return awake[first:] + awake[:first] + resting
