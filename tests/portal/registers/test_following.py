"""Rows follow the served text and the gate, with nothing for staff to do."""

import pytest

from indexer.describing.applying import describe as describe_source
from indexer.masking.acts import Editor
from indexer.registers import building
from search.models import RegisterRow, Source
from tests.driving import reader, run
from tests.portal.correcting.desk import correct
from tests.portal.registers.ledgers import FULL, ROLES, catch_up, describe, load, page, rows, shown, table

PAGES = [
    "1/3 81 | Ole Berg | 1/1 50 | Voss | Oslo",
    '2/3 81 | Kari Lie | 2/2 52 | " | Moss',
    "3/3 81 | Per Dal | 3/3 53 | Os | Ski",
]


@pytest.fixture
def book(archive, tmp_path):
    load(tmp_path / "bok", PAGES, "--period", "1881")
    return tmp_path / "bok"


def origins(**options):
    return shown("bok", "Name,Came from", **options)


def test_a_mark_carries_nothing_from_a_closed_page(book):
    describe_source(Source.objects.get(), {"flags": {"restricted": "1: staff"}})
    assert origins() == ["Per Dal | Os"]
    catch_up()
    assert origins() == ['Kari Lie | "', "Per Dal | Os"]
    assert origins(origin="Voss") == []
    assert origins(by=reader("staff"))[0] == "Ole Berg | Voss"


def test_a_page_that_opens_does_not_show_what_it_had_from_a_closed_one(book):
    describe_source(Source.objects.get(), {"flags": {"restricted": "1-2: staff"}})
    catch_up()
    assert "Kari Lie | Voss" in origins(by=reader("staff"))
    describe_source(Source.objects.get(), {"flags": {"restricted": "1: staff"}})
    assert origins() == ["Per Dal | Os"]


def test_a_mask_holds_at_once_also_where_the_word_was_carried(book):
    Editor(page("bok", 1), "staff").hide_words("Voss")
    assert origins(by=reader("staff")) == ["Per Dal | Os"]
    catch_up()
    assert origins() == ["Ole Berg | ████", "Kari Lie | ████", "Per Dal | Os"]


def test_a_mask_holds_on_a_right_half_whose_turn_has_not_come(archive, tmp_path, monkeypatch):
    halves = [
        table("1/4 81 | Ole Lie | 2/2 40\n2/4 81 | Per Dal | 3/3 41"),
        table("Os | Ski\ndo | Moss", 620, (0, 200)),
    ]
    load(tmp_path / "bok", [FULL, *halves], roles=None)
    monkeypatch.setattr(building, "_PAGES_A_TURN", 2)
    describe("bok", ROLES)
    assert shown("bok", "Went to")[6:] == ["Ski", "Moss"]
    Editor(page("bok", 3), "staff").hide_words("Moss")
    assert shown("bok", "Went to")[6:] == []
    catch_up()
    assert shown("bok", "Went to")[6:] == ["Ski", "████"]


def test_a_correction_reaches_the_rows_that_it_is_carried_to(book):
    correct(page("bok", 1), 3, "Vik")
    catch_up()
    assert origins() == ["Ole Berg | Vik", "Kari Lie | Vik", "Per Dal | Os"]


def test_a_reload_reads_only_what_it_touches(book, monkeypatch):
    monkeypatch.setattr(building, "_PAGES_A_TURN", 1)
    untouched = RegisterRow.objects.get(page=page("bok", 3)).id
    load(book, [PAGES[0].replace("Oslo", "Hamar"), *PAGES[1:]], roles=None)
    assert shown("bok", "Went to") == ["Hamar", "Moss", "Ski"]
    assert RegisterRow.objects.filter(id=untouched).exists()
    load(book, [PAGES[0].replace("Voss", "Vik"), *PAGES[1:], '4/3 81 | Liv Aas | 1860 | " | Ås'], roles=None)
    assert shown("bok", "Came from") == ["Vik", "Vik", "Os", "Os"]


def test_rows_go_with_their_source_or_register(book, tmp_path):
    load(tmp_path / "annen", ["9/9 90 | Liv Aas | 1860 | Hol | Ås"])
    assert len(rows()) == 4
    assert run("remove", "bok").status == 0
    assert shown() == ["Liv Aas"]
    assert reader("member").post("/registers/annen/remove/").status_code == 404
    reader("staff").post("/registers/annen/remove/")
    assert (rows(), reader().get("/registers/annen/").status_code) == ([], 404)
