import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from portal.models import User
from portal.registers import exporting
from search.gate import PUBLIC
from search.query import Word
from search.registers import finding
from tests.browsing import audit
from tests.driving import empty_the_archive, reader
from tests.portal.registers.ledgers import describe, load, rows, shown

LEDGER = """
    1/3 81  | Christian Aas    | 1/1 50 | Wik    | Smed
    9/12 82 | Kari Olsdatter   | 1852   | Åsnes  | =1+1
    5/6 83  | Johannes Østby   | ?      | Bergen | <b>Dreng</b>
    7/6 83  | Per Bergen       | 3/3 20 |        | "
"""


@pytest.fixture(scope="module")
def book(services, tmp_path_factory):
    empty_the_archive()
    load(
        tmp_path_factory.mktemp("registers") / "bok",
        [LEDGER],
        "--period",
        "1881-1883",
        roles="date name born origin other:Yrke",
    )


def given_names(slug="bok", **asked):
    return " ".join(name.split()[0] for name in shown(slug, **asked))


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"name": "kristian"}, "Christian"),
        ({"name": "kristian", "exact": "on"}, ""),
        ({"name": "Olsdtr., Kari"}, "Kari"),
        ({"name": "Johan ostby"}, "Johannes"),
        ({"name": "ber*"}, "Per"),
        ({"origin": "Vik"}, "Christian"),
        ({"origin": "Bergen"}, "Johannes"),
        ({"any": "Bergen"}, "Johannes Per"),
        ({"column5": "dreng"}, "Johannes Per"),
        ({"date_from": "1882", "date_to": "5.6.1883"}, "Kari Johannes"),
        ({"born_from": "4.7.1852", "born_to": "4.7.1852"}, "Kari"),
        ({"born_to": "1850"}, "Christian Per"),
        ({"sort": "name"}, "Christian Per Kari Johannes"),
        ({"sort": "-born"}, "Kari Christian Per Johannes"),
        ({"sort": "origin"}, "Johannes Christian Kari Per"),
        ({"sort": "column5"}, "Kari Johannes Per Christian"),
    ],
)
def test_searching_and_sorting(book, asked, found):
    assert given_names(**asked) == found


def test_bad_input_is_explained_and_kept(book, monkeypatch):
    for asked in (
        {"born_from": "31.2.1880"},
        {"date_to": "83"},
        {"name": "a*"},
        {"sort": "terms"},
        {"any": "a " * 40},
        {"name": "\0"},
    ):
        for address in ("/registers/", "/registers/bok/rows.csv"):
            response = reader().get(address, asked)
            assert response.status_code == 400 and 'role="alert"' in response.text
    assert 'value="1890"' in reader().get("/registers/", {"date_from": "1890", "date_to": "1880"}).text
    assert "Say which column holds the name" in describe("bok", "date - born - -").text
    assert "Give this column a heading" in describe("bok", "date name born other -").text
    monkeypatch.setattr(exporting, "MOST_ROWS", 3)
    assert "at most 3 rows" in reader().get("/registers/rows.csv").text


def test_text_stays_text(book):
    assert rows("bok")[1]["Yrke"] == "'=1+1"
    assert "<b>Dreng" not in reader().get("/registers/bok/").text


@pytest.mark.parametrize(
    ("wanted", "index"),
    [({"order": "born", "is_descending": True}, "rows_by_born"), ({"words": {"name": [Word("kari")]}}, "row_terms")],
)
def test_rows_are_reached_by_an_index(book, wanted, index):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO search_registerrow (page_id, source_id, rank, draws_on, places, "values", keys, terms, born)
               SELECT page_id, source_id, rank, draws_on, '[]', '{}', '{}', ARRAY['name:' || n], n
               FROM search_registerrow, generate_series(1, 1000) n;
               SELECT gin_clean_pending_list('row_terms'); ANALYZE search_registerrow"""
        )
        with CaptureQueriesContext(connection) as asked:
            finding.ids(finding.Wanted(**{"order": "name"} | wanted), PUBLIC, 50)
        cursor.execute("EXPLAIN " + next(one["sql"] for one in asked if "search_registerrow" in one["sql"]))
        assert index in "\n".join(line for (line,) in cursor.fetchall())
        transaction.set_rollback(True)


def test_from_describing_to_the_row_on_its_page(book, tmp_path, open_tab):
    load(
        tmp_path / "ny", ['1/3 81 | Ole Berg | 1/1 50 | Voss\n" | Liv do | 2/2 52 | do'], "--period", "1881", roles=None
    )
    tab = open_tab("/sources/ny/", User.objects.get_or_create(username="staff", is_staff=True)[0])
    tab.get_by_role("link", name="Make a name register").click()
    for number, role in ((1, "Date"), (3, "Born"), (4, "Came from")):
        tab.get_by_role("group", name=f"Column {number}").get_by_label("Holds").select_option(label=role)
    tab.get_by_role("button", name="Preview").click()
    expect(tab.get_by_role("rowheader", name="Liv Berg")).to_be_visible()
    audit(tab)
    tab.get_by_role("button", name="Save and publish").click()
    tab.goto("/sources/ny/1/")
    tab.get_by_role("link", name="Set this page’s columns").click()
    tab.get_by_label("The year at the top").fill("1881")
    audit(tab)
    tab.get_by_role("button", name="Save and publish").click()
    expect(tab.get_by_text("The year at the top of this page: 1881")).to_be_visible()
    audit(tab)

    tab = open_tab("/registers/")
    tab.get_by_text("Dates, places and order").click()
    audit(tab)
    tab.get_by_label("Came from", exact=True).fill("Woss")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="2 rows")).to_be_visible()
    tab.get_by_role("link", name="Name", exact=True).click()
    expect(tab.get_by_role("rowheader").first).to_have_text("Ole Berg")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download as a spreadsheet").click()
    assert download.value.path().read_text().count("Voss") == 2
    tab.get_by_role("link", name="Liv Berg").click()
    expect(tab.locator(".transcription")).to_contain_text("Liv do")
    assert "line=l20-1-1" in tab.url
