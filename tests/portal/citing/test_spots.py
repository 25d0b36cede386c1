from types import SimpleNamespace

import pytest

from indexer.geometry.placing import Canvas, place
from portal.citing.spots import Spot
from tests import files


def page(*lines, canvas=None):
    """Each line is its id, its text and how far down it stands."""
    written = "".join(files.text_line(text, down, f'id="{name}"') for name, text, down in lines)
    transcript, _ = place(files.reading(files.page_of(f"<TextRegion>{written}</TextRegion>")), canvas)
    width, height = transcript.canvas
    return SimpleNamespace(width=width, height=height, text=SimpleNamespace(transcript=transcript))


FIRST = ("a", "Ole Haugen", 1), ("b", "Kari Berg", 2)


@pytest.mark.parametrize(
    ("later", "found"),
    [
        (page(*FIRST), "Kari Berg"),
        (page(FIRST[0], ("b", "Karen Borg", 2)), "Karen Borg"),
        (page(("a", "Ny linje", 0), ("b", "Ole Haugen", 1), ("c", "Kari Berg", 2)), "Kari Berg"),
        (page(("x", "Ole Hougen", 1), ("y", "Kari Borg", 2)), "Kari Borg"),
        (page(*FIRST, canvas=Canvas(2000, 1600)), "Kari Berg"),
        (page(("a", "Ole Haugen", 2), ("b", "Kari Berg", 3)), "Kari Berg"),
    ],
    ids=["unchanged", "corrected", "a line added and ids counted anew", "read anew", "scanned anew", "moved down"],
)
def test_a_link_finds_its_line_again(later, found):
    spot = Spot.parse(later, Spot.of_line(page(*FIRST), 1).parameters)
    assert (spot.kind, spot.text) == ("line", found)


def test_a_line_that_is_gone_leaves_its_box_and_not_the_line_that_has_its_id():
    cited = Spot.of_line(page(*FIRST), 1)
    spot = Spot.parse(page(FIRST[0], ("b", "Noe annet", 7)), cited.parameters)
    assert (spot.kind, spot.region) == ("region", cited.region)


def test_a_region_holds_the_words_in_it_and_ends_with_the_page():
    spot = Spot.parse(page(*FIRST), {"xywh": "130,100,5000,120"})
    assert (spot.text, spot.parameters) == ("Haugen\nBerg", {"xywh": "130,100,870,120", "size": "1000x800"})


def test_an_area_follows_a_new_scan_of_the_same_shape_and_is_not_marked_on_another():
    link = Spot(page(*FIRST), (130, 100, 300, 60)).parameters
    larger = Spot.parse(page(*FIRST, canvas=Canvas(2000, 1600)), link)
    assert (larger.region, larger.text, larger.is_lost) == ((260, 200, 600, 120), "Haugen", False)
    recut = Spot.parse(page(*FIRST), link | {"size": "1200x800"})
    assert (recut.region, recut.is_lost) == (None, True)


def test_on_a_scan_of_another_shape_a_line_is_found_by_its_letters_and_not_by_its_id_alone():
    link = Spot.of_line(page(*FIRST), 1).parameters | {"size": "1200x800"}
    assert Spot.parse(page(("x", "Kari Berg", 5)), link).text == "Kari Berg"
    assert Spot.parse(page(("b", "Noe annet", 2)), link).is_lost


@pytest.mark.parametrize(
    "parameters",
    [
        {"xywh": "1,2,0,4"},
        {"xywh": "5000,0,9,9", "size": "0x0"},
        {"xywh": "x", "turn": "45"},
        {"line": "\0"},
        {"n": "9" * 5000},
    ],
)
def test_what_makes_no_sense_is_the_page(parameters):
    assert Spot.parse(page(*FIRST), parameters).parameters == {}
