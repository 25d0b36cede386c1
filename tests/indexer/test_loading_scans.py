"""`ingest --ocr`: which images and PDFs become pages, and what becomes of them later."""

import io
import shlex
import shutil
import sys
import zipfile

import pytest
from django.test import override_settings
from PIL import Image

from indexer.loading.gathering import Options
from indexer.loading.preparing import stamp
from indexer.loading.run import Ingest
from indexer.masking.acts import Editor
from indexer.readers import pdf
from indexer.work import stages
from portal.management.terminal import TerminalReport
from search.models import Page, Source, Work
from tests import files, scans
from tests.driving import found, ingest, page, reader, run, search, texts

pytestmark = pytest.mark.usefixtures("archive")
OCR = "--ocr", "--language", "no", "--script", "roman"


def image(word):
    return scans.image(f"Denne siden handler om {word} og\nhvordan saken ble behandlet i herredet")


def shown(slug, number=1):
    address = f"/iiif/image/3/{page(slug, number)['id']}/full/max/0/default.jpg"
    return Image.open(io.BytesIO(reader().get(address).content)).convert("L")


def test_without_the_flag_it_says_how_many_have_no_text(tmp_path):
    folder = files.write(tmp_path / "mappe", {"1.png": files.scan(), "2.png": files.scan(), "3.pdf": scans.pdf("")})
    assert "3 images or PDFs have no transcription, and so no text. Add --ocr" in ingest(folder, status=1)
    files.write(folder, {"1.xml": files.alto("levert")})
    for _ in range(2):
        assert "2 images or PDFs have no transcription, and so no text. Add --ocr to read them: 2.png, 3.pdf" in ingest(
            folder
        )
    assert "to be read  →  2.png" in ingest(folder, "--ocr", "--dry-run")
    assert texts("mappe") == ["levert"]


def test_a_delivered_transcription_is_never_replaced_and_replaces_ours(tmp_path):
    folder = files.write(
        tmp_path / "mappe",
        {"1.png": image("fiske"), "2.png": image("skole"), "2.xml": files.alto("levert", size=scans.SIZE)},
    )
    assert "1 page read by machine" in ingest(folder, *OCR, "--reading", "people")
    assert (found("fiske"), found("skole"), found("levert")) == ([("mappe", 1)], [], [("mappe", 2)])
    assert [page("mappe", n)["reading"] for n in (1, 2)] == ["machine", "people"]
    ids = [page("mappe", n)["id"] for n in (1, 2)]
    assert "2 pages (unchanged)" in ingest(folder, "--prune")
    (folder / "2.xml").unlink()
    assert "has a delivered transcription: 2.png" in ingest(folder, "--ocr", "--script", "fraktur")
    files.write(folder, {"1.xml": files.alto("avskrift", size=scans.SIZE)})
    ingest(folder, *OCR)
    assert texts("mappe") == ["avskrift", "levert"]
    assert [page("mappe", n)["id"] for n in (1, 2)] == ids


def test_a_scan_is_covered_until_its_identity_numbers_are_masked(tmp_path):
    scan, boxes = scans.printed(
        "Kjøperen er Ole Monsen fra Etne\nfødselsnummer 01015047312 og han\nhar betalt hele summen kontant"
    )
    Ingest(Options({"language": "no"}, reads_scans=True), TerminalReport()).run(
        [str(files.write(tmp_path / "skjote", {"1.png": scan}))]
    )
    Editor(Page.objects.get(), "staff").draw((60, 70, 170, 60))
    assert shown("skjote").getextrema() == (0, 0)
    assert "waiting to be read" in reader().get("/sources/skjote/1/").text
    assert stages.do_some(Work.Stage.READ) == stages.do_some(Work.Stage.INDEX) == 1
    x, y, width, height = boxes["01015047312"]
    assert shown("skjote").crop((x + width * 0.6, y, x + width, y + height)).getextrema()[1] < 40
    assert shown("skjote").getextrema()[1] > 200
    assert "47312" not in (text := texts("skjote")[0]) and "Kjøperen" not in text and "kontant" in text


