import pytest

from iiif import searching
from tests import files
from tests.driving import ingest, reader


@pytest.fixture
def manifest(archive, tmp_path):
    pages = {
        "1.xml": files.alto("&lt;b&gt; af Fjælbergs\nThinglag, Ole"),
        "2.xml": files.alto("Olle og Ole"),
        "3.xml": files.alto("Ole"),
    }
    ingest(files.write(tmp_path / "bok", pages), "--archive", "SAB", "--language", "no")
    ingest(files.write(tmp_path / "brev", {"1.xml": files.alto("Ole Thingmand")}), "--language", "no")
    return reader().get("/iiif/bok/manifest").json()


def ask(service, typed, **more):
    return reader().get(service.get("@id") or service["id"], {"q": typed, **more}).json()


def test_a_phrase_over_two_lines_is_one_hit_with_two_boxes(manifest):
    canvas, (first, second) = manifest["items"][0]["id"], manifest["service"]
    answer = ask(first, '"Fjelbergs tinglag"')
    [hit] = answer["hits"]
    assert hit["annotations"] == [one["@id"] for one in answer["resources"]]
    assert (hit["match"], hit["after"], answer["within"]["total"]) == ("Fjælbergs Thinglag", ", Ole", 1)
    assert "<" not in hit["before"]
    boxes = reader().get("/api/v1/search", {"s": '"Fjelbergs tinglag"'}).json()["results"][0]["hits"][0]["boxes"]
    regions = [f"{canvas}#xywh={x},{y},{w},{h}" for x, y, w, h in boxes]
    assert [(one["resource"]["chars"], one["on"]) for one in answer["resources"]] == list(
        zip(["Fjælbergs", "Thinglag"], regions, strict=True)
    )
    answer = ask(second, '"Fjelbergs tinglag"')
    assert answer["partOf"]["total"] == len(answer["items"])
    [context] = answer["annotations"][0]["items"]
    assert [one["target"] for one in answer["items"]] == regions
    assert [one["source"] for one in context["target"]] == [one["id"] for one in answer["items"]]


def test_next_leads_through_all_hits_in_order(manifest, monkeypatch):
    monkeypatch.setattr(searching, "_PAGES_AT_ONCE", 2)
    first = ask(manifest["service"][0], "ole", motivation="painting")
    second = reader().get(first["next"]).json()
    assert [hit["match"] for hit in first["hits"] + second["hits"]] == ["Ole", "Olle", "Ole", "Ole"]
    assert (first["within"]["total"], second["startIndex"], "next" in second) == (4, 3, False)
    assert first["within"]["ignored"] == ["motivation"]


def test_version_2_counts_annotations(manifest, monkeypatch):
    monkeypatch.setattr(searching, "_PAGES_AT_ONCE", 2)
    first = ask(manifest["service"][1], '"Fjelbergs tinglag" OR ole')
    second = reader().get(first["next"]["id"]).json()
    assert (len(first["items"]), second["startIndex"], second["partOf"]["total"]) == (5, 5, 6)


def test_collections_are_searched_and_name_each_hits_manifest(manifest):
    whole, archive = (reader().get(address).json() for address in ("/iiif/collection", manifest["partOf"][0]["id"]))
    assert len({one["on"]["within"]["@id"] for one in ask(whole["service"][0], "ole")["resources"]}) == 2
    assert {one["target"]["partOf"]["id"] for one in ask(archive["service"][1], "ole")["items"]} == {manifest["id"]}


def test_autocomplete_keeps_to_its_source(manifest):
    first, second = (service["service"][0] for service in manifest["service"])
    [term] = ask(first, "thing")["terms"]
    assert (term["match"], term["count"], len(reader().get(term["url"]).json()["hits"])) == ("thinglag", 1, 1)
    assert ask(second, "ol", min=2)["items"] == [{"value": "ole", "total": 3}]


def test_a_bad_query_is_explained(manifest):
    answer = ask(manifest["service"][0], '"Ole')
    assert (answer["resources"], "quotation mark" in answer["description"]) == ([], True)
    assert reader().get(manifest["service"][1]["id"], {"q": '"Ole'}).status_code == 400
