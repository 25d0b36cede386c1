import pytest

from search.models import Page
from tests import files
from tests.driving import found, ingest, reader, texts
from tests.portal.correcting.desk import Form, correct, lines, load, review, words_of

TEXT = "Skifte efter afgangne\nOle Hanfen af Berg\nditto\nen Ko\nditto"
CORRECTED = "Skifte efter afgangne\nOle Hansen af Berg\nditto\nen Ko\nDito"


@pytest.fixture
def page(archive, tmp_path):
    page = load(tmp_path / "bok", TEXT)
    correct(page, 1, "Ole Hansen af Berg")
    correct(page, 4, "Dito")
    return page


def adrift():
    return words_of(reader("staff").get("/review/corrections/?list=adrift"))


def test_corrections_follow_their_lines(page, tmp_path):
    open_form, suggestion = Form(page, 3), correct(page, 3, "en Koe", by="member")
    for change in (lambda text: text.replace("Skifte", "Skiftet"), lambda text: f"Anno 1801\nditto\n{text}"):
        load(tmp_path / "bok", change(TEXT))
        assert texts("bok") == [change(CORRECTED)]
    assert found("Hansen") == [("bok", 1)]
    assert "loaded this page anew" in words_of(open_form.save("en Kalv", 409), 409)
    review("approve", suggestion)
    assert lines(page)[5] == "en Koe" and "Nothing is waiting" in adrift()


def test_what_no_longer_fits_goes_to_review_and_returns_with_its_text(page, tmp_path):
    other = TEXT.replace("Hanfen af", "Hanssen paa")
    load(tmp_path / "bok", other)
    assert lines(page)[1] == "Ole Hanssen paa Berg" and lines(page)[4] == "Dito"
    assert "After Ole Hansen af Berg Now Ole Hanssen paa Berg" in adrift()
    load(tmp_path / "bok", TEXT)
    assert texts("bok") == [CORRECTED] and "Nothing is waiting" in adrift()

    load(tmp_path / "bok", other)
    lost = reader("staff").get("/review/corrections/?list=adrift").content.decode().split("from=")[1].split('"')[0]
    Form(page, 1, query=f"&from={lost}").save("Ole Hansen paa Berg")
    assert lines(page)[1] == "Ole Hansen paa Berg" and "Nothing is waiting" in adrift()
    assert "no longer fits" in words_of(reader().get(f"/p/{page.public_id}/history"))


def test_a_file_that_has_caught_up_needs_no_review(page, tmp_path):
    load(tmp_path / "bok", CORRECTED)
    assert texts("bok") == [CORRECTED] and "Nothing is waiting" in adrift()


def test_a_page_that_is_left_out_for_a_while_gets_its_corrections_back(page, tmp_path):
    book = files.write(tmp_path / "bok", {"2.xml": files.alto("Anden side")})
    ingest(book)
    (book / "1.xml").unlink()
    ingest(book, "--prune")
    ingest(files.write(book, {"1.xml": files.alto("Skifte efter afgangne\nen ganske anden mand\nder døde i fjor")}))
    assert "Hansen" not in words_of(reader().get(f"/p/{Page.objects.get(number=1).public_id}/history"))
    ingest(files.write(book, {"0.xml": files.alto(TEXT)}))
    assert texts("bok")[0] == CORRECTED and found("Hansen") == [("bok", 1)]
