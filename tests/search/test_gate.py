import pytest

from indexer import removal
from indexer.describing import applying
from indexer.work import draining
from search import results
from search.models import Change, Source
from tests import files
from tests.driving import found, ingest, page, reader, search


@pytest.fixture
def letters(archive, tmp_path):
    files.write(tmp_path / "letters", {"1.xml": files.alto("kanarifugl"), "1.jpg": files.scan("kanarifugl")})
    return tmp_path / "letters"


def addresses():
    page_id = page("letters")["id"]
    image = f"/iiif/image/3/{page_id}"
    pages = ["/sources/letters/", "/sources/letters/1/", f"/p/{page_id}", "/sources/?archive=gjemsel"]
    return [
        *pages,
        "/api/v1/sources/letters/pages/1",
        "/iiif/letters/manifest",
        *(f"/iiif/{service}/{version}/source/letters" for service in ("search", "autocomplete") for version in (1, 2)),
        *(
            f"/iiif/canvas/{page_id}{end}"
            for end in ("", "/lines", "/words", "/alto.xml", "/page.xml", "/text.txt", "/state")
        ),
        "/iiif/collection/of/gjemsel",
        "/iiif/search/1/collection/gjemsel",
        f"/iiif/image/2/{page_id}/full/full/0/default.jpg",
        image,
        f"{image}/info.json",
        f"{image}/full/max/0/default.jpg",
    ]


@pytest.mark.parametrize(
    ("access", "allowed"),
    [("public", {"public", "member", "staff"}), ("members", {"member", "staff"}), ("staff", {"staff"})],
)
def test_a_source_is_seen_by_its_audience_and_leaves_no_trace_for_others(letters, access, allowed):
    ingest(letters, "--access", access, "--title", "Hemmelig", "--archive", "Gjemsel")
    for kind in ("public", "member", "staff"):
        browser, may = reader(kind), kind in allowed
        assert search("kanarifugl", by=browser)["total"] == may
        assert search("kanarifugl", by=browser, periodFrom=1800)["undated"] == may
        assert {browser.get(address, follow=True).status_code for address in addresses()} == {200 if may else 404}
        for address in ("/", "/sources/", "/?s=kanarifugl", "/?s=annet&source=letters&archive=gjemsel"):
            text = browser.get(address).text
            assert ("Hemmelig" in text) == may
            assert may or "Gjemsel" not in text


def test_what_is_not_public_is_not_cached_for_others(letters):
    ingest(letters, "--access", "members")
    for address in [*addresses(), "/?s=kanarifugl", "/api/v1/search?s=kanarifugl"]:
        assert reader("member").get(address)["Cache-Control"] == "private, no-cache"


@pytest.mark.parametrize("most_pages", [1, 600])
def test_closing_takes_effect_before_the_index_knows(archive, tmp_path, most_pages):
    ingest(files.write(tmp_path / "a", {f"{n}.xml": files.alto(f"kanarifugl {n}") for n in range(most_pages)}))
    assert search("kanarifugl")["total"] == most_pages
    applying.describe(Source.objects.get(), {"admin": {"access": "staff"}})
    assert search("kanarifugl")["total"] == 0
    draining.until_searchable()
    assert search("kanarifugl")["total"] == 0
    assert search("kanarifugl", by=reader("staff"))["total"] == most_pages


def test_a_page_that_is_reindexed_in_the_middle_of_a_search_is_not_counted(letters, monkeypatch):
    ingest(letters)
    assert search("kanarifugl")["total"] == 1
    applying.describe(Source.objects.get(), {"admin": {"access": "staff"}})
    find_pages = results.find_pages

    def then_the_worker_finishes(*arguments):
        answer = find_pages(*arguments)
        draining.until_searchable()
        return answer

    monkeypatch.setattr(results, "find_pages", then_the_worker_finishes)
    assert search("kanarifugl")["total"] == 0


def test_removal_takes_effect_before_the_index_knows(letters):
    ingest(letters)
    removal.remove(Source.objects.get())
    assert search("kanarifugl")["total"] == 0


def test_loading_again_opens_nothing_unless_told_to(letters):
    ingest(files.write(letters, {"source.toml": 'access = "staff"'}))
    ingest(files.write(letters, {"source.toml": 'title = "Brev"'}))
    assert found("kanarifugl") == []
    ingest(letters, "--access", "public")
    assert found("kanarifugl") == [("letters", 1)]


def test_the_change_log_tells_only_of_what_has_been_public(letters):
    def log():
        return list(Change.objects.order_by("id").values_list("kind", flat=True))

    ingest(letters, "--access", "staff")
    assert log() == []
    ingest(letters, "--access", "public")
    ingest(letters, "--title", "Brev")
    assert log() == ["Create", "Update"]
    removal.remove(Source.objects.get())
    assert log() == ["Delete"]
