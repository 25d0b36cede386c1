"""Fetches spaCy's pipelines from conda-forge, once for all homes. Only their data is unpacked."""

import fcntl
import hashlib
import shutil
import sys
import tarfile
import tempfile
import zipfile
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.request import urlopen

from django.conf import settings

from indexer.analysis.entities import ModelUnavailable

_VERSION = "3.8.0"
_PACKAGE = "noarch/spacy-model-{name}-pyhd8ed1ab_0.conda"
_SHA256 = {
    "nb": "7fd8bb1e0de8edaa79de0dd51cae52d70b94180e484964eba0cfb27344c09bad",
    "da": "0b3bf4552567df6336f000f72794e5ade5431ac79932a81cde13301e2564c5df",
    "sv": "e22f2b0f72d09c9a4c0c649181b868e45c1921ff0a6547a52ca904d38e2cb921",
}
LANGUAGES = tuple(_SHA256)
_PATIENCE_SECONDS = 60


def pipeline(language: str) -> Path:
    """The folder that holds it, fetched if need be."""
    name = f"{language}_core_news_md-{_VERSION}"
    folder: Path = settings.LEXICON_ROOT / name
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                print(f"Fetching the name model {name} (needed only once) …", file=sys.stderr)
                _fetch(_channel() + _PACKAGE.format(name=name), _SHA256[language], folder)
    except (OSError, HTTPException) as error:
        advice = f"Check the network and the free space in {folder.parent}."
        raise ModelUnavailable(f"Could not fetch the name model {name} ({error}). {advice}") from error
    return folder


def _channel() -> str:
    from rattler import Channel

    return Channel("conda-forge").base_url


def _fetch(address: str, sha256: str, folder: Path) -> None:
    draft = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    with tempfile.TemporaryFile(dir=folder.parent) as package:
        with urlopen(address, timeout=_PATIENCE_SECONDS) as response:
            shutil.copyfileobj(response, package)
        package.seek(0)
        if hashlib.file_digest(package, "sha256").hexdigest() != sha256:
            raise OSError("what came does not have the expected checksum")
        _unpack(package, folder.name, draft)
    draft.rename(folder)


def _unpack(package: IO[bytes], inner_folder: str, draft: Path) -> None:
    with zipfile.ZipFile(package) as outer:
        packed = outer.open(next(name for name in outer.namelist() if name.startswith("pkg-")))
        with tarfile.open(fileobj=packed, mode="r|zst") as members:
            for member in members:
                parts = PurePosixPath(member.name).parts
                if inner_folder in parts[:-1] and (content := members.extractfile(member)):
                    path = draft.joinpath(*parts[parts.index(inner_folder) + 1 :])
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.read())
