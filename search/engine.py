"""The connection to OpenSearch."""

import threading
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any
from urllib.parse import urlencode

import msgspec
import opensearchpy
import pycurl
from django.conf import settings

_TIMEOUT_SECONDS = 60
_SEARCH_SECONDS = 10


class _Serializer(opensearchpy.JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        return data if isinstance(data, bytes | str) else msgspec.json.encode(data)


class _Connection(opensearchpy.Connection):
    """Through libcurl: Python's own HTTP client takes half as long as OpenSearch does to answer a search."""

    def __init__(self, http_auth: str = "", **options: Any) -> None:
        super().__init__(**options)
        self._credentials = http_auth
        self._threads = threading.local()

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
        curl = self._handle()
        curl.setopt(pycurl.URL, f"{self.host}{self.url_prefix}{url}{'?' + urlencode(params) if params else ''}")
        curl.setopt(pycurl.POSTFIELDS, body or b"")
        curl.setopt(pycurl.NOBODY, method == "HEAD")
        if method != "HEAD":
            curl.setopt(pycurl.POST, True)
        curl.setopt(pycurl.CUSTOMREQUEST, method)
        curl.setopt(pycurl.TIMEOUT, int(timeout or _TIMEOUT_SECONDS))
        try:
            answer = curl.perform_rs()
        except pycurl.error as error:
            code, cause = tuple[Any, ...](error.args)
            is_late = code == pycurl.E_OPERATION_TIMEDOUT
            kind = opensearchpy.ConnectionTimeout if is_late else opensearchpy.ConnectionError
            raise kind("N/A", cause, error) from error
        status: int = curl.getinfo(pycurl.RESPONSE_CODE)
        if status >= 300 and status not in ignore:
            self._raise_error(status, answer)
        return status, {}, answer

    def _handle(self) -> pycurl.Curl:
        curl: pycurl.Curl | None = getattr(self._threads, "curl", None)
        if curl is None:
            curl = self._threads.curl = pycurl.Curl()
            curl.setopt(pycurl.HTTPHEADER, ["Content-Type: application/json", "Expect:"])
            curl.setopt(pycurl.PROXY, "")
            curl.setopt(pycurl.NOSIGNAL, True)
            if self._credentials:
                curl.setopt(pycurl.USERPWD, self._credentials)
        return curl


def connect(url: str) -> opensearchpy.OpenSearch:
    return opensearchpy.OpenSearch(url, connection_class=_Connection, serializer=_Serializer(), max_retries=1)


@cache
def client() -> opensearchpy.OpenSearch:
    return connect(str(settings.OPENSEARCH_URL))


def line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def post(path: str, body: object) -> Any:
    """One request, past the client's layers; they are for calls where 50 µs do not count."""
    _, _, answer = (
        client()
        .transport.get_connection()
        .perform_request("POST", path, body=msgspec.json.encode(body), timeout=_SEARCH_SECONDS)
    )
    return msgspec.json.decode(answer)
