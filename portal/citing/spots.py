"""What can be cited or kept: a page, one of its lines, or a region of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import Literal, Self

from django.urls import reverse
from xxhash import xxh3_64_hexdigest

from iiif import addresses, content_state
from search.models import Page
from search.transcript import Box, Transcript

PARAMETERS = ("line", "xywh", "size", "check", "turn", "n")
_SIZE = re.compile(r"([1-9][0-9]{0,8})x([1-9][0-9]{0,8})")
_TURNS = {"90": 90, "180": 180, "270": 270}
_SAME_SHAPE = 0.01  # The most by which a new scan may have grown more one way than the other.
_SAME_PLACE = 0.5  # The share of two boxes that must be common to both.
_LONGEST_ID = 100


@dataclass(frozen=True)
class Spot:
    """The caller has passed its page through the gate. Its text is read from the page as it is now."""

    page: Page
    region: Box | None = None
    line: int | None = None
    """Counted from 0, as the page is now."""
    turn: int = 0
    """Degrees clockwise by which it is shown."""
    is_lost: bool = False
    """Its link named a place that cannot be found on the scan that the page has now."""

    @classmethod
    def parse(cls, page: Page, parameters: Mapping[str, str]) -> Self:
        """A line that is gone gives its box; and what makes no sense, the page.

        `n` is a line's index on the page as it is now, for links that are followed at once.
        """
        turn = _TURNS.get(parameters.get("turn", ""), 0)
        if (index := parameters.get("n", "")).isdecimal():
            return replace(cls.of_line(page, int(index[:9])), turn=turn)
        box = content_state.parse_region(parameters.get("xywh", ""))
        scaled = _scaled(page, box, parameters.get("size", "")) if box else None
        region, is_lost = _on_page(page, scaled), bool(box and not scaled)
        name, check = parameters.get("line", ""), parameters.get("check", "")
        line = _find_line(page.text.transcript, name, region, check, is_lost) if name or check else None
        return replace(cls(page, region, is_lost=is_lost) if line is None else cls.of_line(page, line), turn=turn)

    @classmethod
    def of_line(cls, page: Page, line: int) -> Self:
        transcript = page.text.transcript
        return cls(page, transcript.line_box(line), line) if 0 <= line < len(transcript.lines) else cls(page)

    @cached_property
    def transcript(self) -> Transcript:
        return self.page.text.transcript

    @property
    def kind(self) -> Literal["page", "line", "region"]:
        return "line" if self.line is not None else "region" if self.region else "page"

    @property
    def is_placed(self) -> bool:
        """False of a line whose place on the page is not known."""
        return self.line is None or self.region is not None

    @property
    def parameters(self) -> dict[str, str]:
        """A line is named thrice, as a reload can change its id, a new scan its box, and a correction its text."""
        box = measured(self.page, self.region) if self.region else {}
        turn = {"turn": str(self.turn)} if self.turn else {}
        if self.line is None:
            return box | turn
        name = self.transcript.details.line_ids[self.line][:_LONGEST_ID]
        return {"line": name, **box, "check": _check(self.transcript.lines[self.line]), **turn}

    @property
    def text(self) -> str:
        """With a line feed between lines, except that a table's row stays together."""
        if self.line is not None:
            return self.transcript.lines[self.line]
        lines = _within(self.transcript, self.region) if self.region else enumerate(self.transcript.lines)
        cells = self.transcript.details.cells
        rows = groupby(lines, lambda one: (cell.table, cell.row) if (cell := cells.get(one[0])) else one[0])
        return "\n".join(" | ".join(text for _, text in row) for _, row in rows)

    @property
    def address(self) -> str:
        return addresses.absolute(self.path("permanent"))

    def path(self, route: str, *arguments: object) -> str:
        """Of a route that takes a page's id first."""
        return reverse(route, args=[self.page.id, *arguments], query=self.parameters).replace("%2C", ",")


def measured(page: Page, box: Box) -> dict[str, str]:
    """The parameters of a box. They say how large the page was, as it may be scanned again."""
    return {"xywh": ",".join(map(str, box)), "size": f"{page.width}x{page.height}"}


def _scaled(page: Page, box: Box, size: str) -> Box | None:
    """None if the page has another shape now: it is cut or turned anew, so the box could be anywhere."""
    if not (then := _SIZE.fullmatch(size)):
        return box
    across, down = page.width / int(then[1]), page.height / int(then[2])
    if abs(across - down) > _SAME_SHAPE * across:
        return None
    x, y, width, height = box
    return round(x * across), round(y * down), ceil(width * across), ceil(height * down)


def _on_page(page: Page, box: Box | None) -> Box | None:
    if not box:
        return None
    x, y, width, height = box
    width, height = min(width, page.width - x), min(height, page.height - y)
    return (x, y, width, height) if width > 0 and height > 0 else None


def _check(text: str) -> str:
    """Of the letters alone, so that it says nothing of a number that is masked later."""
    return xxh3_64_hexdigest("".join(filter(str.isalpha, text)).encode())[:4]


def _find_line(transcript: Transcript, name: str, box: Box | None, check: str, is_box_lost: bool) -> int | None:
    """The line that most of the three signs point to."""
    checked = {line for line, text in enumerate(transcript.lines) if check and _check(text) == check}
    found = []
    for line, own_name in enumerate(transcript.details.line_ids):
        own_box, is_named = transcript.line_box(line), own_name[:_LONGEST_ID] == name
        overlap = _overlap(box, own_box) if box and own_box else 0
        is_there, reads_alike = overlap >= _SAME_PLACE, line in checked
        signs = is_there + reads_alike + is_named
        is_unplaced = not (box and own_box)
        # Ids may be mere counts, so one alone does not outweigh a box that lies elsewhere.
        if signs > 1 or is_there or (is_unplaced and ((is_named and not is_box_lost) or checked == {line})):
            found.append((signs, overlap, reads_alike, -line))
    return -max(found)[-1] if found else None


def _overlap(one: Box, other: Box) -> float:
    across = min(one[0] + one[2], other[0] + other[2]) - max(one[0], other[0])
    down = min(one[1] + one[3], other[1] + other[3]) - max(one[1], other[1])
    common = max(across, 0) * max(down, 0)
    return common / (one[2] * one[3] + other[2] * other[3] - common)


def _within(transcript: Transcript, region: Box) -> Iterator[tuple[int, str]]:
    """Of each line, the words whose middles lie in the region."""
    left, top, width, height = region
    for line, text in enumerate(transcript.lines):
        words = [
            word
            for number, word in enumerate(text.split(), transcript.starts[line])
            if (box := transcript.box(number, number))
            and 0 <= box[0] + box[2] / 2 - left <= width
            and 0 <= box[1] + box[3] / 2 - top <= height
        ]
        if words:
            yield line, " ".join(words)
