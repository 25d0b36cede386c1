"""Writes the sample as an archive would deliver it: images, with ALTO or PAGE beside them."""

import json
from collections.abc import Callable
from pathlib import Path

from lxml import etree
from lxml.builder import ElementMaker

from indexer.readers.markup import Element
from portal.sample import layouts
from portal.sample.drawing import Written
from portal.sample.layouts import Region
from portal.sample.texts import SAMPLES
from search.transcript import Box

_ALTO_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_ALTO = ElementMaker(namespace=_ALTO_NAMESPACE, nsmap={None: _ALTO_NAMESPACE})
_PAGE = ElementMaker(namespace=_PAGE_NAMESPACE, nsmap={None: _PAGE_NAMESPACE})


def write(folder: Path) -> None:
    forms: dict[str, tuple[Callable[[str, int], layouts.Drawn], Callable[..., Element]]] = {
        "protocol": (layouts.protocol, as_alto),
        "notice": (layouts.notice, as_alto),
        "register": (layouts.register, as_page),
        "letter": (layouts.letter, as_page),
    }
    for order, sample in enumerate(SAMPLES, 1):
        target = folder / f"{order}-{sample.form}"
        target.mkdir(parents=True, exist_ok=True)
        described = {"slug": sample.slug, **sample.description}
        lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in described.items()]
        (target / "source.toml").write_text("".join(lines), "utf-8")
        draw, transcribe = forms[sample.form]
        for number, text in enumerate(sample.pages, 1):
            image, regions = draw(text, order * 10 + number)
            path = target / f"{number:04}.jpg"
            image.save(path, quality=88)
            xml = etree.tostring(transcribe(path.name, image.size, regions), encoding="UTF-8", pretty_print=True)
            path.with_suffix(".xml").write_bytes(xml)


def as_alto(image: str, size: tuple[int, int], regions: list[Region]) -> Element:
    def placed(box: Box) -> dict[str, str]:
        return dict(zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), map(str, box), strict=True))

    def line(written: Written) -> Element:
        words = zip(written.words, written.boxes, strict=True)
        return _ALTO.TextLine(placed(written.box), *(_ALTO.String(placed(box), CONTENT=word) for word, box in words))

    blocks = (_ALTO.TextBlock(*map(line, region.lines), ID=f"block-{n}") for n, region in enumerate(regions))
    page = _ALTO.Page(
        _ALTO.PrintSpace(*blocks), ID="page", PHYSICAL_IMG_NR="1", WIDTH=str(size[0]), HEIGHT=str(size[1])
    )
    description = _ALTO.Description(_ALTO.MeasurementUnit("pixel"), _ALTO.sourceImageInformation(_ALTO.fileName(image)))
    return _ALTO.alto(description, _ALTO.Layout(page))


def as_page(image: str, size: tuple[int, int], regions: list[Region], *, with_words: bool = False) -> Element:
    """By default with lines only, as handwriting recognition mostly gives it."""

    def outline(box: Box) -> Element:
        x, y, width, height = box
        return _PAGE.Coords(points=f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")

    def text_region(number: int, region: Region) -> Element:
        element = _PAGE.TextRegion(outline(region.box or (0, 0, *size)), id=f"region-{number}")
        if region.cell:
            role = _PAGE.TableCellRole(rowIndex=str(region.cell[0]), columnIndex=str(region.cell[1]))
            element.append(_PAGE.Roles(role))
        for n, line in enumerate(region.lines):
            baseline = _PAGE.Baseline(points="{},{} {},{}".format(*line.baseline))
            text = _PAGE.TextEquiv(_PAGE.Unicode(" ".join(line.words)))
            words = [
                _PAGE.Word(outline(box), _PAGE.TextEquiv(_PAGE.Unicode(word)), id=f"word-{number}-{n}-{w}")
                for w, (word, box) in enumerate(zip(line.words, line.boxes, strict=True))
                if with_words
            ]
            element.append(_PAGE.TextLine(outline(line.box), baseline, *words, text, id=f"line-{number}-{n}"))
        return element

    page = _PAGE.Page(imageFilename=image, imageWidth=str(size[0]), imageHeight=str(size[1]))
    page.extend(text_region(n, region) for n, region in enumerate(regions) if not region.cell)
    if cells := [text_region(n, region) for n, region in enumerate(regions) if region.cell]:
        page.append(_PAGE.TableRegion(outline((0, 0, *size)), *cells, id="table"))
    made = "2027-01-01T00:00:00"
    return _PAGE.PcGts(_PAGE.Metadata(_PAGE.Creator("Kildesøk"), _PAGE.Created(made), _PAGE.LastChange(made)), page)
