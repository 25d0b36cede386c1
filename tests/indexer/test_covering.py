from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from indexer.geometry.placing import Canvas, place
from indexer.masking.covering import boxes, under
from indexer.masking.numbers import Piece
from search.transcript import ALIGNED, ESTIMATED
from tests import files

TEXT = "Skjøte til Ola 12055012345 av Kari\nfor kr. 25000 og mer til den dag"
SECRET = Piece(3, 6, 11)  # Its ink runs from 470 to 570, and from 50 to 90.
WHOLE_CANVAS = (0, 0, *files.SIZE)


def placed(xml, canvas=files.SIZE):
    return place(files.reading(xml), Canvas(*canvas))[0]


def holds(box, left, top, right, bottom):
    x, y, width, height = box
    return x <= left and y <= top and x + width >= right and y + height >= bottom


def test_covers_the_secret_and_leaves_the_date():
    [box] = boxes(placed(files.alto(TEXT)), [SECRET])
    assert holds(box, 470, 50, 570, 90)
    assert holds((460, 35, 135, 70), box[0], box[1], box[0] + box[2], box[1] + box[3])


def test_follows_the_scale_and_turn_of_the_canvas():
    turned = placed(files.alto(TEXT), (1600, 2000, 6))
    [box] = boxes(turned, [SECRET])
    assert holds(box, 1420, 940, 1500, 1140)
    assert [piece.word for piece in under(turned, box)] == [3]


def test_a_rule_read_into_the_word_is_covered_with_it():
    [box] = boxes(placed(files.alto("|12345")), [Piece(0, 1, 6)])
    assert holds(box, 50, 50, 170, 90)


def test_a_vertical_word_is_covered_whole():
    page = placed(files.alto_of([files.string("12055012345", (100, 100, 40, 220))]))
    assert holds(boxes(page, [Piece(0, 6, 11)])[0], 100, 100, 140, 320)


def test_an_estimated_line_is_covered_whole():
    assert holds(boxes(placed(files.page(TEXT)), [SECRET])[0], 50, 50, 730, 90)


def test_an_aligned_word_takes_its_neighbours_along():
    page = replace(placed(files.alto(TEXT)), flags=bytes([ESTIMATED | ALIGNED] * 2))
    [box] = boxes(page, [SECRET])
    assert holds(box, 270, 50, 630, 90)
    assert box[0] > 50


def test_without_a_position_the_whole_canvas_is_covered():
    unplaced = replace(placed(files.alto(TEXT)), transform=None)
    assert boxes(unplaced, [SECRET]) == [WHOLE_CANVAS]
    assert boxes(unplaced, []) == []
    assert boxes(placed(files.alto_of(['<String CONTENT="12345"/>'])), [Piece(0, 0, 5)]) == [WHOLE_CANVAS]
    assert len(under(unplaced, WHOLE_CANVAS)) == unplaced.word_count


def test_a_drawn_box_hides_words_whole_and_digits_one_by_one():
    assert under(placed(files.alto(TEXT)), (285, 45, 115, 50)) == [Piece(2, 0, 3), Piece(3, 0, 3)]


def test_a_drawn_box_spares_the_line_that_it_grazes():
    assert under(placed(files.alto(TEXT)), (470, 45, 100, 73)) == [SECRET]


def test_a_drawn_box_is_generous_on_an_estimated_line():
    pieces = under(placed(files.page(TEXT)), (470, 45, 100, 50))
    assert {Piece(3, 0, 11), Piece(4, 0, 2)} <= set(pieces)
    assert all(0 < piece.word < 6 for piece in pieces)


@given(start=st.integers(0, 10), length=st.integers(1, 11), scale=st.integers(1, 4))
def test_what_is_painted_hides_at_least_the_piece(start, length, scale):
    page, piece = placed(files.alto(TEXT), (500 * scale, 400 * scale)), Piece(3, start, min(start + length, 11))
    [hidden] = under(page, boxes(page, [piece])[0])
    assert hidden.word == 3
    assert hidden.start <= piece.start < piece.end <= hidden.end
