"""Writes a transcript as ALTO 4."""

from lxml import etree
from lxml.builder import ElementMaker

from iiif.text import layout
from search.transcript import Box, Transcript

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def write(transcript: Transcript, number: int, image: str) -> bytes:
    tags = {
        word: f"t{index}"
        for index, span in enumerate(transcript.details.mentions)
        for word in range(span.word, span.word + span.count)
    }
    words, count, follows_break, blocks = transcript.words(), 0, False, []
    for block in layout.blocks(transcript):
        blocks.append(_E.TextBlock(_placed(block.box), ID=block.id))
        for line in block.lines:
            blocks[-1].append(element := _line(line))
            for word, string in zip(line.words, element.iterchildren("{*}String"), strict=True):
                if count in tags:
                    string.set("TAGREFS", tags[count])
                if follows_break and word is line.words[0]:
                    string.set("SUBS_TYPE", "HypPart2")
                count += 1
            follows_break = line.is_declared_broken
    names = [
        _E.NamedEntityTag(
            ID=f"t{n}", TYPE=span.value, LABEL=layout.for_xml(" ".join(words[span.word : span.word + span.count]))
        )
        for n, span in enumerate(transcript.details.mentions)
    ]
    width, height = transcript.canvas
    page = _E.Page(
        _E.PrintSpace(_placed((0, 0, width, height)), *blocks),
        {"ID": "page", "PHYSICAL_IMG_NR": str(number), "WIDTH": str(width), "HEIGHT": str(height)},
    )
    source = [_E.sourceImageInformation(_E.fileName(image))] if image else []
    description = _E.Description(_E.MeasurementUnit("pixel"), *source)
    root = _E.alto(description, *([_E.Tags(*names)] if names else []), _E.Layout(page), SCHEMAVERSION="4.4")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _line(line: layout.Line) -> etree._Element:
    element = _E.TextLine(_placed(line.box), ID=line.id)
    if line.baseline:
        element.set("BASELINE", " ".join(map(str, line.baseline)))
    if line.polygon:
        element.append(_E.Shape(_E.Polygon(POINTS=" ".join(map(str, line.polygon)))))
    for word in line.words:
        others = (_E.ALTERNATIVE(layout.for_xml(span.value)) for span in word.alternatives)
        element.extend([_E.String(_placed(word.box), *others, ID=word.id, CONTENT=word.text), _E.SP()])
    del element[-1]
    if line.is_declared_broken:
        element[-1].set("SUBS_TYPE", "HypPart1")
    return element


def _placed(box: Box | None) -> dict[str, str]:
    return dict(zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), map(str, box or ()), strict=False))
