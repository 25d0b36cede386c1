"""What a place that keeps files must do. A name is a relative path, and what it holds never changes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from io import RawIOBase
from pathlib import Path


class StoreUnavailable(OSError):
    """The store does not answer, or refuses us. That is an outage, and no fault of a page's."""


class Store(ABC):
    """Reading a name that is not there raises FileNotFoundError."""

    @abstractmethod
    def size(self, name: str) -> int: ...

    @abstractmethod
    def read(self, name: str, offset: int, length: int) -> bytes: ...

    @abstractmethod
    def open(self, name: str) -> RawIOBase:
        """A seekable file with no buffer: each read fetches that range and no more."""

    @abstractmethod
    def writing(self, name: str) -> AbstractContextManager[Path]:
        """Gives a local path to write to. The name appears only once the file is whole and safe."""

    @abstractmethod
    def names(self, folder: str = "") -> Iterator[str]:
        """Of all files below it."""

    @abstractmethod
    def delete(self, name: str) -> None:
        """Whether or not it is there."""

    def exists(self, name: str) -> bool:
        try:
            self.size(name)
        except FileNotFoundError:
            return False
        return True

    def clear(self, folder: str = "", *, keep: str = "") -> None:
        for name in self.names(folder):
            if name != keep:
                self.delete(name)
