"""Made-up sources for drills. Every page has a word of its own, by which it can be asked for."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

COMMON_WORD = "brandøvelse"
"""On every page."""
BIRTH_DATE, SECRET = "120550", "38271"
MASKED_PAGE = 2
SECRET_MIDDLE = (470, 190)
"""Where the secret lies on that page's scan."""
CLOSED_PAGES = range(3, 6)
_SIZE = (800, 400)
_LETTERS = "bdfgklmnprst"


@dataclass(frozen=True)
class Made:
    folder: Path
    pages: int
    scans: int
    """The first pages have one."""

    @property
    def slug(self) -> str:
        return self.folder.name

    def word(self, number: int) -> str:
        digest = hashlib.sha256(f"{self.slug} {number}".encode()).digest()
        return "".join(_LETTERS[byte % 12] + "aeiou"[byte // 12 % 5] for byte in digest[:7])

    def scan(self, number: int) -> Path:
        return self.folder / f"{number:04}.png"


def make(folder: Path, sources: int = 3, pages: int = 40, scans: int = 3, *, padding: int = 0) -> list[Made]:
    """Sources named after the folder. `padding` adds bytes to each file, so that few pages make several batches."""
    made = [Made(folder / f"{folder.name}-{number + 1}", pages, scans) for number in range(sources)]
    for source in made:
        source.folder.mkdir(parents=True)
        closed = f"{CLOSED_PAGES[0]}-{CLOSED_PAGES[-1]}"
        (source.folder / "source.toml").write_text(f'period = "1960"\nlanguage = "da"\nrestricted = "{closed}"\n')
        for number in range(1, pages + 1):
            _write_page(source, number, padding)
    return made


def _write_page(source: Made, number: int, padding: int) -> None:
    lines = [f"{COMMON_WORD} i sognet", f"her staar {source.word(number)}"]
    if number == MASKED_PAGE:
        lines.append(f"Personnummer {BIRTH_DATE} {SECRET}")
    image, body = Image.new("L", _SIZE, 255), ""
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        x, y, strings = 20, 50 + 60 * row, ""
        for word in line.split():
            strings += f'<String CONTENT="{word}" HPOS="{x}" VPOS="{y}" WIDTH="{20 * len(word)}" HEIGHT="40"/>'
            if number <= source.scans:
                pen.text((x, y), word, 0)
            x += 20 * len(word) + 20
        body += f"<TextLine>{strings}</TextLine>"
    page = f'<Page WIDTH="{_SIZE[0]}" HEIGHT="{_SIZE[1]}"><PrintSpace><TextBlock>{body}</TextBlock></PrintSpace></Page>'
    head = "<Description><MeasurementUnit>pixel</MeasurementUnit></Description>"
    xml = f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">{head}<Layout>{page}</Layout></alto>'
    source.scan(number).with_suffix(".xml").write_text(xml + "\n" * padding, "utf-8")
    if number <= source.scans:
        image.save(source.scan(number))
