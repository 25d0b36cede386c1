"""Which files make which sources and pages, and which image each page gets."""

import io
import tarfile
import zipfile

import pytest
from django.conf import settings
from PIL import Image, ImageStat

from indexer import limits
from search.models import Page, Source
from tests.driving import found, ingest, page, reader, search, texts
from tests.files import alto, alto_of, mets, scan, write
from tests.files import page as page_xml

pytestmark = pytest.mark.usefixtures("archive")


def sources():
    return dict(Source.objects.values_list("slug", "page_count"))


def images():
    return [
        origin.rpartition("/")[2] for origin in Page.objects.order_by("number").values_list("scan_origin", flat=True)
    ]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_each_page_once_in_natural_order_among_other_files(tmp_path):
    pages = {
        f"{kind}/p_{n}.xml": transcribe(f"side {n}")
        for n in (10, 1, 2)
        for kind, transcribe in (("alto", alto), ("page", page_xml))
    }
    litter = {"__MACOSX/._p_1.xml": b"\0", "p_1.mix.xml": "<mix/>", "other.xml": "<list/>", "notes.txt": "x"}
    output = ingest(write(tmp_path / "bok", pages | litter))
    assert texts("bok") == ["side 1", "side 2", "side 10"]
    assert "this one is shown, as it has word boxes: alto/p_1.xml" in output


def test_of_two_readings_with_lines_only_the_newest_is_shown(tmp_path):
    old, new = (
        page_xml(text, metadata=f"<LastChange>{year}-01-01</LastChange>")
        for text, year in (("gammel", 2020), ("ny", 2024))
    )
    assert "newest" in ingest(write(tmp_path / "bok", {"ocr/1.xml": new, "page/1.xml": old}))
    assert texts("bok") == ["ny"]


def test_a_tree_of_sources_with_the_same_file_names(tmp_path):
    ingest(write(tmp_path, {"a/0001.xml": alto("en"), "b/page/0001.xml": alto("to"), "c/a/0001.xml": alto("tre")}))
    assert [texts(slug) for slug in ("a", "b", "c")] == [["en"], ["to"], ["tre"]]


def test_parallel_trees_of_text_and_images(tmp_path):
    ingest(
        write(
            tmp_path,
            {
                f"{kind}/{book}/1.{suffix}": content
                for book in ("bok1", "bok2")
                for kind, suffix, content in (("alto", "xml", alto(book)), ("images", "jpg", scan(book)))
            },
        )
    )
    assert sources() == {"bok1": 1, "bok2": 1}
    assert images() == ["1.jpg", "1.jpg"]


def test_mets_gives_the_order_the_images_and_the_original_numbers(tmp_path):
    listing = mets({33: ["scans%20x/z.jpg", "file://./b.xml"], 43: ["a.xml", "scans x/y.jpg"]})
    write(
        tmp_path / "bok",
        {"m.xml": listing, "a.xml": alto("a"), "b.xml": alto("b"), "scans x/y.jpg": scan(), "scans x/z.jpg": scan()},
    )
    ingest(tmp_path / "bok" / "m.xml")
    assert (texts("bok"), images()) == (["b", "a"], ["z.jpg", "y.jpg"])
    assert [page("bok", n)["original_number"] for n in (1, 2)] == [33, 43]
    assert "Page 43" in reader().get("/?s=a").text


def test_two_mets_documents_in_one_folder_are_two_sources(tmp_path):
    ingest(
        write(
            tmp_path,
            {
                "en-mets.xml": mets([["a.xml"]]),
                "to-mets.xml": mets([["b.xml"]]),
                "a.xml": alto("a"),
                "b.xml": alto("b"),
            },
        )
    )
    assert (texts("en"), texts("to")) == (["a"], ["b"])


def test_a_single_file_gets_the_image_beside_it(tmp_path):
    write(tmp_path, {"brev.xml": alto("en"), "brev.png": scan(), "annet.xml": alto("to"), "annet.png": scan()})
    ingest(tmp_path / "brev.xml")
    assert (sources(), images()) == ({"brev": 1}, ["brev.png"])


def test_a_file_of_several_pages(tmp_path):
    one = alto("en")
    second = one[one.index("<Page") : one.index("</Layout>")].replace('"en"', '"to"')
    write(
        tmp_path / "bok",
        {"bok.xml": one.replace("</Layout>", second + "</Layout>"), "s1.jpg": scan(), "s2.jpg": scan()},
    )
    ingest(tmp_path / "bok")
    assert (texts("bok"), images()) == (["en", "to"], ["s1.jpg", "s2.jpg"])


def test_a_slug_makes_one_source_of_all_that_is_named(tmp_path):
    write(tmp_path, {"a/1.xml": alto("en"), "b/1.xml": alto("to")})
    ingest(tmp_path / "a", tmp_path / "b", "--slug", "begge")
    assert texts("begge") == ["en", "to"]


def test_a_pattern_splits_a_folder(tmp_path):
    ingest(
        write(tmp_path, {"en_1.xml": alto("a"), "en_2.xml": alto("b"), "to_1.xml": alto("c")}), "--split", r"(.*)_\d+"
    )
    assert sources() == {"en": 2, "to": 1}


@pytest.mark.parametrize(
    ("named", "present", "paired"),
    [
        ("wrong.jpg", ["p1.jpg", "x.jpg"], "p1.jpg"),
        ("p1.tif", ["P1.PNG", "x.jpg"], "P1.PNG"),
        ("p1.tif", ["p1_B.tif", "x.jpg"], "p1_B.tif"),
        (r"D:\scans\job 7\0656a.tif", ["0656a.jp2", "x.jpg"], "0656a.jp2"),
        ("", ["p1_B.tif", "p1_C.tif"], ""),
        ("", ["x.jpg", "y.jpg"], ""),
    ],
)
def test_the_image_is_found_whatever_the_file_calls_it(tmp_path, named, present, paired):
    output = ingest(write(tmp_path, {"p1.xml": alto("Ole", image=named), **dict.fromkeys(present, scan())}))
    assert images() == [paired]
    assert ("More than one image could fit" in output) == ("p1_C.tif" in present)


