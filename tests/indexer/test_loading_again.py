import shutil
import subprocess
import time

import pytest
from django.conf import settings
from django.core.management import CommandError

from indexer.loading import source as source_loading
from indexer.work import queue, stages
from search import index
from search.engine import client
from search.models import Delivery, Page, Source, Text, Work
from tests.driving import MANAGE, empty_the_archive, found, ingest, page, reader, run, search, texts
from tests.files import alto, scan, write
from tests.files import page as page_xml

PAGES = {"1": "Aar 1883 blev Skifte holdt", "2": "efter Ole Monsen paa Haugen", "3": "Enken Gjertrud var tilstede"}


@pytest.fixture
def book(archive, tmp_path):
    folder = write(
        tmp_path / "bok", {f"{stem}.xml": alto(text) for stem, text in PAGES.items()} | {"2.jpg": scan(PAGES["2"])}
    )
    ingest(folder, "--wait")
    return folder


def ids():
    return dict(Page.objects.values_list("stem", "id"))


def versions():
    return list(Page.objects.order_by("stem").values_list("version", flat=True))


def image(number):
    return reader().get(f"/iiif/image/3/{page('bok', number)['id']}/full/max/0/default.jpg")


def test_when_nothing_has_changed_no_file_is_read(book, monkeypatch):
    monkeypatch.setattr(source_loading.Loader, "load", None)
    assert "bok: 3 pages (unchanged)" in ingest(book)


def test_only_what_has_changed_is_written(book):
    before, (first, second, third) = ids(), versions()
    output = ingest(write(book, {"1.xml": alto(PAGES["1"]) + "<!-- exported again -->", "3.xml": alto("Enken Brita")}))
    assert "(1 changed)" in output
    assert (ids(), versions()) == (before, [first, second, third + 1])
    assert (found("brita"), found("gjertrud")) == ([("bok", 3)], [])


def test_ids_stay_when_a_page_is_added_before_them(book):
    before = page("bok", 1)["id"]
    ingest(write(book, {"0.xml": alto("Forord")}))
    assert reader().get(f"/p/{before}?s=x")["Location"] == "/sources/bok/2/?s=x"


def test_a_renamed_file_is_the_same_page(book):
    before = ids()
    (book / "3.xml").rename(book / "3-ny.xml")
    ingest(book)
    assert ids()["3-ny"] == before["3"]
    assert len(texts("bok")) == 3


def test_a_moved_folder_is_the_same_source(book):
    before = ids()
    ingest(book.rename(book.with_name("flyttet")), "--wait")
    assert (ids(), Source.objects.count(), image(2).status_code) == (before, 1, 200)


def test_a_new_export_in_another_format_is_the_same_source_and_keeps_its_scans(book, tmp_path):
    before = ids()
    ingest(
        write(tmp_path / "ny" / "bok", {f"page/{stem}.xml": page_xml(text) for stem, text in PAGES.items()}), "--wait"
    )
    assert (ids(), image(2).status_code) == (before, 200)


@pytest.mark.parametrize("is_same_place", [False, True])
def test_another_folder_of_the_same_name_overwrites_nothing(book, tmp_path, is_same_place):
    shutil.rmtree(book)
    other = book if is_same_place else tmp_path / "annet" / "bok"
    ingest(write(other, {f"{stem}.xml": alto(f"helt andre ord {stem}") for stem in PAGES}))
    assert texts("bok") == list(PAGES.values())
    assert len(texts("bok-2")) == 3


def test_a_renamed_slug_redirects(book):
    ingest(book, "--slug", "etne")
    assert Source.objects.get().slug == "etne"
    assert reader().get("/sources/bok/2/?s=ole")["Location"] == "/sources/etne/2/?s=ole"
    assert reader().get("/iiif/etne/manifest").json()["id"] == reader().get("/iiif/bok/manifest").json()["id"]
    assert found("ole", source="bok") == [("etne", 2)]


def test_missing_pages_are_kept_until_pruned(book):
    (book / "1.xml").unlink()
    assert "Kept, though no longer among the files" in ingest(book)
    assert found("1883") == [("bok", 1)]
    ingest(book, "--prune")
    assert (search("1883")["total"], found("ole")) == (0, [("bok", 1)])


def test_a_file_that_has_become_unreadable_loses_nothing(book):
    ingest(write(book, {"2.xml": "<alto"}), "--prune", status=1)
    assert texts("bok") == list(PAGES.values())


def test_a_new_image_replaces_the_old(book):
    old = image(2)
    ingest(write(book, {"2.jpg": scan(PAGES["2"], (2000, 1600), "yellow")}), "--wait")
    assert image(2)["ETag"] != old["ETag"]
    assert search("efter")["results"][0]["hits"][0]["boxes"] == [[100, 100, 200, 80]]
    assert len(list(settings.SCANS_ROOT.rglob("*.tif"))) == 1


def test_originals_are_not_altered_and_can_be_moved_away(book):
    assert (book / "1.xml").read_text() == alto(PAGES["1"])
    shutil.rmtree(book)
    assert image(2).status_code == 200


def test_remove_leaves_nothing_behind(book):
    run("remove", "bok")
    assert [model.objects.count() for model in (Source, Page, Text, Delivery, Work)] == [0] * 5
    assert list(settings.SCANS_ROOT.rglob("*.tif")) == []
    assert client().count(index=index.alias())["count"] == 0
    with pytest.raises(CommandError, match="no source"):
        run("remove", "bok")
    ingest(book)
    assert found("ole") == [("bok", 2)]


def test_an_image_that_is_lost_is_reported_and_blocks_nothing(archive, tmp_path):
    ingest(
        write(
            tmp_path / "bok",
            {f"{n}.{kind}": content for n in (1, 2) for kind, content in (("xml", alto(f"s{n}")), ("jpg", scan()))},
        )
    )
    (tmp_path / "bok" / "1.jpg").unlink()
    while stages.do_some():
        pass
    assert (queue.outstanding().count(), image(1).status_code, image(2).status_code) == (0, 503, 200)
    assert "1.jpg: No such file" in run("status").output


def state():
    pages = Page.objects.order_by("source__slug", "number")
    stored = pages.values_list("source__slug", "source__page_count", "number", "stem", "text__packed", "text__tokens")
    return (
        [(*row[:4], *map(bytes, row[4:])) for row in stored],
        search("side")["total"],
        pages.exclude(pyramid="").count(),
    )


def test_killing_ingest_and_running_it_again_gives_the_same_result(archive, tmp_path):
    filler = "\n".join(["ord ord ord ord ord ord"] * 8)
    write(
        tmp_path,
        {f"bok{n // 200}/{n}.xml": alto(f"side {n}\n{filler}") for n in range(600)} | {"bok2/401.jpg": scan()},
    )
    arguments = (tmp_path, "--wait", "--language", "no")
    ingest(*arguments)
    undisturbed = state()
    empty_the_archive()
    with subprocess.Popen([*MANAGE, "ingest", *arguments], stdout=subprocess.DEVNULL) as process:
        while Page.objects.count() < 350 and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    ingest(*arguments)
    assert state() == undisturbed
    assert not Work.objects.exists()


def test_two_loads_of_one_folder_at_once_make_one_source(archive, tmp_path):
    write(tmp_path / "bok", {f"{n}.xml": alto(f"side {n}") for n in range(300)})
    loads = [subprocess.Popen([*MANAGE, "ingest", tmp_path / "bok"], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [load.wait() for load in loads] == [0, 0]
    assert (Source.objects.get().page_count, search("side")["total"]) == (300, 300)
