"""Writes a transcript as HTML, and its lines and hits as shapes to lay over the scan.

This is not a template, because a newspaper page has thousands of lines and a template would take ten times as long.
"""

from collections import defaultdict
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from portal.views import tables
from search.excerpts import locate
from search.hits import Match
from search.transcript import STARTS_BLOCK, Box, Transcript

_SCROLL_HERE = '<noscript><a tabindex="-1" autofocus></a></noscript>'


def as_html(
    transcript: Transcript, matches: list[Match], current: int | None, selected: int | None = None
) -> SafeString:
    lines, cells = _marked_lines(transcript, matches, current, selected), transcript.details.cells
    parts = []
    for table, group in groupby(range(len(lines)), key=lambda n: cells[n].table if n in cells else None):
        numbers = list(group)
        if table is None:
            text = "".join(
                "</p><p>" * (n != numbers[0] and transcript.flags[n] & STARTS_BLOCK) + lines[n] for n in numbers
            )
            parts.append(f"<p>{text}</p>")
        else:
            rows = "".join(tables.rows((cells[n], lines[n]) for n in numbers))
            label = escape(_("Table"))
            box = f'class="table" tabindex="0" role="group" aria-label="{label}"'
            parts.append(f"<div {box}><table>{rows}</table></div>")
    return SafeString("".join(parts))


def as_svg(transcript: Transcript, matches: list[Match], current: int | None, selected: int | None) -> SafeString:
    lines = (
        _rectangle(box, _line_attributes(n, selected))
        for n in range(len(transcript.lines))
        if (box := transcript.line_box(n))
    )
    hits = (
        _rectangle(box, _hit_attributes(number, current))
        for number, match in enumerate(matches, 1)
        for box in transcript.boxes(match.first_word, match.last_word)
    )
    return SafeString("".join([*lines, *hits]))


def _rectangle(box: Box, attributes: str) -> str:
    x, y, width, height = box
    return f'<rect {attributes} x="{x}" y="{y}" width="{width}" height="{height}"/>'


def _line_attributes(number: int, selected: int | None) -> str:
    return f'class="line{" selected" * (number == selected)}" data-line="{number}"'


def _hit_attributes(number: int, current: int | None) -> str:
    return f'class="hit{" current" * (number == current)}" data-hit="{number}"'


def _marked_lines(transcript: Transcript, matches: list[Match], current: int | None, selected: int | None) -> list[str]:
    marks = defaultdict(list)
    for number, match in enumerate(matches, 1):
        first, start, last, end = locate(transcript, match)
        for line in range(first, last + 1):
            begins, ends = start if line == first else 0, end if line == last else len(transcript.lines[line])
            marks[line].append((begins, ends, number))
    written = []
    for line, text in enumerate(transcript.lines):
        html, done = "", 0
        for start, end, number in marks.get(line, ()):
            if end > (start := max(start, done)):
                html += escape(text[done:start]) + _SCROLL_HERE * (number == current)
                html += f"<mark {_hit_attributes(number, current)}>{escape(text[start:end])}</mark>"
                done = end
        html = _SCROLL_HERE * (line == selected) + html + escape(text[done:])
        written.append(f"<span {_line_attributes(line, selected)}>{html}</span>\n")
    return written
