import gzip
import json
import re

import jsonschema
import pytest

from iiif import content_state
from iiif.presentation import collections, parts
from iiif.views import documents
from tests.driving import ingest, page, reader
from tests.files import alto, mets, scan, write


@pytest.fixture
def manifest(archive, tmp_path):
    write(tmp_path / "bok", {"1.xml": alto("Ole"), "1.jpg": scan(size=(2000, 1600)), "2.xml": alto("Per")})
    rights = "https://creativecommons.org/licenses/by/4.0/"
    ingest(
        tmp_path / "bok",
        "--title",
        "Skifte",
        "--period",
        "14.03.1883",
        "--archive",
        "SAB",
        "--series",
        "Etne",
        "--rights",
        rights,
        "--credit",
        "<b>Arkivet</b>",
    )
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


def test_what_describes_it(manifest):
    facts = {one["label"]["nb"][0]: one["value"]["none"][0] for one in manifest["metadata"]}
    assert (facts["Arkiv"], facts["Serie"], facts["Periode"]) == ("SAB", "Etne", "14.03.1883")
    assert (manifest["navDate"], manifest["provider"][0]["label"]) == ("1883-03-14T00:00:00Z", {"none": ["SAB"]})
    assert manifest["rights"] == "http://creativecommons.org/licenses/by/4.0/"
    for name in ("homepage", "thumbnail", "partOf", "provider"):
        assert reader().get(manifest[name][0]["id"]).status_code == 200


def test_it_is_kept_only_until_it_changes(manifest, tmp_path):
    first = reader().get(manifest["id"], headers={"accept-encoding": "gzip"})
    assert json.loads(gzip.decompress(first.content)) == manifest
    assert reader().get(manifest["id"], headers={"if-none-match": first["ETag"]}).status_code == 304
    ingest(tmp_path / "bok", "--title", "Ny", "--slug", "etne")
    renamed = reader().get("/iiif/etne/manifest", headers={"if-none-match": first["ETag"]}).json()
    assert (renamed["label"], renamed["id"], renamed["service"]) == (
        {"none": ["Ny"]},
        manifest["id"],
        manifest["service"],
    )


def test_its_tag_changes_with_the_installation_too(manifest, monkeypatch):
    tag = reader().get("/iiif/bok/manifest")["ETag"]
    monkeypatch.setattr("django.conf.settings.BASE_URL", "https://portal.example")
    documents._manifest.cache_clear()  # As a restart would.
    assert reader().get("/iiif/bok/manifest", headers={"if-none-match": tag}).status_code == 200


def test_rights_are_a_licences_own_address_or_left_out(manifest, tmp_path):
    for given, expected in {
        "https://rightsstatements.org/page/InC/1.0/?language=en": "http://rightsstatements.org/vocab/InC/1.0/",
        "https://creativecommons.org/licenses/by/3.0/no/deed.en": "http://creativecommons.org/licenses/by/3.0/no/",
        "https://www.creativecommons.org/publicdomain/zero/1.0": "http://creativecommons.org/publicdomain/zero/1.0/",
        "https://creativecommons.org/share-your-work/": None,
    }.items():
        ingest(tmp_path / "bok", "--rights", given)
        assert reader().get(manifest["id"]).json().get("rights") == expected


LOGICAL = """<structMap TYPE="LOGICAL"><div LABEL="Bok"><div ID="c1" TYPE="title_page"/>
<div LABEL="Kapittel 1"><div TYPE="PARAGRAPH"><div ID="c2" LABEL="Om &lt;Etne&gt;"/></div></div></div></structMap>
<structLink xmlns:xlink="http://www.w3.org/1999/xlink"><smLink xlink:from="c1" xlink:to="p1"/>
<smLink xlink:from="c2" xlink:to="p2"/><smLink xlink:from="c2" xlink:to="p3"/></structLink>"""