def test_pages_keep_their_ids_and_rules_when_scans_are_renumbered_or_moved(tmp_path):
    pages = [image(word) for word in ("fiske", "skole", "kirke")]
    folder = files.write(tmp_path / "a", {"bok.pdf": scans.several(pages[1:], "PDF", resolution=200)})
    ingest(folder, *OCR, "--restricted", "1: staff")
    before = [page("bok", n)["id"] for n in (1, 2)]
    assert "(1 added" in ingest(files.write(folder, {"bok.pdf": scans.several(pages, "PDF", resolution=200)}), *OCR)
    assert "bok: 3 pages (unchanged)" in ingest(shutil.move(folder, tmp_path / "b"), "--ocr")
    assert [page("bok", n)["id"] for n in (2, 3)] == before
    assert (found("skole"), found("kirke")) == ([], [("bok", 3)])


def test_other_scans_in_the_same_folder_are_another_source(tmp_path):
    for colour in ("white", "grey"):
        ingest(files.write(tmp_path / "innboks", {"1.png": files.scan(colour=colour)}), *OCR)
    assert Source.objects.count() == 2


def test_a_pdfs_own_text_is_used_but_not_a_stamp_nor_what_a_box_covers(tmp_path):
    written = {
        "skjult.pdf": scans.pdf(scans.typeset("Gjemt tekstlag på siden", mode=3), scan=image("fiske")),
        "stempel.pdf": scans.pdf("BT /F 9 Tf 50 20 Td (Digitalisert av arkivet) Tj ET", scan=image("skole")),
        "satt.pdf": scans.pdf(
            "0 1 -1 0 500 0 cm "
            + scans.typeset("Saken om tømmer-\nfløting gjelder\nHemmeligsen")
            + " 45 234 140 26 re f",
            "",
            page="/Rotate 90",
        ),
    }
    ingest(files.write(tmp_path / "mappe", written), *OCR)
    assert (found("tekstlag"), found("fiske"), found("skole")) == ([("mappe", 1)], [], [("mappe", 2)])
    assert texts("satt") == ["Saken om tømmer-\nfløting gjelder", ""]
    assert found("tømmerfløting") == [("satt", 1)]
    [[x, y, width, height]] = search("gjelder")["results"][0]["hits"][0]["boxes"]
    scan = shown("satt")
    assert width > height and scan.crop((x, y, x + width, y + height)).getextrema()[0] < 60 < scan.getpixel(
        (x - 5, y + height + 20)
    )


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_every_page_of_a_tiff_in_a_zip_is_read_and_bad_files_are_named(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "levering.zip", "w") as zipped:
        zipped.writestr(
            "faks.TIF",
            scans.several(
                [image("fiske").convert("1", dither=0), image("skole").convert("1", dither=0)],
                "TIFF",
                compression="group4",
            ),
        )
        zipped.writestr("kuttet.pdf", scans.pdf("")[:60])
        zipped.writestr("tom.jpg", b"")
        whole = scans.several([image("fiske")] * 3, "TIFF", compression="tiff_lzw")
        zipped.writestr("halv.tif", whole[: len(whole) * 5 // 6])
    said = ingest(path, *OCR, status=1)
    assert "kuttet.pdf: it is not a PDF, or is damaged" in said and "tom.jpg: it is not an image" in said
    assert "halv.tif: it is cut short" in said
    assert (found("fiske"), found("skole")) == ([("faks", 1)], [("faks", 2)])


def test_a_picture_among_a_pdfs_text_is_read_and_masked(tmp_path):
    pasted = scans.image("Kjøperen har fødselsnummer 01015047312\nog har betalt hele summen kontant", size=(1000, 240))
    written = scans.pdf(scans.typeset("Vedlegg til Xqzw-saken") + " q 400 0 0 96 50 60 cm /S Do Q", scan=pasted)
    written = written.replace(b"q 500 0 0 350 0 0 cm /S Do Q", b" " * 28)  # Not beneath the whole page too.
    for script in ("roman", "fraktur", "roman"):
        ingest(files.write(tmp_path / "sak", {"1.pdf": written}), "--ocr", "--language", "no", "--script", script)
    assert texts("sak") == [
        "Vedlegg til Xqzw-saken\nKjøperen har fødselsnummer 010150█████\nog har betalt hele summen kontant"
    ]


def test_an_image_of_another_format_is_refused_by_name(tmp_path):
    folder = files.write(tmp_path / "mappe", {"1.png": files.scan(), "1.gif": files.scan(), "2.BMP": files.scan()})
    said = ingest(folder, *OCR, status=1)
    assert "2.BMP: its format cannot be read" in said and "1.gif" not in said


def test_only_the_scans_that_are_named_are_read(tmp_path):
    blank = files.scan()
    files.write(
        tmp_path / "hjem",
        {"privat.png": blank, "bilder/ferie.png": blank, "scans/1.png": blank, "scans/1_thumb.png": blank},
    )
    files.write(tmp_path / "hjem", {"scans/1950/2.png": files.scan(colour="grey"), "bilder/1950/jul.png": blank})
    ingest(tmp_path / "hjem" / "scans", *OCR)
    assert sorted(Page.objects.values_list("stem", flat=True)) == ["1", "2"]


@pytest.mark.parametrize("copy", ["pdf/hele.pdf", "visning/pdf/hele.pdf", "hele.pdf"])
@pytest.mark.parametrize("options", [(), ("--split", "(.*)_")])
def test_a_copy_of_closed_pages_is_closed(tmp_path, copy, options):
    written = {f"sak_{n}.xml": files.alto(f"side{n}") for n in (1, 2)}
    ingest(folder := files.write(tmp_path / "sak", written), "--restricted", "2: staff", *options)
    ingest(files.write(folder, {copy: scans.pdf(scans.typeset("omslag"), scans.typeset("hemmelig"))}), *OCR)
    assert (found("hemmelig"), len(found("hemmelig", by=reader("staff")))) == ([], 1)


def test_a_copy_is_not_opened_by_page_numbers_that_are_the_originals(tmp_path):
    copy = scans.pdf(*map(scans.typeset, ("omslag", "første", "hemmelig")))
    written = {"1.xml": files.alto("første"), "2.xml": files.alto("hemmelig"), "pdf/hele.pdf": copy}
    folder = files.write(tmp_path / "sak", written | {"source.toml": 'restricted = "2: staff"'})
    assert "hele.pdf: it may be a copy of the closed pages of sak" in ingest(folder, *OCR, status=1)
    assert found("hemmelig") == []
    ingest(folder / "pdf" / "hele.pdf", *OCR, "--access", "staff")
    assert len(found("hemmelig", by=reader("staff"))) == 2


def test_scans_are_read_in_spite_of_metadata_with_their_names(tmp_path):
    record = "<opptak><skanner>Zeutschel</skanner></opptak>"
    written = {"1.png": image("fiske"), "1.xml": record, "2.pdf": scans.pdf(scans.typeset("skole")), "2.xml": record}
    folder = files.write(tmp_path / "mappe", written)
    assert "2 images or PDFs have no transcription" in ingest(folder, status=1)
    assert "Passed over 2 files" in ingest(folder, *OCR)
    assert (found("fiske"), found("skole")) == ([("mappe", 1)], [("mappe", 2)])


def test_a_transcribed_tiffs_other_pages_are_told_of(tmp_path):
    written = {"brev.tif": scans.several([image("fiske"), image("skole")], "TIFF"), "brev.xml": files.alto("levert")}
    assert "Only the first page of" in ingest(files.write(tmp_path / "mappe", written), *OCR)


def test_only_a_load_that_looks_for_scans_prunes_them(tmp_path):
    written = {"1.xml": files.alto("levert"), "vedlegg.pdf": scans.pdf(scans.typeset("en"), scans.typeset("to"))}
    ingest(folder := files.write(tmp_path / "mappe", written), "--slug", "sak", *OCR)
    ingest(folder, "--slug", "sak", "--prune")
    assert texts("sak") == ["levert", "en", "to"]
    (folder / "vedlegg.pdf").unlink()
    ingest(folder, "--slug", "sak", "--prune", *OCR)
    assert texts("sak") == ["levert"]


def test_what_is_typed_into_a_pdfs_form_is_found_and_masked(tmp_path):
    field = "/Subtype /Widget /FT /Tx /T (a) /F 4 /Rect [50 100 400 130] /DA (/Helv 16 Tf 0 g)"
    for name in ("Monsen", "Olsen"):
        form = scans.pdf(scans.typeset("Søker"), page=f"/Annots [<< {field} /V ({name} 01015047312) >>]", has_form=True)
        ingest(files.write(tmp_path / "skjema", {"1.pdf": form}), "--slug", "skjema", *OCR)
        assert texts("skjema") == [f"Søker\n{name} 010150█████"]


def test_a_box_of_any_colour_hides_a_pdfs_text_even_part_of_a_word(tmp_path):
    content = (
        scans.typeset("Saksnummer:Monsen\nHvitesen\nå, i lille ill.") + " 169 294 90 26 re f 1 g 45 264 140 26 re f"
    )
    ingest(files.write(tmp_path / "mappe", {"1.pdf": scans.pdf(content)}), *OCR)
    assert texts("mappe") == ["Saksnummer:\nå, i lille ill."]


def test_a_scan_is_read_under_a_long_footer_and_if_it_is_stored_in_strips(tmp_path):
    footer = "BT /F 5 Tf 6 TL 50 80 Td " + "(Digitalisert av arkivet) Tj T* " * 11 + "ET"
    strips = "".join(f"q 500 0 0 35 0 {35 * n} cm /S Do Q " for n in range(10))
    files.write(
        tmp_path,
        {
            "1.pdf": scans.pdf(footer, scan=image("fiske")),
            "2.pdf": scans.pdf(strips + "1 g " + scans.typeset("stempel")),
        },
    )
    assert pdf.read(tmp_path / "1.pdf" / "1") is pdf.read(tmp_path / "2.pdf" / "1") is None


def test_a_leaf_has_its_files_stamp_which_a_backup_compares(tmp_path):
    ingest(files.write(tmp_path / "mappe", {"1.pdf": scans.pdf(scans.typeset("skole"))}), *OCR)
    leaf = Page.objects.get()
    assert stamp(leaf.scan_origin) == leaf.scan_stamp != ""


def test_a_pdf_that_copies_the_transcribed_pages_is_passed_over(tmp_path):
    written = {f"{n}.xml": files.alto(f"side{n}") for n in range(5)} | {
        "hele.pdf": scans.pdf(*[""] * 5),
        "0.pdf": scans.pdf(""),
    }
    assert "Passed over" in ingest(files.write(tmp_path / "bok", written), *OCR)
    assert Page.objects.count() == 5


def test_an_outside_command_reads_what_tesseract_cannot(tmp_path, monkeypatch):
    written = files.write(tmp_path, {"svar.xml": files.page("håndskrevet brev", size=(500, 350))}) / "svar.xml"
    script = "import sys, shutil; from PIL import Image; Image.open(sys.argv[1]).load(); shutil.copy(*sys.argv[2:])"
    command = shlex.join([sys.executable, "-c", script, "{image}", str(written), "{output}"])
    scribble = scans.image(
        "Sxqw vnmk Zjjpl wqrtz\n" * 5, face="@fontsource/pinyon-script/files/pinyon-script-latin-400-normal.woff2"
    )
    folder = files.write(tmp_path / "brev", {"1.png": image("fiske"), "2.png": scribble})
    with override_settings(OCR_COMMAND=command):
        ingest(folder, "--ocr", "--language", "no")
        assert (found("fiske"), found("håndskrevet")) == ([("brev", 1)], [("brev", 2)])
        assert page("brev", 2)["lines"][0]["box"] == [100, 100, 640, 80]
    monkeypatch.setenv("KILDESOK_OCR_COMMAND", "false {image}")
    with override_settings(OCR_COMMAND="false {image}"):
        assert "KILDESOK_OCR_COMMAND gave no text: it ended with status 1" in ingest(
            folder, "--ocr", "--script", "handwriting", status=1
        )
    with override_settings(OCR_COMMAND=command):
        ingest(folder, "--ocr")
    assert texts("brev") == ["håndskrevet brev"] * 2
    assert "Failures: none" in run("status").output
