import numpy as np
import pytest
from lxml import etree
from PIL import Image

from benchmarks import alignment as measuring
from indexer.geometry.placing import Canvas, place
from portal.sample import drawing, layouts, writing
from search.transcript import ESTIMATED
from tests import files


def mean_overlap(pages):
    pairs = ((*measuring.without_word_boxes(data, image), image) for data, image in pages)
    return np.mean(
        [value for true, bare, image in pairs for value in measuring.overlaps(true, measuring.aligned(bare, image))]
    )


def test_generated_handwriting():
    assert mean_overlap(measuring.generated(seed=7, pages=4)) > 0.88


@pytest.mark.parametrize(("name", "least"), [("Print, Fraktur journal 1841", 0.95), ("Handwriting, Bentham", 0.8)])
def test_real_pages(shared, name, least):
    assert mean_overlap(list(measuring.real(name))[:2]) > least


@pytest.mark.parametrize("degrees", [12, -25, 90, 180, 270])
def test_slanted_and_turned_lines_are_followed(degrees):
    leaf = drawing.Leaf(1600, 1600, 1)
    line = leaf.write("Sønnen i Amerika og Mons", drawing.Pen(drawing.HAND, 90, unsteadiness=0), 300, 800)
    image = leaf.image((235, 225, 200), (40, 30, 20)).rotate(degrees, Image.Resampling.BICUBIC)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))

    def turned(points):
        return (np.reshape(points, (-1, 2)) - 800) @ [[cos, -sin], [sin, cos]] + 800

    page = writing.as_page("", leaf.size, [layouts.Region([line])])
    for shape in page.find(".//{*}TextLine")[:2]:
        points = turned([float(n) for point in shape.get("points").split() for n in point.split(",")])
        shape.set("points", " ".join(f"{x:.0f},{y:.0f}" for x, y in points))
    found = measuring.aligned(place(files.reading(etree.tostring(page)), Canvas(*leaf.size))[0], image)
    for word, (x, y, width, height) in enumerate(line.boxes):
        left, top, across, down = found.box(word, word)
        assert [left + across / 2, top + down / 2] == pytest.approx(turned([x + width / 2, y + height / 2])[0], abs=16)


def test_true_boxes_in_a_partly_stale_line_are_kept():
    word = f"<Word>{files.coords(55, 52, 50, 30)}{files.equiv('Ole')}</Word>"
    xml = files.page_of(f"<TextRegion>{files.text_line('Ole mm iiiiii', inside=word)}</TextRegion>")
    bare, _ = place(files.reading(xml), Canvas(*files.SIZE))
    assert bare.flags[0] & ESTIMATED
    assert measuring.aligned(bare, files.scan("Ole mm iiiiii")).box(0, 0) == (55, 52, 50, 30)


def test_a_line_with_no_ink_keeps_its_estimate():
    bare, _ = place(files.reading(files.page("Ole Olsen")), Canvas(*files.SIZE))
    assert measuring.aligned(bare, files.scan()).word_corners == bare.word_corners
