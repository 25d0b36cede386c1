"""A backup on disk: a tar archive, and after its end a line with its format and a checksum of all before."""

import io
import os
import re
import tarfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from xxhash import xxh3_128

from portal.services.home import SetupError
from search.formats import NewerFormat

FORMAT = 1
MANIFEST = "kildesok-backup.json"
"""The first member. A tar archive begins with its first member's name, so this is how the file is known."""
CHUNK = 8 * 2**20
_END = re.compile(rb"\nkildesok-backup (\d{4}) ([0-9a-f]{32})\n")
_END_BYTES = 55

Progress = Callable[[str, int], None]
"""Is told what is being done, and how many bytes further it has come."""


class _Summed:
    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.checksum, self.tell = file, xxh3_128(), file.tell

    def write(self, content: bytes) -> int:
        self.checksum.update(content)
        return self.file.write(content)


class Writer:
    def __init__(self, file: IO[bytes], progress: Progress) -> None:
        summed: Any = _Summed(file)
        self._summed = summed
        self._tar, self._progress = tarfile.TarFile(mode="w", fileobj=summed, copybufsize=CHUNK), progress

    def add(self, name: str, content: bytes) -> None:
        self.copy(name, io.BytesIO(content), len(content))

    def copy(self, name: str, content: IO[bytes] | io.RawIOBase, size: int) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = size, 0o600, int(time.time())
        self._tar.addfile(member, content)
        self._tar.members.clear()  # type: ignore[attr-defined]  # It would remember every member.
        self._progress(f"Saving {name.partition('/')[0]}", size)

    def end(self) -> None:
        self._tar.close()
        self._summed.file.write(f"\nkildesok-backup {FORMAT:04} {self._summed.checksum.hexdigest()}\n".encode())


def check_target(path: Path, *, overwrites: bool) -> None:
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise SetupError(f"{path} is not a plain file. Name the file to write.")
    if path.exists() and not overwrites:
        raise SetupError(f"{path} exists. Choose another name, or add --overwrite.")


@contextmanager
def writing(path: Path, progress: Progress, *, overwrites: bool) -> Iterator[Writer]:
    """The file gets its name only when it is whole and on disk."""
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)  # Left by one that was killed.
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            yield (writer := Writer(file, progress))
            writer.end()
            file.flush()
            os.fsync(file.fileno())
        check_target(path, overwrites=overwrites)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@contextmanager
def opened(path: Path) -> Iterator[Reader]:
    if not path.is_file():
        raise SetupError(f"There is no file {path}.")
    if not os.access(path, os.R_OK):
        raise SetupError(f"{path} cannot be read. A backup is readable only by the user who made it.")
    with path.open("rb") as file:
        yield Reader(path, file)


class Reader:
    """Making one looks only at the file's ends."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path, self._file = path, file
        if file.read(len(MANIFEST)) != MANIFEST.encode():
            raise SetupError(f"{path} is not a Kildesøk backup. If it is compressed or encrypted, undo that first.")
        self.size = file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
        if not (end := _END.fullmatch(file.read())):
            raise SetupError(f"{path} is cut short, or its end is damaged. Copy it again, or use another backup.")
        if int(end[1]) > FORMAT:
            raise SetupError(str(NewerFormat("backup", int(end[1]), FORMAT)))
        self.checksum = end[2].decode()

    def verify(self, progress: Progress) -> None:
        self._file.seek(0)
        checksum = xxh3_128()
        for start in range(0, self.size, CHUNK):
            checksum.update(content := self._file.read(min(CHUNK, self.size - start)))
            progress("Checking the file", len(content))
        if checksum.hexdigest() != self.checksum:
            raise SetupError(f"{self.path} is damaged: its checksum is wrong. Copy it again, or use another backup.")

    def members(self) -> Iterator[tuple[str, IO[bytes]]]:
        self._file.seek(0)
        with tarfile.open(fileobj=self._file, mode="r:") as tar:
            while member := tar.next():
                if not member.isfile() or {"", ".", ".."} & set(member.name.split("/")):
                    raise SetupError(f"{self.path} holds {member.name!r}, which no backup does.")
                if content := tar.extractfile(member):
                    yield member.name, content
                tar.members.clear()  # type: ignore[attr-defined]
