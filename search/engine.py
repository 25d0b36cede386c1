"""The connection to OpenSearch."""

import time
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, cast
from urllib.parse import urlencode

import msgspec
import opensearchpy
import pycurl
from django.conf import settings

from search.nodes import PATIENCE_SECONDS, Node, Nodes

_TIMEOUT_SECONDS = 60
_SEARCH_SECONDS = 10
_NOT_LET_IN = "the name or password in OPENSEARCH_URL is refused"
_AWAY = (502, 503, 504)  # From a node that is starting or cut off, or from a proxy in front of a dead one.
_encode_lines = msgspec.json.Encoder().encode_lines


class _Serializer(opensearchpy.JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        return data if isinstance(data, bytes | str) else msgspec.json.encode(data)


class _Connection(opensearchpy.Connection):
    """Through libcurl: Python's own HTTP client takes half as long as OpenSearch does to answer a search."""

    def __init__(self, nodes: Nodes, **options: Any) -> None:
        super().__init__(**options)
        self.nodes = nodes
        self.only = nodes.all[0] if len(nodes.all) == 1 else None

    def perform_request(
        self,
        method: str,
        url: str,
        params: Mapping[str, Any] | None = None,
        body: bytes | None = None,
        timeout: float | None = None,
        ignore: Collection[int] = (),
        headers: Mapping[str, str] | None = None,
    ) -> tuple[int, Mapping[str, str], str]:
        request = method, f"{url}?{urlencode(params)}" if params else url, body, timeout or _TIMEOUT_SECONDS
        status, answer = _send(self.only, *request) if self.only else self._send_to_any(*request)
        if status >= 300 and status not in ignore:
            self._raise_error(status, _NOT_LET_IN if status == 401 else answer)
        return status, {}, answer

    def _send_to_any(self, method: str, path: str, body: bytes | None, seconds: float) -> tuple[int, str]:
        """Every request of ours can be made twice without harm."""
        failure: opensearchpy.TransportError
        for node in self.nodes.in_turn():
            curl = node.handle()
            curl.setopt(pycurl.CONNECTTIMEOUT_MS, int(PATIENCE_SECONDS * 1000))
            curl.setopt(pycurl.NOPROGRESS, False)
            curl.setopt(pycurl.XFERINFOFUNCTION, _watch(node))
            deadline = time.monotonic() + int(seconds) - 0.1
            try:
                status, answer = _send(node, method, path, body, seconds)
            except opensearchpy.ConnectionError as error:
                if time.monotonic() > deadline:  # The request is slow, and would be as slow elsewhere.
                    raise
                failure = opensearchpy.ConnectionError(*error.args)
            else:
                if status not in _AWAY:
                    node.rests_until = 0
                    return status, answer
                failure = opensearchpy.TransportError(status, f"{node.address} answers with status {status}")
            node.rest(failure.error)
        raise failure


def _watch(node: Node) -> Callable[..., bool]:
    """Tells a node that hangs from a request that takes long. libcurl calls it each second, and gives up on True."""
    due = time.monotonic() + PATIENCE_SECONDS / 2

    def hangs(*progress: int) -> bool:
        nonlocal due
        if time.monotonic() < due:
            return False
        is_alive = node.is_alive()
        due = time.monotonic() + PATIENCE_SECONDS
        return not is_alive

    return hangs


def _send(node: Node, method: str, path: str, body: bytes | None, seconds: float) -> tuple[int, str]:
    if node.is_silent and path != "/":
        raise opensearchpy.ConnectionError("N/A", "it hangs", None)
    curl = node.handle()
    curl.setopt(pycurl.URL, node.address + path)
    curl.setopt(pycurl.POSTFIELDS, body or b"")
    curl.setopt(pycurl.NOBODY, method == "HEAD")
    if method != "HEAD":
        curl.setopt(pycurl.POST, True)
    curl.setopt(pycurl.CUSTOMREQUEST, method)
    curl.setopt(pycurl.TIMEOUT, int(seconds))
    try:
        answer = curl.perform_rs()
    except pycurl.error as error:
        code, cause = tuple[Any, ...](error.args)
        kind = opensearchpy.ConnectionTimeout if code == pycurl.E_OPERATION_TIMEDOUT else opensearchpy.ConnectionError
        raise kind("N/A", "it hangs" if code == pycurl.E_ABORTED_BY_CALLBACK else cause, error) from error
    return curl.getinfo(pycurl.RESPONSE_CODE), answer


def connect(urls: str) -> opensearchpy.OpenSearch:
    """The client is told of no address, so no password can reach its logs and messages."""
    return opensearchpy.OpenSearch(
        nodes=Nodes(urls), connection_class=_Connection, serializer=_Serializer(), max_retries=1
    )


@cache
def client() -> opensearchpy.OpenSearch:
    return connect(str(settings.OPENSEARCH_URL))


def nodes() -> list[Node]:
    return _connection().nodes.all


def ping(node: Node, seconds: float) -> None:
    _send(node, "HEAD", "/", None, seconds)


def _connection() -> _Connection:
    return cast("_Connection", client().transport.get_connection())


def line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def is_one_node() -> bool:
    return _connection().only is not None


def post(path: str, *lines: object) -> Any:
    """A search, past the client's layers; they are for calls where 50 µs do not count."""
    _, _, answer = _connection().perform_request("POST", path, body=_encode_lines(lines), timeout=_SEARCH_SECONDS)
    return msgspec.json.decode(answer)
