"""No source is overwritten by another, and none that is closed gets an open double."""

import shutil

import pytest

from search.models import Page, Source
from tests.driving import found, ingest, page, texts
from tests.files import alto, mets, scan, write

pytestmark = pytest.mark.usefixtures("archive")
PRINTED = "\n".join(" ".join(f"trykt{line}{n}" for n in range(4)) for line in "abcdefghij")


def pages(folder, *words):
    return {f"{folder}/{n:04}.xml": alto(f"{word} {word}s {word}en") for n, word in enumerate(words, 1)}


def access():
    return dict(Source.objects.values_list("slug", "rule__audience"))


@pytest.mark.parametrize("count", [1, 3])
def test_two_volumes_of_one_printed_form(tmp_path, count):
    def form(place, n):
        return alto(PRINTED + "\n" + " ".join(f"{place}{n}{k}" for k in range(6)))

    ingest(
        write(
            tmp_path, {f"{place}/telling/{n}.xml": form(place, n) for place in ("etne", "vats") for n in range(count)}
        )
    )
    assert list(Source.objects.values_list("page_count", flat=True)) == [count, count]


def test_issues_that_share_a_mods_identifier(tmp_path):
    listing = mets([["0001.xml"]], mods='<identifier type="uri">urn:avisen</identifier>')
    ingest(
        write(
            tmp_path,
            pages("mandag", "en") | pages("fredag", "to") | {"mandag/mets.xml": listing, "fredag/mets.xml": listing},
        )
    )
    assert Source.objects.count() == 2


def test_a_transkribus_id_is_enough(tmp_path):
    export = "<trpDocMetadata><docId>7</docId></trpDocMetadata>"
    ingest(write(tmp_path, pages("a", "en") | {"a/metadata.xml": export}) / "a")
    ingest(write(tmp_path, pages("b", "to") | {"b/metadata.xml": export}) / "b")
    assert texts("a") == ["to tos toen"]


def test_a_slug_in_a_description_cannot_take_over_another_source(tmp_path):
    write(
        tmp_path, pages("a", "en") | pages("b", "to") | {"a/source.toml": 'slug = "x"', "b/source.toml": 'slug = "x"'}
    )
    assert "the slug “x” leads to another source" in ingest(tmp_path, status=1)
    assert texts("x") == ["en ens enen"]


def test_nor_can_a_former_slug(tmp_path):
    write(tmp_path, pages("a", "en") | pages("b", "to"))
    for slug in ("gammel", "ny"):
        ingest(tmp_path / "a", "--slug", slug)
    ingest(tmp_path / "b", "--slug", "gammel", status=1)
    assert texts("ny") == ["en ens enen"]


def test_one_folder_of_a_joined_source_is_loaded_again(tmp_path):
    write(tmp_path, pages("v1", "en") | pages("v2", "to"))
    ingest(tmp_path / "v1", tmp_path / "v2", "--slug", "s")
    ingest(write(tmp_path, pages("v2", "tre")) / "v2", "--slug", "s")
    assert texts("s") == ["en ens enen", "tre tres treen"]


def test_mets_pages_with_the_same_file_name_keep_their_own_text_and_scan(tmp_path):
    listing = mets([[f"{name}/ocr.xml", f"{name}/scan.jpg"] for name in "ab"])
    write(tmp_path / "bok", {"mets.xml": listing, "a/ocr.xml": alto("en"), "b/ocr.xml": alto("to")})
    write(tmp_path / "bok", {"a/scan.jpg": scan(), "b/scan.jpg": scan(size=(500, 400))})
    for _ in range(2):
        ingest(write(tmp_path / "bok", {"mets.xml": listing}))
        assert (texts("bok"), page("bok", 1)["width"], page("bok", 2)["width"]) == (["en", "to"], 1000, 500)


def test_ids_follow_their_pages_when_files_are_renumbered(tmp_path):
    ingest(write(tmp_path, pages("bok", "en", "to", "tre")) / "bok")
    before = [page("bok", n)["id"] for n in (1, 2, 3)]
    ingest(write(tmp_path, pages("bok", "en", "ny", "to", "tre")) / "bok")
    assert [page("bok", n)["id"] for n in (1, 3, 4)] == before


