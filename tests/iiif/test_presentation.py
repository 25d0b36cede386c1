import json

import jsonschema
import pytest

from tests.driving import ingest, page, reader
from tests.files import alto, scan, write


@pytest.fixture
def manifest(archive, tmp_path):
    write(tmp_path / "bok", {"1.xml": alto("Ole"), "1.jpg": scan(size=(2000, 1600)), "2.xml": alto("Per")})
    rights = "https://creativecommons.org/licenses/by/4.0/"
    ingest(tmp_path / "bok", "--title", "Skifte", "--period", "1883", "--rights", rights, "--credit", "<b>Arkivet</b>")
    return reader().get("/iiif/bok/manifest").json()


def test_canvases_have_permanent_ids_and_working_images(manifest):
    scanned, text_only = manifest["items"]
    assert scanned["id"].endswith(page("bok")["id"])
    assert (scanned["width"], text_only["width"]) == (2000, 1000)
    body = scanned["items"][0]["items"][0]["body"]
    for address in (body["id"], body["service"][0]["id"] + "/info.json", scanned["thumbnail"][0]["id"]):
        assert reader().get(address).status_code == 200


def test_descriptions_stay_text(manifest):
    assert manifest["requiredStatement"]["value"]["none"] == ["<span>&lt;b&gt;Arkivet&lt;/b&gt;</span>"]


def test_it_passes_the_schema(manifest, shared):
    jsonschema.validate(manifest, json.loads((shared / "specs" / "iiif" / "presentation-3.schema.json").read_text()))
