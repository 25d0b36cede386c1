"""Files in an S3-compatible bucket. The client knows one address and one key, and looks nowhere else for either."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import urllib3
from minio import Minio, S3Error
from minio.error import MinioException

from iiif.stores.base import Store, StoreUnavailable

_PART_BYTES = 16 * 2**20
_TIMEOUT = urllib3.Timeout(connect=2, read=15)
_RETRY = urllib3.Retry(2, read=1, redirect=0, status_forcelist=[500, 502, 503, 504], respect_retry_after_header=False)


class Bucket(Store):
    def __init__(self, url: str, area: str) -> None:
        """`area` is a folder below the address's own prefix."""
        parts = urlsplit(url)
        self._url, self._host = url, parts.netloc.rpartition("@")[2]
        self._bucket, _, self._prefix = f"{parts.path.strip('/')}/{area}/".partition("/")

    def __str__(self) -> str:
        return f"{self._host}/{self._bucket}/{self._prefix}"

    def size(self, name: str) -> int:
        # The answer to HEAD has no body, so it cannot tell a missing file from a missing bucket.
        with self._asking(name) as client:
            try:
                response = client.get_object(self._bucket, self._prefix + name, length=1)
            except S3Error as error:
                if error.code == "InvalidRange":
                    return 0
                raise
            whole = len(response.data)
            return int(response.headers.get("Content-Range", f"/{whole}").rpartition("/")[2])

    def read(self, name: str, offset: int, length: int) -> bytes:
        with self._asking(name) as client:
            return client.get_object(self._bucket, self._prefix + name, offset, length).data if length else b""

    def open(self, name: str) -> io.RawIOBase:
        return _Ranges(self, name)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            yield (draft := Path(folder, "draft"))
            with self._asking() as client:
                key = self._prefix + name
                client.fput_object(self._bucket, key, str(draft), part_size=_PART_BYTES, num_parallel_uploads=1)

    def names(self, folder: str = "") -> Iterator[str]:
        with self._asking() as client:
            for one in client.list_objects(self._bucket, self._prefix + (folder and f"{folder}/"), recursive=True):
                if one.object_name and not one.is_dir:
                    yield one.object_name.removeprefix(self._prefix)

    def delete(self, name: str) -> None:
        with self._asking() as client:
            client.remove_object(self._bucket, self._prefix + name)

    @contextmanager
    def _asking(self, name: str = "") -> Iterator[Minio]:
        try:
            yield _client(self._url, os.getpid())
        except S3Error as error:
            if name and error.code == "NoSuchKey":
                raise FileNotFoundError(f"{self}{name} is missing") from None
            raise StoreUnavailable(f"The S3 store {self} refuses: {error.code}.") from None
        except (MinioException, urllib3.exceptions.HTTPError) as error:
            cause = getattr(error, "reason", None) or error
            raise StoreUnavailable(f"The S3 store {self} does not answer: {str(cause)[:200]}") from None


class _Ranges(io.RawIOBase):
    def __init__(self, bucket: Bucket, name: str) -> None:
        self._bucket, self._name, self._at = bucket, name, 0
        self._size: int | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            if self._size is None:
                self._size = self._bucket.size(self._name)
            offset += self._size
        self._at = offset + (self._at if whence == os.SEEK_CUR else 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        length = len(buffer) if self._size is None else max(min(len(buffer), self._size - self._at), 0)
        content = self._bucket.read(self._name, self._at, length)
        buffer[: len(content)] = content
        self._at += len(content)
        if len(content) < length:
            self._size = self._at
        return len(content)


@cache
def _client(url: str, process: int) -> Minio:
    """One for each process, as connections must not be shared across a fork."""
    parts = urlsplit(url)
    return Minio(
        parts.netloc.rpartition("@")[2],
        access_key=unquote(parts.username or ""),
        secret_key=unquote(parts.password or ""),
        secure=parts.scheme == "https",
        region=dict(parse_qsl(parts.query)).get("region", "us-east-1"),
        http_client=urllib3.PoolManager(maxsize=16, timeout=_TIMEOUT, retries=_RETRY),
    )
