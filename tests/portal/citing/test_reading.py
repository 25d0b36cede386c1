from lxml import html

from portal.views import tables
from search.models import Page, Source
from search.transcript import Cell
from tests.driving import ingest, reader


def test_going_to_a_page_by_its_original_number_past_gaps_and_closed_pages(book):
    for number, original in ((1, 3), (2, 40), (3, 57)):
        Page.objects.filter(number=number).update(original_number=original)

    def go(typed, by="public"):
        return reader(by).get("/sources/bok/go", {"to": typed, "s": "Ole"})["Location"]

    assert go(" 3 ") == "/sources/bok/1/?s=Ole"
    assert go("40", "staff") == "/sources/bok/2/?s=Ole"
    assert go("40") == "/sources/bok/3/?s=Ole&missing=40"
    assert "There is no page 40 here. This is page 57" in reader().get(go("40")).text
    for typed in ("", "tre", "-1", "9" * 5000):
        assert "digits alone. The last is 57." in reader().get(go(typed)).text


def test_the_contents_have_only_what_the_reader_may_see(book):
    first, closed, last = Page.objects.order_by("number").values_list("id", flat=True)
    inner = [{"label": "Lukket", "pages": [closed], "parts": []}, {"label": "Register", "pages": [last], "parts": []}]
    Source.objects.update(structure=[{"label": "Skifter", "pages": [first], "parts": inner}])
    links = html.fromstring(reader().get("/sources/bok/").text).xpath("//*[@class='chapters']//a")
    assert [(link[0].text, link.get("href")) for link in links] == [
        ("Skifter", "/sources/bok/1/"),
        ("Register", "/sources/bok/3/"),
    ]


def test_cells_span_and_gaps_are_filled():
    cells = [(Cell(0, 0, 0, rows=3), "a"), (Cell(0, 0, 1, columns=2), "b"), (Cell(0, 2, 2), "c"), (Cell(0, 3, 0), "d")]
    assert list(tables.rows(cells)) == [
        '<tr><td rowspan="2">a</td><td colspan="2">b</td></tr>',
        "<tr><td></td><td>c</td></tr>",
        "<tr><td>d</td><td></td><td></td></tr>",
    ]


def test_spans_and_columns_that_make_no_sense_lose_no_text():
    over_others = [(Cell(0, 0, 0, 10**9, 10**9), "a"), (Cell(0, 0, 1), "b"), (Cell(0, 1, 0), "c")]
    assert list(tables.rows(over_others)) == ["<tr><td>a</td><td>b</td></tr>", "<tr><td>c</td><td></td></tr>"]
    assert list(tables.rows([(Cell(0, 0, 10**9), "a")])) == ["<tr><td>a</td></tr>"]


def test_a_real_register_has_rows_of_one_length_and_every_line(archive, shared):
    ingest(shared / "corpus/fi-pielavesi-1881-1887/pielavesi_muuttaneet_1881-1887_mko7_13.xml", "--slug", "muutto")
    shown = html.fromstring(reader().get("/sources/muutto/1/").text).xpath("//*[@class='transcription']")[0]
    assert {len({len(row) for row in table}) for table in shown.iter("table")} == {1}
    assert len(shown.xpath(".//*[@data-line]")) == len(Page.objects.get().text.transcript.lines)