def test_a_one_page_source_that_is_extended_in_place(tmp_path):
    ingest(write(tmp_path / "brev", {"1.xml": alto("Kjære Moder")}))
    ingest(write(tmp_path / "brev", {"1.xml": alto("Kjære Moder\njeg er frisk og har det godt")}))
    assert Source.objects.count() == 1


def test_a_folder_that_has_been_split_stays_so(tmp_path):
    ingest(write(tmp_path, {"en_1.xml": alto("a"), "to_1.xml": alto("b")}), "--split", r"(.*)_\d")
    ingest(write(tmp_path, {"to_2.xml": alto("c")}))
    assert (texts("en"), texts("to")) == (["a"], ["b", "c"])


@pytest.mark.parametrize("how", ["other text", "one new file", "split"])
def test_what_comes_from_a_closed_sources_place_is_closed(tmp_path, how):
    ingest(write(tmp_path, pages("sak", "en", "to")) / "sak", "--access", "staff")
    write(tmp_path, pages("sak", "en", "to", "tre") if how == "one new file" else pages("sak", "fire", "fem"))
    ingest(
        *{
            "other text": [tmp_path / "sak"],
            "one new file": [tmp_path / "sak/0003.xml"],
            "split": [tmp_path / "sak", "--split", r"\d+"],
        }[how]
    )
    assert len(access()) > 1
    assert set(access().values()) == {"staff"}


def test_an_open_copy_of_a_closed_source_is_pointed_out(tmp_path):
    ingest(write(tmp_path, pages("sak", "en")) / "sak", "--access", "staff")
    assert "has pages of the closed sak" in ingest(
        shutil.copytree(tmp_path / "sak", tmp_path / "kopi"), "--slug", "kopi"
    )


@pytest.mark.parametrize("closing", ["source.toml", "bind/source.toml", "bind/Source.toml.txt"])
@pytest.mark.parametrize("named", ["", "bind"])
def test_a_description_closes_its_source_from_above_or_from_within(tmp_path, closing, named):
    ingest(
        write(tmp_path, {**pages("bind", "en"), "mets.xml": mets([["bind/0001.xml"]]), closing: 'access = "staff"'})
        / named
    )
    assert set(access().values()) == {"staff"}


def test_a_sheet_closes_what_is_below_its_folder_each_time_it_is_loaded(tmp_path):
    write(
        tmp_path,
        {
            **pages("vern/v1", "en"),
            **pages("vern/v2", "to"),
            "lukk.csv": "mappe;tilgang\nvern;ansatte",
            "opp.csv": "mappe;tilgang\nv1;alle",
        },
    )
    for _ in range(2):
        ingest(tmp_path / "vern", "--sheet", tmp_path / "lukk.csv")
        assert set(access().values()) == {"staff"}
        ingest("--sheet", tmp_path / "opp.csv")
        assert found("en") == [("v1", 1)]


def test_a_row_that_fits_two_earlier_sources_opens_neither(tmp_path):
    ingest(write(tmp_path / "t", pages("a/bok", "en") | pages("b/bok", "to")), "--access", "staff")
    assert "fits both" in ingest("--sheet", write(tmp_path, {"ark.csv": "mappe,tittel\nbok,x"}) / "ark.csv", status=1)


def test_a_dry_run_shows_the_access_that_would_stand(tmp_path):
    ingest(write(tmp_path, pages("sak", "en")), "--access", "staff")
    assert "access: staff" in ingest(tmp_path, "--title", "Sak", "--dry-run")


def test_a_pages_date_is_remembered_when_its_description_is_not_delivered(tmp_path):
    ingest(write(tmp_path, {"1.xml": alto("Ole"), "source.toml": "[dates]\n1 = 1883"}))
    (tmp_path / "source.toml").unlink()
    ingest(tmp_path)
    assert Page.objects.get().year_from == 1883


def test_an_export_takes_the_images_and_the_description_beside_it(tmp_path):
    shutil.make_archive(tmp_path / "bok" / "export", "zip", write(tmp_path / "x", {"1.xml": alto("Ole")}))
    ingest(write(tmp_path / "bok", {"images/1.jpg": scan(size=(500, 400)), "source.toml": 'slug = "etne"'}))
    assert page("etne")["width"] == 500
