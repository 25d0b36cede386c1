"""Writes a transcript as PAGE 2019, with names and other readings as Transkribus tags them."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from lxml import etree
from lxml.builder import ElementMaker

from iiif.text import layout
from search.transcript import Box, Transcript

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def write(transcript: Transcript, image: str, changed: datetime) -> bytes:
    regions = []
    for table, group in groupby(layout.blocks(transcript), lambda block: block.cell and block.cell.table + 1):
        blocks = list(group)
        if table:
            outline = _coords(layout.around(block.box for block in blocks))
            regions.append(_E.TableRegion(outline, *map(_region, blocks), id=f"t{blocks[0].id}"))
        else:
            regions += map(_region, blocks)
    references = [_E.RegionRefIndexed(index=str(n), regionRef=one.get("id", "")) for n, one in enumerate(regions)]
    order = [_E.ReadingOrder(_E.OrderedGroup(*references, id="order"))] if regions else []
    width, height = map(str, transcript.canvas)
    time = changed.isoformat(timespec="seconds")
    root = _E.PcGts(
        _E.Metadata(_E.Creator("Kildesøk"), _E.Created(time), _E.LastChange(time)),
        _E.Page(*order, *regions, imageFilename=image, imageWidth=width, imageHeight=height),
    )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _region(block: layout.Block) -> etree._Element:
    region = _E.TextRegion(_coords(block.box), id=block.id)
    if cell := block.cell:
        place = {"rowIndex": cell.row, "columnIndex": cell.column, "rowSpan": cell.rows, "colSpan": cell.columns}
        region.append(_E.Roles(_E.TableCellRole({name: str(value) for name, value in place.items()})))
    region.extend(map(_line, block.lines))
    return region


def _line(line: layout.Line) -> etree._Element:
    outline = _E.Coords(points=_points(line.polygon)) if len(line.polygon) >= 6 else _coords(line.box)
    baseline = [_E.Baseline(points=_points(line.baseline))] if len(line.baseline) >= 4 else []
    words = (_E.Word(_coords(word.box), _text(word.text), id=word.id) for word in line.words)
    custom = {"custom": tags} if (tags := " ".join(_tags(line))) else {}
    return _E.TextLine(outline, *baseline, *words, _text(line.text), custom, id=line.id)


def _tags(line: layout.Line) -> Iterator[str]:
    """`words` and `hyphenation` are our own, for what runs on into the next line."""
    offset = 0
    for number, word in enumerate(line.words):
        for span in (*word.mentions, *word.alternatives):
            covered = line.words[number : number + span.count]
            reach = f"offset:{offset}; length:{len(' '.join(one.text for one in covered))};"
            reach += f" words:{span.count};" * (span.count > len(covered))
            if span in word.mentions:
                yield f"{span.value} {{{reach}}}"
            else:
                escaped = re.sub(r"[\s;:{}\\\x00-\x1f]", lambda sign: f"\\u{ord(sign[0]):04x}", span.value)
                yield f"unclear {{{reach} alternative:{layout.for_xml(escaped)};}}"
        offset += len(word.text) + 1
    if line.is_declared_broken:
        yield "hyphenation {continued:true;}"


def _text(text: str) -> etree._Element:
    return _E.TextEquiv(_E.Unicode(text))


def _coords(box: Box | None) -> etree._Element:
    x, y, width, height = box or (0, 0, 0, 0)
    return _E.Coords(points=_points([x, y, x + width, y, x + width, y + height, x, y + height]))


def _points(values: list[int]) -> str:
    return " ".join(f"{x},{y}" for x, y in zip(values[::2], values[1::2], strict=True))
