"""Fetches from other archives' servers: politely, within limits, and never from a private address unasked."""

import ipaddress
import socket
import time
import zlib
from collections.abc import Collection
from urllib.parse import urljoin

import urllib3
from django.conf import settings
from urllib3.util import Retry, Url, parse_url

from search import database

_TIMEOUT = urllib3.Timeout(connect=10, read=30)
_LONGEST_SECONDS = 300
_MOST_REDIRECTS = 5
_RETRY = Retry(
    3,
    redirect=False,
    backoff_factor=1,
    status_forcelist=(429, 500, 502, 503, 504),
    retry_after_max=60,
    raise_on_status=False,
)
_HEADERS = {"User-Agent": "Kildesok (archive search; IIIF harvester)", "Accept-Encoding": "gzip"}
_POOLS = urllib3.PoolManager()


class FetchError(Exception):
    """The cause, to follow the address."""


class Forbidden(FetchError):
    pass


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def host_of(url: str) -> str:
    """With the port: naming one server on a machine does not open the others."""
    parts = _parse(url)
    return f"{parts.host}:{_port(parts)}"


def fetch(url: str, named_hosts: Collection[str], most_bytes: int) -> tuple[bytes, str]:
    """The body, and the address that it came from in the end."""
    for _ in range(_MOST_REDIRECTS + 1):
        address = check(url, named_hosts)
        # Workers on every machine take turns at a server.
        with database.locked(database.Lock.HOST, zlib.crc32(host_of(url).encode())):
            turn_ends = time.monotonic() + 1 / settings.FETCH_RATE
            try:
                body, location = _get(_parse(url), address, most_bytes)
            except urllib3.exceptions.HTTPError as error:
                cause = getattr(error, "reason", None) or error
                is_slow = type(cause).__name__.endswith("TimeoutError")
                raise FetchError(
                    "the server does not answer"
                    if is_slow
                    else f"the connection failed ({str(cause).rpartition(': ')[2]})"
                ) from error
            finally:
                time.sleep(max(turn_ends - time.monotonic(), 0))
        if not location:
            return body, url
        url = urljoin(url, location)
    raise FetchError("it redirects too many times")


def check(url: str, named_hosts: Collection[str]) -> str:
    """The IP address to connect to. It is the one that was checked, whatever the name resolves to later."""
    parts = _parse(url)
    try:
        found = socket.getaddrinfo((parts.host or "").strip("[]"), _port(parts), type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise FetchError(f"there is no server named {parts.host}") from error
    addresses = sorted((ipaddress.ip_address(one[4][0]) for one in found), key=lambda address: address.version)
    host = host_of(url)
    if host not in (*named_hosts, *settings.TRUSTED_HOSTS) and not all(map(is_public, addresses)):
        raise Forbidden(f"{host} is a private address; to allow it, add it to KILDESOK_TRUSTED_HOSTS")
    return str(addresses[0])


def is_public(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if address in ipaddress.ip_network("64:ff9b::/96"):
            return is_public(ipaddress.IPv4Address(int(address) % 2**32))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
    return address.is_global and not address.is_multicast and not address.is_reserved


def _get(url: Url, address: str, most_bytes: int) -> tuple[bytes, str]:
    identity = {"server_hostname": url.host, "assert_hostname": url.host} if url.scheme == "https" else {}
    pool = _POOLS.connection_from_host(address, _port(url), url.scheme, identity)
    headers = {**_HEADERS, "Host": url.netloc or ""}
    deadline = time.monotonic() + _LONGEST_SECONDS
    options = {"redirect": False, "preload_content": False}
    with pool.urlopen("GET", url.request_uri, None, headers, _RETRY, timeout=_TIMEOUT, **options) as response:
        if location := response.get_redirect_location():
            return b"", location
        if response.status != 200:
            raise FetchError(f"the server answers {response.status} {response.reason}")
        body = bytearray()
        while chunk := response.read1(2**16, decode_content=True):
            body += chunk
            if len(body) + (response.length_remaining or 0) > most_bytes:
                raise FetchError(f"it is larger than the limit of {most_bytes:,} bytes")
            if time.monotonic() > deadline:
                raise FetchError(f"it takes more than {_LONGEST_SECONDS} seconds to arrive")
        return bytes(body), ""


def _parse(url: str) -> Url:
    try:
        if is_address(url) and (parts := parse_url(url)).host:
            return parts
    except urllib3.exceptions.LocationParseError:
        pass
    raise Forbidden("only http and https addresses are fetched")


def _port(url: Url) -> int:
    return url.port or (443 if url.scheme == "https" else 80)
