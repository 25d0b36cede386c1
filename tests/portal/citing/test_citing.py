import io
import re

import pytest
from lxml import html
from PIL import Image

from portal.citing import clippings, records, references
from portal.citing.spots import Spot
from search.gate import PUBLIC, Reader
from search.models import Page
from tests.driving import ingest, reader


def tags(response):
    found = html.fromstring(response.text).xpath("//meta[starts-with(@property, 'og:') or @name='twitter:card']")
    return {one.get("property") or one.get("name"): one.get("content") for one in found}


def picture(address):
    response = reader().get(address)
    assert response.status_code == 200
    return Image.open(io.BytesIO(response.content))


def gedcom_values(text):
    """By the path of tags, with continued lines joined as a program that trims each line would."""
    values, path = {}, []
    for line in text.removeprefix("\ufeff").split("\r\n")[:-1]:
        assert len(line.encode()) <= 253
        level, tag, value = re.fullmatch(r"(\d) (?:@\w+@ )?([A-Z]{3,4})(?: (\S|\S.*\S))?", line).groups("")
        assert re.fullmatch(r"@\w+@", value) or "@" not in value.replace("@@", "")
        assert int(level) <= len(path)
        path[int(level) :] = [tag]
        if tag in ("CONC", "CONT"):
            values[".".join(path[:-1])] += "\n" * (tag == "CONT") + value.replace("@@", "@")
        else:
            values[".".join(path)] = value.replace("@@", "@")
    return values


def test_a_line_is_cited_in_words_in_ris_and_in_gedcom(book):
    spot = Spot.of_line(book, 1)
    shelf = "Statsarkivet, Sorenskriveren, Skifteprotokoll (1950), SAB/A-1"
    assert references.plain(spot).startswith(f"{shelf}, page 1, line 2. {spot.address} (accessed ")
    ris = reader().get(spot.path("ris"))
    assert ris["Content-Disposition"] == 'attachment; filename="bok-1-2.ris"'
    lines = ris.text.split("\r\n")
    assert (lines[0], lines[-2]) == ("TY  - MANSCPT", "ER  - ")
    assert {"DB  - Statsarkivet", "AN  - SAB/A-1", "SP  - 1", "PY  - 1950", f"UR  - {spot.address}"} <= set(lines)
    values = gedcom_values(reader().get(spot.path("gedcom")).text)
    assert values["INDI.SOUR.PAGE"] == f"page 1, line 2, {spot.address}"
    assert values["INDI.SOUR.DATA.TEXT"] == "Enken Gjertrud Larsdatter"
    assert (values["REPO.NAME"], values["SOUR.REPO.CALN"]) == ("Statsarkivet", "SAB/A-1")

    book.original_number, book.period = 57, "1951"
    assert references.without_link(Spot(book)) == f"{shelf}, page 57 (1951)"
    assert references.place(Spot.of_line(Page.objects.get(number=3), 3)) == "page 3, table 1, row 2"

    book.source.title, book.source.reference = "på @I1@ gården " * 60 + "slutt\n0 TRLR\nER  - 1950", "@ø" * 200
    values = gedcom_values(records.gedcom(spot))
    assert values["SOUR.TITL"] == book.source.title.replace("  ", " ")
    assert len(values["SOUR.REPO.CALN"]) <= 120
    assert len(re.findall(r"^ER ", records.ris(spot), re.M)) == 1


def test_a_link_unfurls_with_its_line_unless_the_page_is_closed(book):
    card = tags(reader().get(Spot.of_line(book, 1).path("permanent"), follow=True))
    assert card["og:title"] == "Skifteprotokoll (1950), page 1, line 2"
    assert (card["og:description"], card["twitter:card"]) == ("Enken Gjertrud Larsdatter", "summary_large_image")
    assert card["og:image"].startswith("http")
    assert picture(card["og:image"]).size == (1200, 630)

    closed, staff = Spot(Page.objects.get(number=2)), reader("staff")
    assert tags(staff.get(closed.path("permanent"), follow=True)) == tags(staff.get(closed.path("cite"))) == {}
    assert staff.get(closed.path("preview")).status_code == 404
    assert {reader().get(closed.path(name)).status_code for name in ("cite", "ris", "gedcom", "clipping")} == {404}
    assert clippings.picture(closed, PUBLIC) is None
    assert clippings.picture(closed, Reader(is_staff=True)).size == (1000, 800)


def test_a_clipping_keeps_the_masks_and_has_the_reference_beneath_it(book):
    between_words = Spot(book, (50, 170, 500, 40))
    assert "47312" not in between_words.text
    assert clippings.picture(between_words, PUBLIC).convert("L").getpixel((300, 1)) < 30
    turned = Spot.parse(book, between_words.parameters | {"turn": "90"})
    upright = clippings.picture(between_words, PUBLIC)
    assert clippings.picture(turned, PUBLIC) == upright.transpose(Image.Transpose.ROTATE_270)
    assert picture(turned.path("preview")).size == (1200, 630)
    assert "scanned again" in reader().get(f"/p/{book.public_id}?xywh=0,0,9,9&size=500x800", follow=True).text
    sheet = picture(Spot(book).path("clipping")).convert("L")
    assert sheet.crop((0, 850, sheet.width, sheet.height)).getextrema()[0] < 80

    no_scan = Spot(Page.objects.get(number=3))
    assert clippings.picture(no_scan, PUBLIC) is None
    assert no_scan.text == "Ole | Etne\nKari | 1850 | Voss"
    assert picture(no_scan.path("clipping")).height > 250
    assert picture(no_scan.path("preview")).convert("L").getextrema()[0] < 80


@pytest.mark.parametrize("level", [0, 2])
def test_a_clipping_from_another_archives_scan(archive, other_archive, level):
    ingest(other_archive.manifest("fjern", ["en to\ntre Haugenes"], level=level, size=(1500, 1200)))
    page = Page.objects.get()
    x, y, width, height = page.text.transcript.box(3, 3)
    spot = Spot(page, (x - 10, y, width + 20, height))
    cut = clippings.picture(spot, PUBLIC).convert("L")
    assert [cut.getpixel((at, height // 2)) < 100 for at in (3, 17, width + 3, width + 17)] == [
        False,
        True,
        True,
        False,
    ]
    other_archive.answers.clear()
    other_archive.services.clear()
    away = reader().get(spot.path("clipping"))
    assert (away.status_code, "cannot be fetched" in away.text) == (503, True)