def test_some_pages_only_are_paired_by_original_number(tmp_path):
    pages = {
        f"{name}.xml": page_xml(name, metadata=f'<TranskribusMetadata pageNr="{n}"/>')
        for name, n in (("x", 2), ("y", 4))
    }
    ingest(write(tmp_path, pages | {f"IMG_45{n}.jpg": scan() for n in range(10, 15)}))
    assert images() == ["IMG_4511.jpg", "IMG_4513.jpg"]


@pytest.mark.parametrize(("present", "paired"), [("cd", ["c.jpg", "d.jpg"]), ("cde", ["", ""])])
def test_by_position_only_when_the_counts_agree(tmp_path, present, paired):
    ingest(write(tmp_path, {"a.xml": alto("a"), "b.xml": alto("b"), **{f"{name}.jpg": scan() for name in present}}))
    assert images() == paired


def test_a_blank_page_keeps_its_place_and_its_image(tmp_path):
    ingest(write(tmp_path / "bok", {"1.xml": alto_of([]), "1.jpg": scan(), "2.xml": alto("Ole")}))
    assert (found("ole"), images()) == ([("bok", 2)], ["1.jpg", ""])


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_follow_an_image_that_says_how_it_is_turned(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    scan("Ole").save(tmp_path / "1.jpg", exif=exif)
    ingest(write(tmp_path, {"1.xml": alto("Ole")}))
    [result] = search("ole")["results"]
    region = ",".join(map(str, result["hits"][0]["boxes"][0]))
    ink = reader().get(f"/iiif/image/3/{result['id']}/{region}/max/0/gray.png")
    assert ImageStat.Stat(Image.open(io.BytesIO(ink.content))).mean[0] < 20


def test_unreadable_files_are_named_with_their_cause_and_the_rest_load(tmp_path):
    write(
        tmp_path / "bok", {"1.xml": alto("en"), "2.xml": "<alto><Lay", "3.xml": alto("tre"), "3.jpg": b"not an image"}
    )
    with (tmp_path / "bok" / "4.xml").open("wb") as huge:
        huge.truncate(limits.MOST_FILE_BYTES + 1)
    output = ingest(tmp_path / "bok", status=1)
    assert "2.xml: it is not well-formed XML" in output
    assert "3.jpg: it is not an image" in output
    assert "4.xml: it is 100,000,001 bytes; the limit" in output
    assert texts("bok") == ["en", "tre"]


def test_an_image_past_the_limit_is_refused_from_its_header(tmp_path):
    assert "65,000 a side" in ingest(
        write(tmp_path, {"1.xml": alto("en"), "1.png": Image.new("1", (70_000, 2))}), status=1
    )


def test_an_empty_folder_is_not_a_success(tmp_path):
    assert "no ALTO, PAGE or hOCR" in ingest(tmp_path, status=1)


def test_archives_inside_a_folder_and_inside_each_other(tmp_path):
    scan("Ole").save(jpeg := io.BytesIO(), "JPEG")
    inner = zipped({"1.xml": alto("indre")})
    write(
        tmp_path,
        {"export.zip": zipped({"Sæbø/page/1.xml": alto("Ole"), "Sæbø/1.jpg": jpeg.getvalue(), "indre.zip": inner})},
    )
    ingest(tmp_path, "--wait")
    assert sources() == {"saebo": 1, "indre": 1}
    assert list(settings.UNPACKED_ROOT.iterdir()) == []
    assert reader().get(f"/iiif/image/3/{page('saebo')['id']}/full/max/0/default.jpg").status_code == 200


def test_members_cannot_escape_their_folder(tmp_path):
    (outside := tmp_path / "outside.xml").write_text(alto("hemmelig"))
    with tarfile.open(tmp_path / "bok.tar.gz", "w:gz") as tar:
        for name in ("1.xml", "../../../escaped.xml", f"{tmp_path}/absolute.xml"):
            member = tarfile.TarInfo(name)
            member.size = len(data := alto(f"side{len(name)}").encode())
            tar.addfile(member, io.BytesIO(data))
        link = tarfile.TarInfo("2.xml")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        tar.addfile(link)
    assert "bok.tar.gz/../../../escaped.xml: its path leads out" in ingest(tmp_path / "bok.tar.gz", status=1)
    assert found("hemmelig") == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bok.tar.gz", "outside.xml"]


def test_a_bomb_and_a_broken_archive_are_refused(tmp_path):
    output = ingest(
        write(tmp_path, {"bomb.zip": zipped({"1.xml": bytes(250_000_000)}), "cut.zip": zipped({"1.xml": "x"})[:40]}),
        status=1,
    )
    assert "bomb.zip: it unpacks to more than the limit" in output
    assert "cut.zip: it is not a whole zip or tar file" in output


def test_a_dry_run_shows_the_pairing_and_stores_nothing(tmp_path):
    output = ingest(
        write(tmp_path / "bok", {"1.xml": alto("a"), "1_B.png": scan(), "2.xml": alto("b")}),
        "--dry-run",
        "--period",
        "1883",
    )
    assert all(
        line in output for line in ("would load 2 pages", "1.xml  →  1_B.png", "2.xml  →  no image", "period: 1883")
    )
    assert sources() == {}