@pytest.fixture
def divided(archive, tmp_path):
    ids = iter(range(1, 4))
    document = re.sub(
        r"<div (?=[^>]*ORDER=)", lambda _: f'<div ID="p{next(ids)}" ', mets([[f"{n}.xml"] for n in (1, 2, 3)])
    )
    pages = {f"{n}.xml": alto(f"Side {n}") for n in (1, 2, 3)}
    dates = '[dates]\n"1" = "1883-03-14"\n"2" = "1883-1885"'
    ingest(
        write(
            tmp_path / "delt",
            {**pages, "mets.xml": document.replace("</mets>", LOGICAL + "</mets>"), "source.toml": dates},
        )
    )
    return reader().get("/iiif/delt/manifest").json()


def test_ranges_follow_the_structure_in_mets(divided):
    canvases = [{"id": canvas["id"], "type": "Canvas"} for canvas in divided["items"]]
    title_page, chapter = divided["structures"]
    assert (title_page["label"], title_page["items"]) == ({"none": ["Title page"]}, canvases[:1])
    assert [(one["label"], one["items"]) for one in chapter["items"]] == [({"none": ["Om <Etne>"]}, canvases[1:])]
    assert [canvas.get("navDate") for canvas in divided["items"]] == ["1883-03-14T00:00:00Z", None, None]


def test_ranges_have_each_page_once_and_in_order_and_keep_nameless_chapters(archive, tmp_path):
    def division(attributes, numbers, inside=""):
        return f"<div {attributes}>" + "".join(f'<fptr FILEID="f{n}-0"/>' for n in numbers) + f"{inside}</div>"

    tables = division('TYPE="TABLE" LABEL="Folketal"', [2]) + division('TYPE="TABLE" LABEL="Untitled"', [4])
    chapters = division('TYPE="CHAPTER"', [1, 2, 3], tables) + division('LABEL="Register"', [5])
    logical = f'<structMap TYPE="LOGICAL"><div LABEL="Bok">{chapters}</div></structMap></mets>'
    pages = {f"{n}.xml": alto(f"Side {n}") for n in range(1, 6)}
    ingest(write(tmp_path / "bok", {**pages, "mets.xml": mets([[name] for name in pages]).replace("</mets>", logical)}))
    manifest = reader().get("/iiif/bok/manifest").json()
    numbers = {canvas["id"]: number for number, canvas in enumerate(manifest["items"], 1)}

    def outline(item):
        return numbers.get(item["id"]) or {item["label"]["none"][0]: list(map(outline, item["items"]))}

    assert list(map(outline, manifest["structures"])) == [{"Chapter": [1, {"Folketal": [2]}, 3, 4]}, {"Register": [5]}]


def walk(address):
    collection = reader().get(address).json()
    yield collection
    for item in collection["items"]:
        yield from walk(item["id"]) if item["type"] == "Collection" else [reader().get(item["id"]).json()]


def test_collections_follow_the_hierarchy_and_come_in_parts(manifest, tmp_path, monkeypatch):
    monkeypatch.setattr(collections, "PART", 2)
    ingest(write(tmp_path / "many", {f"s{n}/1.xml": alto(f"Nummer {n}") for n in range(5)}))
    ingest(write(tmp_path / "closed", {"1.xml": alto("Pasient")}), "--archive", "Helse", "--access", "staff")
    found = list(walk("/iiif/collection"))
    assert [one["label"]["none"][0] for one in found[1:4]] == ["SAB", "Etne", "Skifte"]
    assert sorted(one["label"]["none"][0] for one in found if one["type"] == "Manifest") == [
        "Skifte",
        "s0",
        "s1",
        "s2",
        "s3",
        "s4",
    ]
    assert max(len(one["items"]) for one in found if "/part/" in one["id"]) == 2
    assert ("Helse" in str(found), reader().get("/iiif/collection/of/helse").status_code) == (False, 404)


