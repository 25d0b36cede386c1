import pytest
from django.conf import settings

from search import engine
from tests.driving import empty_the_archive, found, free_port, ingest, page, reader, search
from tests.files import alto, scan, write

NASTY = "<script>alert(1)</script>"


@pytest.fixture(scope="module", autouse=True)
def sources(services, tmp_path_factory):
    empty_the_archive()
    tree = {
        "etne/1.xml": alto("Skifte af Fjælbergs\nThinglag Ole"),
        "etne/1.jpg": scan(),
        "etne/source.toml": f'period = "1883-1891"\ntitle = "{NASTY}"',
        "vejlby/source.toml": "period = 1824",
        "brev/1.xml": alto(f"Ole {NASTY} får"),
        **{f"vejlby/{n}.xml": alto(f"Ole Ole Ole Ole nr{n} far") for n in range(1, 26)},
    }
    ingest(write(tmp_path_factory.mktemp("tree"), tree))


def test_the_answer_has_the_documented_shape():
    answer = search('"Af Fjælbergs Thinglag"', periodFrom=1874, periodTo=1886)
    [result] = answer["results"]
    assert (answer["total"], answer["partial"]) == (1, False)
    assert (result["source"], result["page"], result["id"], result["hit_count"]) == ("etne", 1, page("etne")["id"], 1)
    boxes = [[190, 50, 240, 40], [50, 110, 160, 40]]
    assert result["hits"] == [{"before": "Skifte ", "match": "af Fjælbergs Thinglag", "after": " Ole", "boxes": boxes}]
    assert "<mark" in reader().get(result["url"]).text
    assert page("etne")["lines"][1]["words"][1] == {"text": "Ole", "box": [230, 110, 60, 40]}
    assert set(reader().get("/api/v1/openapi.json").json()["components"]["schemas"]["Result"]["required"]) == set(
        result
    )


def test_all_words_must_be_there():
    assert found("ole skifte") == [("etne", 1)]


@pytest.mark.parametrize(
    ("start", "end", "total"), [(1891, 1900, 1), (1800, 1883, 26), (1885, 1886, 1), (1892, "", 0), ("", 1824, 25)]
)
def test_periods_match_by_overlap_and_undated_hits_are_counted(start, end, total):
    answer = search("ole", periodFrom=start, periodTo=end)
    assert (answer["total"], answer["undated"]) == (total, 1)


def test_the_result_page_leads_to_the_undated_hits():
    assert "1 more page in undated sources" in reader().get("/?s=ole&periodFrom=1880").text
    assert found("ole", periodFrom=1880, undated=1) == [("brev", 1)]


def test_the_source_filter():
    assert (found("ole", source="brev"), found("ole", source="none")) == ([("brev", 1)], [])


def test_paging_reaches_every_result_once():
    pages = [search("ole", size=10, page=n, hits=2)["results"] for n in (1, 2, 3, 4)]
    assert len({result["id"] for results in pages for result in results}) == sum(map(len, pages)) == 27
    assert (pages[0][0]["hit_count"], len(pages[0][0]["hits"])) == (4, 2)


def test_pages_that_match_as_typed_come_first():
    assert [result["source"] for result in search("far", size=100)["results"]] == ["vejlby"] * 25 + ["brev"]
    assert search("far", exact=1)["total"] == 25


@pytest.mark.parametrize(
    "parameters",
    [
        "s=%22ole",
        "s=...",
        "s=O*",
        "sort=none&s=Ole",
        f"s={'a+' * 33}",
        f"s={'a' * 1001}",
        "s=a&periodFrom=i+fjor",
        "s=a&periodFrom=1900&periodTo=1800",
        "s=a&page=0",
        "s=a&page=501",
        "s=a&page=%C2%B2",
    ],
)
def test_a_bad_search_is_explained(parameters):
    response = reader().get(f"/api/v1/search?{parameters}")
    assert response.status_code == 400
    shown = reader().get(f"/?{parameters}")
    assert (shown.status_code, response.json()["detail"][:20] in shown.text) == (400, True)


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/sources/",
        "/sources/etne/",
        "/sources/brev/1/?s=alert",
        f"/?s={NASTY}&source=%00",
        f"/?s=ole&periodTo=%22>{NASTY}",
    ],
)
def test_users_text_stays_text(address):
    response = reader().get(address)
    assert response.status_code in (200, 400)
    assert "<script>alert" not in response.text
    assert "&lt;script&gt;" in response.text


def test_htmx_gets_the_main_part_alone_except_when_going_back():
    partial = reader().get("/?s=ole", headers={"HX-Request": "true", "HX-Boosted": "true"})
    assert "<html" not in partial.text
    assert "HX-Boosted" in partial["Vary"]
    assert "<html" in reader().get("/?s=ole", headers={"HX-History-Restore-Request": "true"}).text


@pytest.mark.parametrize(
    "address",
    [
        "/sources/etne/9/",
        "/sources/etne/0/",
        f"/sources/etne/{'9' * 30}/",
        "/sources/x/",
        "/p/0000000000000001",
        "/api/v1/sources/x/pages/1",
    ],
)
def test_what_is_not_there(address):
    assert reader().get(address).status_code == 404


def test_while_search_is_away_readers_are_told_and_can_still_read(monkeypatch):
    monkeypatch.setattr(settings, "OPENSEARCH_URL", f"http://127.0.0.1:{free_port()}")
    engine.client.cache_clear()
    try:
        assert [reader().get(address).status_code for address in ("/?s=ole", "/api/v1/search?s=ole", "/healthz")] == [
            503
        ] * 3
        assert "Search is not available just now" in reader().get("/?s=ole").text
        assert "<mark" in reader().get("/sources/etne/1/?s=ole").text
    finally:
        engine.client.cache_clear()
