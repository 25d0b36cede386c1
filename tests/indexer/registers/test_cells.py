import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.registers import dating, days, dittos
from indexer.registers.dating import Period


@pytest.mark.parametrize(
    "mark", [*'"〃‟„”»,', "''", '-"-', "— „ —", "do", "Do.", "d:o", "dito", "id.", "ibid.", "samma", "sama"]
)
def test_a_mark_alone_stands_for_the_cell_above(mark):
    assert dittos.resolve(mark, "Vestre Aker").pieces == [("Vestre Aker", True)]


@pytest.mark.parametrize(
    ("above", "written", "meant"),
    [
        ("Piika Eva Hyvärinen", '" Ulrika Knuutinen', "[Piika] Ulrika Knuutinen"),
        ("ent. Renki Ferdinand Klemola", '"Josef Karppinen', "[ent. Renki] Josef Karppinen"),
        ("Mäkitup. tytär Karoliina", "d Maria Glad", "[Mäkitup. tytär] Maria Glad"),
        ("Søn Johan Berg", 'Karl Filip "', "Karl Filip [Berg]"),
        ("Pleiebarn Amanda Lund", '" Ida do', "[Pleiebarn] Ida [Lund]"),
        ("Datter Anna", 'Kari "', 'Kari "'),
        ("Ole Berg", 'Hans "Store" Lie', 'Hans "Store" Lie'),
        ("Ole Berg", "Ida", "Ida"),
        ("Ole Berg", "Sama Dodo", "Sama Dodo"),
        ("", '"', '"'),
    ],
)
def test_a_mark_stands_for_part_of_a_name_where_that_is_clear(above, written, meant):
    pieces = dittos.resolve(written, above, is_name=True).pieces
    assert "".join(f"[{text}]" if is_carried else text for text, is_carried in pieces) == meant


@pytest.mark.parametrize(
    ("text", "part", "read"),
    [
        ("27/1 1861.", "", (27, 1, 1861)),
        ("Mb 5/1 75", "", (5, 1, 75)),
        ("8/2 03", "", (8, 2, 3)),
        ("14de Marts 1883", "", (14, 3, 1883)),
        ("3 7bris 99", "", (3, 9, 99)),
        ("1881-03-04", "", (4, 3, 1881)),
        ("4. III. 81", "", (4, 3, 81)),
        ("1?/12 15.", "", (None, 12, 15)),
        ("5/? 81.", "", (5, None, 81)),
        ("65.", "", (None, None, 65)),
        ("Heinäkuuta", "month", (None, 7, None)),
        ("7", "month", (None, 7, None)),
        ("24/2.", "day", (24, 2, None)),
        ("14/185", "", (None, None, None)),
        ("██████", "", (None, None, None)),
    ],
)
def test_dates_as_clerks_wrote_them(text, part, read):
    assert days.read(text, part)[:3] == read


def test_two_digits_get_their_century():
    assert [days.nearest(year, 1895, 1905) for year in (99, 2, 94)] == [1899, 1902, 1894]
    assert days.nearest(50, 1700, 1900) is None
    assert [dating.birth_year(year, 1882, Period(1881, 1887)) for year in (82, 3, 99, 86)] == [1882, 1803, 1799, 1786]
    assert dating.birth_year(50, 0, None) is None


@given(*[st.text('0129²/.-? "do█IXmaj', max_size=12).map(str.strip).filter(bool)] * 2)
def test_any_cell_can_be_read(text, above):
    value, written = dittos.resolve(text, above, is_name=True), days.read(text)
    assert "".join(piece for piece, _ in value.pieces) == value.text
    assert len(days.as_day(written.year, written.month, written.day).key) == 8
