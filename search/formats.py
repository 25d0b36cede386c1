"""Every packed value says which version of its format it has, so that a newer one is refused and never misread."""

from typing import Any

import msgspec


class NewerFormat(Exception):
    def __init__(self, what: str, found: int, known: int) -> None:
        super().__init__(
            f"A newer Kildesøk has written this {what}: it has format {found}, and this one reads up to {known}. "
            "Upgrade this one."
        )


class Format[Value]:
    """A MessagePack array of the version and the value. Raise the version with a migration that rewrites the rows."""

    def __init__(self, what: str, version: int, shape: type[Value]) -> None:
        self.what, self.version = what, version
        pair: Any = tuple
        self._decode = msgspec.msgpack.Decoder(pair[int, shape]).decode

    def pack(self, value: Value) -> bytes:
        return msgspec.msgpack.encode((self.version, value))

    def unpack(self, packed: bytes | memoryview) -> Value:
        if packed[1] > self.version:
            raise NewerFormat(self.what, packed[1], self.version)
        value: Value = self._decode(packed)[1]
        return value
