"""What is in the files, as other programs read them."""

import io
import zipfile

import pypdf
import pypdfium2
import pytest
from lxml import etree

from indexer.masking.acts import Editor
from portal.downloads import results
from search.models import Page
from tests import files
from tests.driving import empty_the_archive, ingest, reader, search
from tests.portal.downloads.fetching import content, load, order, sheet_texts, table

TEXT = "Blåbær og Ærø i Tromsø\nDieſe Buͤcher (ŋ) Жук 𝔄ar\nOle Mon¬\nſen døde"


@pytest.fixture(scope="module")
def book(services, tmp_path_factory):
    empty_the_archive()
    folder = tmp_path_factory.mktemp("kilder")
    described = ["--title", "Kirkebok", "--archive", "Statsarkivet", "--rights", "CC BY 4.0", "--reference", "A-1"]
    texts = [TEXT, "Ole er lukket", "Ole heter Hemmelig her"]
    load(folder / "bok", texts, "--slug", "bok", *described, "--restricted", "2: staff", "--period", "1905-03-04")
    load(
        folder / "brev",
        ["\n".join(f"Linje{n} æøåſ" for n in range(60)), "Ole", "Ole Ole"],
        "--period",
        "1800",
        scans=False,
    )
    Editor(Page.objects.get(source__slug="bok", number=3), "staff").hide_words("Hemmelig")
    ingest(folder / "brev", "--wait")


def pdf_of(slug, **choices):
    browser = reader()
    return content(browser, order(browser, slug, **choices))


def test_a_pdf_gives_back_its_letters_and_its_reference(book):
    pdf = pdf_of("bok")
    strict = pypdf.PdfReader(io.BytesIO(pdf), strict=True)
    for text in (sheet_texts(pdf)[0], strict.pages[0].extract_text()):
        assert text.split()[:13] == [
            "Blåbær",
            "og",
            "Ærø",
            "i",
            "Tromsø",
            "Diese",
            "Bücher",
            "(ŋ)",
            "Жук",
            "𝔄ar",
            "Ole",
            "Monsen",
            "døde",
        ]
        assert "Statsarkivet, Kirkebok (1905-03-04), A-1, page 1" in text and "Rights: CC BY 4.0" in text
        assert f"/p/{Page.objects.get(source__slug='bok', number=1).public_id}" in text
    assert (strict.metadata.title, strict.page_labels) == ("Kirkebok", ["1", "3"])
    words = pypdfium2.PdfDocument(pdf)[0].get_textpage()
    assert all(words.search(one).get_next() for one in ("ærø i tromsø", "diese bücher", "ole monsen"))


def test_the_text_lies_on_the_ink_and_does_not_show(book):
    sheet = pypdfium2.PdfDocument(pdf_of("bok"))[0]
    words, scale = sheet.get_textpage(), files.SIZE[0] / sheet.get_width()
    for word, (x, y, width, height) in files.laid_out(TEXT)[0]:
        start = words.get_text_range().index(word)
        left, _, _, top = words.get_charbox(start, loose=True)
        _, bottom, right, _ = words.get_charbox(start + len(word) - 1, loose=True)
        found = [left, sheet.get_height() - top, right, sheet.get_height() - bottom]
        assert [side * scale for side in found] == pytest.approx([x, y, x + width, y + height], abs=8), word
    seen = sheet.render(scale=scale, grayscale=True).to_pil().convert("L")
    x, y, width, height = files.laid_out(TEXT)[0][0][1]
    assert seen.getpixel((x + width // 2, y + height // 2)) < 40
    assert seen.crop((0, 400, 1000, 790)).getextrema()[0] > 240 > seen.crop((0, 805, 1000, seen.height)).getextrema()[0]


def test_a_page_with_no_scan_is_set_as_text_over_the_sheets_it_needs(book):
    pdf = pdf_of("brev", extent="range", first=1, last=1)
    texts = sheet_texts(pdf)
    assert len(texts) == 2 and all(f"Linje{n} æøås" in "".join(texts) for n in range(60))
    seen = pypdfium2.PdfDocument(pdf)[0].render().to_pil().convert("L")
    assert seen.crop((50, 200, 200, 400)).getextrema()[0] < 128


def test_no_format_holds_a_closed_page_or_a_masked_word(book):
    browser = reader()
    bundle = zipfile.ZipFile(io.BytesIO(content(browser, order(browser, "bok", "alto"))))
    assert bundle.namelist() == ["README.txt", "bok-00001.xml", "bok-00003.xml"]
    alto = " ".join(etree.fromstring(bundle.read("bok-00003.xml")).xpath("//@CONTENT"))
    plain = content(browser, order(browser, "bok", "text")).decode("utf-8-sig")
    assert plain.startswith("Statsarkivet, Kirkebok") and TEXT in plain and "== page 3 ==" in plain
    listed = content(browser, browser.post("/downloads/results/?s=Ole")).decode()
    for text in (alto, plain, listed, "".join(sheet_texts(pdf_of("bok")))):
        assert "Ole heter ████████ her" in text and "Hemmelig" not in text and "lukket" not in text
    assert b"lukket" in order(reader("staff"), "bok", "text").getvalue()


def test_one_page_of_alto_is_no_zip(book):
    response = order(reader(), "bok", "alto", "range", first=2)
    assert response["Content-Disposition"] == 'attachment; filename="bok-3.xml"'
    assert etree.fromstring(response.getvalue()).tag.endswith("alto")


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ({"first": "tre"}, "digits alone"),
        ({"first": 3, "last": 1}, "cannot come before"),
        ({"last": "9" * 30}, "from 1 to 3"),
        ({"first": 2, "last": 2}, "None of those pages"),
        ({"format": "csv"}, "a kind of file"),
        ({"extent": "page"}, "None of those pages"),
    ],
)
def test_a_bad_choice_is_explained(book, choices, complaint):
    response = order(reader(), "bok", **{"extent": "range", **choices})
    assert response.status_code == 400 and complaint in response.text