def test_a_series_that_was_loaded_among_others_has_full_parts(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(collections, "PART", 2)
    for n in range(8):
        ingest(write(tmp_path / f"s{n}", {"1.xml": alto(f"Nummer {n}")}), "--archive", "AB"[n % 2])
    parts = reader().get("/iiif/collection/of/a").json()["items"]
    titles = [[one["label"]["none"][0] for one in reader().get(part["id"]).json()["items"]] for part in parts]
    assert titles == [["s0", "s2"], ["s4", "s6"]]
    assert reader().get("/iiif/collection/of/a/part/0-999999999").json()["items"] == parts


def test_all_of_it_passes_the_schema(manifest, divided, shared):
    schema = json.loads((shared / "specs" / "iiif" / "presentation-3.schema.json").read_text())
    texts = [reader().get(one["id"]).json() for one in manifest["items"][0]["annotations"]]
    for document in (*walk("/iiif/collection"), *texts):
        jsonschema.validate(document, schema)


def test_a_content_state_goes_out_and_comes_in(manifest):
    canvas = manifest["items"][0]["id"]
    link = re.search(r'readonly value="([^"]+)"', reader().get("/sources/bok/1/?s=ole").text)[1]
    selected = {
        "type": "SpecificResource",
        "source": {"id": canvas},
        "selector": {"value": "xywh=pixel:100,100,120,80"},
    }
    state = reader().get(f"{canvas}/state?xywh=100,100,120,80").json()
    assert link.endswith(content_state.encode(state))
    for text in (
        content_state.encode(state),
        state["id"],
        json.dumps(state["target"]),
        content_state.encode({"target": [selected]}),
    ):
        response = reader().get("/", {"iiif-content": text}, follow=True)
        assert response.wsgi_request.path == "/sources/bok/1/"
        assert 'class="region" x="100" y="100" width="120" height="80"' in response.text
    assert reader().get("/", {"iiif-content": manifest["id"]})["Location"] == "/sources/bok/"
    for text in ("%%%", "{", "aGVsbG8", "http://archive.invalid/iiif/bok/manifest", "æ"):
        assert reader().get("/", {"iiif-content": text}).status_code == 400


def test_a_region_belongs_to_its_own_target(manifest):
    first, second = (canvas["id"] for canvas in manifest["items"])
    selectors = [{"type": "SvgSelector", "value": "<svg/>"}, {"type": "FragmentSelector", "value": "xywh=1,2,3,4"}]
    for target, region in (
        ([first, f"{second}#xywh=1,2,3,4"], None),
        ({"source": first, "selector": selectors}, (1, 2, 3, 4)),
        (f"{first}#xywh=1,2,3,4&t=5", (1, 2, 3, 4)),
        (f"{first}/state?xywh=1%2C2%2C3%2C4", (1, 2, 3, 4)),
    ):
        assert content_state.decode(content_state.encode({"target": target}))[:2] == (int(first[-16:], 16), region)


def test_sitemaps_list_what_is_public_whoever_asks(manifest, tmp_path):
    ingest(write(tmp_path / "closed", {"1.xml": alto("Pasient")}), "--access", "staff")
    staff = reader("staff")
    index = staff.get(re.search("Sitemap: (.*)", staff.get("/robots.txt").text)[1]).text
    listed = [
        path
        for one in re.findall("<loc>(.*?)<", index)
        for path in re.findall("<loc>http://[^/]+(.*?)<", staff.get(one).text)
    ]
    assert sorted(listed) == ["/", "/sources/", "/sources/bok/", "/sources/bok/1/", "/sources/bok/2/"]
    assert [staff.get(f"/sitemap-{name}.xml").status_code for name in ("sources-999", "pages-63-5")] == [404, 404]
    template = re.search('template="(.*?)"', staff.get("/opensearch.xml").text)[1]
    assert "1 page found" in reader().get(template.replace("{searchTerms}", "Ole")).text


@pytest.mark.parametrize(
    ("period", "day"),
    [("3. mai 1868", "05-03"), ("3 April 1868", "04-03"), ("1868-02-29", "02-29"), ("1868–1870", "01-01")],
)
def test_the_day_to_navigate_by(period, day):
    assert parts.first_day(period, 1868) == f"1868-{day}T00:00:00Z"
