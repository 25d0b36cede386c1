"""Finds the files in what was named: a file, a folder, an archive, an address, or the name of a GeoNames dump."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from iiif import fetching
from indexer.describing.tables import Opener
from indexer.finding import names
from indexer.limits import Refusal

GEONAMES_URL = "https://download.geonames.org/export/dump/"
_GEONAMES_DUMP = re.compile(r"[A-Za-z]{2}|cities(?:500|1000|5000|15000)|allCountries")
_NOT_DATA = re.compile(r"(?i)^[.~]|readme|licen[cs]e|\.(?:md|pdf|xsd|gfs|html)$")
_MOST_DOWNLOADED = 1_000_000_000


class File(NamedTuple):
    label: str
    name: str
    open: Opener

    @property
    def dataset(self) -> str:
        return Path(self.name).stem

    @property
    def is_data(self) -> bool:
        return not _NOT_DATA.search(self.name)


def is_known(given: str) -> bool:
    return bool(given) and (fetching.is_address(given) or Path(given).exists() or bool(_GEONAMES_DUMP.fullmatch(given)))


def in_folder(given: str) -> list[str]:
    if not Path(given).is_dir():
        return [given]
    return sorted(str(path) for path in Path(given).rglob("*") if path.is_file()) or [given]


def files(given: str, geonames_url: str = GEONAMES_URL) -> Iterator[File]:
    if Path(given).is_dir():
        raise Refusal("the folder is empty")
    if Path(given).exists():
        yield from _unpacked(File(given, names.readable(Path(given).name), lambda: open(given, "rb")))  # noqa: SIM115
        return
    dump = given.upper() if len(given) == 2 else given
    url = given if fetching.is_address(given) else f"{geonames_url.rstrip('/')}/{dump}.zip"
    try:
        content, _ = fetching.fetch(url, [fetching.host_of(url)], _MOST_DOWNLOADED)
    except fetching.FetchError as error:
        raise Refusal(f"{url}: {error}. You can download it elsewhere, and name the file") from error
    yield from _unpacked(File(given, names.base_name(url), partial(io.BytesIO, content)))


def _unpacked(file: File) -> Iterator[File]:
    if file.name.lower().endswith(".gz"):
        yield File(file.label, file.name[:-3], partial(_gunzipped, file.open))
    elif file.name.lower().endswith(".zip"):
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            paths = [path for path in archive.namelist() if not path.endswith("/")]
            members = [
                File(f"{file.label}/{path}", names.base_name(path), partial(archive.open, path)) for path in paths
            ]
            if not any(member.is_data for member in members):
                raise Refusal("it holds no file of names")
            yield from (member for member in members if member.is_data)
    else:
        yield file


def _gunzipped(opener: Opener) -> IO[bytes]:
    stream = opener()
    unpacked = gzip.GzipFile(fileobj=stream)
    unpacked.myfileobj = cast(io.FileIO, stream)  # So that it is closed with it.
    return cast(IO[bytes], unpacked)