@pytest.mark.parametrize("asked", [{}, {"sort": "date"}, {"sort": "newest"}, {"periodTo": 1850}, {"source": "bok"}])
def test_a_list_has_the_searchs_filters_and_order(book, in_turns, monkeypatch, asked):
    monkeypatch.setattr(results, "_BATCH", 3)
    browser = reader()
    queued = browser.post("/downloads/results/", query_params={"s": "Ole", "page": 9, **asked})
    rows = table(content(browser, queued))[1:]
    expected = [f"/sources/{one['source']}/{one['page']}/?s=Ole" for one in search("Ole", **asked)["results"]]
    assert [browser.get(row[-1]).url for row in rows] == expected != []


def test_a_list_has_its_columns_its_delimiter_and_its_limit(book, monkeypatch):
    response = reader().post("/downloads/results/?s=Tromsø", headers={"accept-language": "en-DK"})
    headings, row = table(response.getvalue(), ";")
    assert dict(zip(headings[:5], row, strict=False)) == {
        "Source": "Kirkebok",
        "Period": '="1905-03-04"',
        "Page": "1",
        "Hits": "1",
        "Found as": "Tromsø",
    }
    monkeypatch.setattr(results, "MOST_ROWS", 2)
    assert len(table(reader().post("/downloads/results/?s=Ole").getvalue())) == 1 + 2
    assert reader().post("/downloads/results/?s=Ole&sort=x").status_code == 400


def test_turned_lines_and_words_broken_in_other_ways_are_found_on_their_ink(archive, tmp_path):
    places = {"Opover": (50, 500, 40, 200), "siden": (50, 300, 40, 180)}
    places |= {"Nedover": (900, 300, 40, 200), "kanten": (900, 520, 40, 180)}
    turned = [files.string(word, box) for word, box in places.items()]
    level = [
        "".join(files.string(word, box) for word, box in line)
        for line in files.laid_out("i Nord-\nTrøndelag er skif-\ntepro-\ntokollen")
    ]
    alto = files.alto_of([*level, "".join(turned[:2]), "".join(turned[2:])])
    ingest(files.write(tmp_path / "bok", {"1.xml": alto, "1.png": files.scan()}))
    [sheet] = pypdfium2.PdfDocument(pdf_of("bok"))
    words, scale = sheet.get_textpage(), files.SIZE[0] / sheet.get_width()
    assert all(words.search(one).get_next() for one in ("Opover siden", "Nedover kanten", "skifteprotokollen"))
    assert words.search("Trøndelag").get_next() and "NordTrøndelag" not in words.get_text_range()
    for word, (x, y, width, height) in places.items():
        start, count = words.search(word).get_next()
        for left, bottom, right, top in (words.get_charbox(n) for n in (start, start + count - 1)):
            assert x < (left + right) / 2 * scale < x + width
            assert y < (sheet.get_height() - (bottom + top) / 2) * scale < y + height


def test_a_table_with_no_scan_keeps_its_columns(archive, tmp_path):
    rows = files.table(["Ole", "Berg"], ["Kristoffer Andreas " * 20, "Vik"])
    ingest(files.write(tmp_path / "liste", {"1.xml": files.page_of(rows)}))
    words = pypdfium2.PdfDocument(pdf_of("liste"))[0].get_textpage()
    (berg, *_), (vik, *_) = (words.get_charbox(words.search(one).get_next()[0], loose=True) for one in ("Berg", "Vik"))
    assert 100 < berg == pytest.approx(vik, abs=1) and vik < 842


def test_a_mask_is_painted_into_the_picture_itself(archive, tmp_path):
    load(tmp_path / "bok", ["Ole"])
    Editor(Page.objects.get(), "staff").draw((600, 500, 200, 100))
    [picture] = pypdf.PdfReader(io.BytesIO(pdf_of("bok"))).pages[0].images
    assert picture.image.convert("L").crop((602, 502, 798, 598)).getextrema()[1] < 40
    assert picture.image.convert("L").getpixel((900, 700)) > 240


def test_another_archives_scans_are_fetched_by_a_worker_and_missed_openly(archive, other_archive):
    ingest(other_archive.manifest("fjern", ["Ole Monsen"]))
    browser = reader()
    assert (queued := order(browser, "fjern")).status_code == 302
    assert len(pypdf.PdfReader(io.BytesIO(content(browser, queued))).pages[0].images) == 1

    other_archive.answers |= {path: [(404, {}, "")] for path in other_archive.requests if path.endswith(".jpg")}
    [text] = sheet_texts(content(browser, queued := order(browser, "fjern")))
    assert "could not be read" in text and "Ole Monsen" in text
    assert "The scan of 1 page could not be read" in browser.get(queued.url).text
