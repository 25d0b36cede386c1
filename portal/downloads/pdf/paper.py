"""One sheet of a PDF and what is written on it, in points from its lower left corner."""

import re
import zlib
from collections.abc import Iterator

import msgspec

from portal.downloads.pdf import font
from search.transcript import MASK

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")


class Picture(msgspec.Struct, array_like=True):
    jpeg: bytes
    width: int
    height: int
    is_grey: bool


class Sheet(msgspec.Struct, array_like=True):
    width: float
    height: float
    content: bytes
    """Deflated. It calls its font F and its picture Scan."""
    characters: str
    rare: str
    """The characters that it has lent the font's spare codes to, in order."""
    picture: Picture | None
    label: str
    link: str
    link_height: float


class Paper:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._steps: list[str] = []
        self._characters: set[str] = set()
        self._rare: dict[str, int] = {}
        self._picture: Picture | None = None

    def paste(self, picture: Picture, x: float, y: float, width: float, height: float) -> None:
        self._picture = picture
        self._steps.append(f"q {width:.2f} 0 0 {height:.2f} {x:.2f} {y:.2f} cm /Scan Do Q")

    def write(self, text: str, x: float, y: float, size: float) -> None:
        """The font has no sign for a mask, so that is painted."""
        self._steps.append(f"BT /F {size:.2f} Tf {x:.2f} {y:.2f} Td <{self._encoded(text)}> Tj ET")
        for run in re.finditer(f"{MASK}+", text):
            left, length = x + font.width(text[: run.start()]) * size, font.width(run[0]) * size
            self._steps.append(f"{left:.2f} {y - font.DESCENT * size:.2f} {length:.2f} {size:.2f} re f")

    def rule(self, x: float, y: float, length: float) -> None:
        self._steps.append(f"q 0.75 g {x:.2f} {y:.2f} {length:.2f} 0.3 re f Q")

    def hide(self, word: str, x: float, y: float, size: float, length: float, heading: tuple[int, int]) -> None:
        """Writes a word invisibly, stretched to a length. A space after it reaches beyond that."""
        stretch, (across, up) = 100 * length / (max(font.width(word.rstrip(" ")), 0.1) * size), heading
        self._steps.append(
            f"q BT 3 Tr /F {size:.2f} Tf {stretch:.1f} Tz {across} {up} {-up} {across} {x:.2f} {y:.2f} Tm "
            f"<{self._encoded(word)}> Tj ET Q"
        )

    def sheet(self, label: str, link: str, link_height: float) -> Sheet:
        content, characters = zlib.compress("\n".join(self._steps).encode()), "".join(self._characters)
        rare = "".join(self._rare)
        return Sheet(self.width, self.height, content, characters, rare, self._picture, label, link, link_height)

    def _encoded(self, text: str) -> str:
        return "".join(f"{self._code(char):04x}" for char in _UNPRINTABLE.sub("\ufffd", text))

    def _code(self, char: str) -> int:
        if ord(char) < 2**16:
            self._characters.add(char)
            return ord(char)
        if char not in self._rare and len(self._rare) == len(font.SPARE_CODES):
            return self._code("\ufffd")
        return self._rare.setdefault(char, font.SPARE_CODES.start + len(self._rare))


def wrapped(text: str, size: float, width: float) -> Iterator[str]:
    """Broken at spaces, and within a word that is longer than a line."""
    line, room = "", width / size
    for word in text.split(" "):
        if line and font.width(f"{line} {word}") > room:
            yield line
            line = ""
        line = f"{line} {word}" if line else word
        if font.width(line) > room:
            whole, line, used = line, "", 0.0
            for char in whole:
                if used + font.width(char) > room:
                    yield line
                    line, used = "", 0
                line, used = line + char, used + font.width(char)
    yield line
