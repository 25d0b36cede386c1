"""Markup, quotes and line breaks in whatever people write: descriptions, transcriptions, names and queries."""

import json
from urllib.parse import quote

import pytest
from django.contrib.auth.models import Group
from lxml import etree, html

from indexer.models import Upload
from portal.models import User
from search.models import Collection, Page, Source
from tests import files
from tests.driving import empty_the_archive, ingest, reader
from tests.portal.downloads.fetching import order, sheet_texts, table

MARKUP = """</title></script></textarea><script>planted()</script>"'><planted planted=1>" planted="1' planted='1 &lt;"""
BROKEN = f"{MARKUP}\r\nPlanted: 1\r\n\r\n<planted>"
LINE = f"før {MARKUP} kanarifugl {MARKUP} etter"
DESCRIBED = ("title", "archive", "series", "reference", "creator", "place", "kind", "rights", "credit", "note")
PARAMETERS = "s source archive kind place language sort group on off periodFrom periodTo page after hit xywh next q"


@pytest.fixture(scope="module")
def staff(services, tmp_path_factory):
    empty_the_archive()
    pages = {"1.xml": files.alto(LINE), "1.png": files.scan(), "2.xml": files.page_of(files.table([LINE, MARKUP]))}
    described = [word for name in DESCRIBED for word in (f"--{name}", BROKEN)]
    ingest(files.write(tmp_path_factory.mktemp("bok"), pages), "--slug", "bok", "--period", "1883", *described)
    browser = reader("staff")
    User.objects.update(username=MARKUP, first_name=MARKUP, email=MARKUP, is_superuser=True)
    User.objects.get().groups.create(name=MARKUP)
    Upload.objects.create(name=MARKUP, state="done", report=BROKEN)
    yield browser
    Group.objects.all().delete()


def checked(response):
    """Fails if what was planted has become a header, an element, an attribute or a script."""
    assert response.status_code < 500
    assert "Planted" not in response.headers
    assert not any(sign in value for value in response.headers.values() for sign in "\r\n<")
    assert response["X-Content-Type-Options"] == "nosniff"
    if response["Content-Type"].startswith("text/html") and response.content:
        page = html.fromstring(response.text)
        assert page.xpath("//planted | //*[@planted] | //script[not(@src or @type='application/json')]") == []
        for data in page.xpath("//script[@type='application/json']/text()"):
            json.loads(data)
    return response


def test_descriptions_lines_and_names_are_shown_as_written(staff):
    shelf = f"/sources/?archive={Collection.objects.first().slug}"
    reading = ["/", "/?s=kanarifugl", "/?s=planted&group=source", "/?s=script&source=bok", "/sources/", shelf]
    reading += ["/sources/bok/", "/sources/bok/1/?s=planted", "/sources/bok/2/?s=script", "/account/", "/sign-in/"]
    reading += ["/downloads/sources/bok/", "/downloads/results/?s=planted&source=bok"]
    managed = [
        f"{model._meta.app_label}/{model._meta.model_name}/{end}"
        for model in (Source, Upload, User)
        for end in ("", f"{model.objects.get().id}/change/")
    ]
    for address in [*reading, *(f"/admin/{one}" for one in managed)]:
        assert MARKUP in html.fromstring(checked(staff.get(address)).text).text_content(), address
        checked(staff.get(address, headers={"HX-Request": "true", "HX-Boosted": "true"}))


@pytest.mark.parametrize("text", [BROKEN, f'"{BROKEN.replace(chr(34), "")}"', f"kanarifugl OR {quote(BROKEN)}"])
def test_nothing_in_an_address_becomes_markup_or_a_header(staff, text):
    addresses = ["/", "/sources/", "/sources/bok/1/", f"/p/{Page.objects.first().public_id}", "/sign-in/", "/nothing"]
    addresses += ["/admin/login/", "/api/v1/search", "/api/v1/suggest", "/iiif/search/1/collection"]
    addresses += ["/downloads/results/", "/downloads/sources/bok/"]
    for address in addresses:
        for name in PARAMETERS.split():
            checked(staff.get(address, {"s": "kanarifugl", name: text}))
        checked(staff.get(address + quote(text)))
    for name in ("given", "surname", "farm", "all", "phrase", "any", "none", "near", "distance", "periodFrom"):
        checked(staff.get("/advanced/", {name: text}))
    checked(staff.get("/", {"iiif-content": text}))
    checked(reader().post("/sign-in/", {"username": text, "password": text, "next": text}))


def test_json_ld_keeps_text_whole_and_escapes_what_viewers_take_for_html(staff):
    manifest = checked(staff.get("/iiif/bok/manifest")).json()
    assert MARKUP in manifest["label"]["none"][0]
    values = [manifest["summary"], *(one["value"] for one in [*manifest["metadata"], manifest["requiredStatement"]])]
    as_html = [text for value in values for text in value.get("none", []) if "planted" in text]
    found = checked(staff.get("/iiif/search/1/collection", {"q": "kanarifugl"})).json()
    as_html += [hit[side] for hit in found["hits"] for side in ("before", "after")]
    as_html += [one["on"]["within"]["label"] for one in found["resources"]]
    assert len(as_html) >= 15
    for text in as_html:
        fragment = html.fragment_fromstring(text, create_parent="span")
        assert {(one.tag, *one.attrib) for one in fragment.iter()} == {("span",)}, text
    lines = checked(staff.get(f"/iiif/canvas/{Page.objects.get(number=1).public_id}/lines")).json()
    assert [(one["body"]["format"], one["body"]["value"]) for one in lines["items"]] == [("text/plain", LINE)]


def test_downloads_keep_text_as_text(staff):
    links = html.fromstring(staff.get("/sources/bok/1/").text).xpath(
        "//footer//a[contains(@href, '/iiif/canvas/')]/@href"
    )
    downloads = [checked(staff.get(link)) for link in links]
    assert len(downloads) >= 3
    for download in downloads:
        assert "kanarifugl" in download.text
        if not download["Content-Type"].startswith("text/plain"):
            tree = etree.fromstring(download.content)
            assert tree.xpath("//*[local-name()='planted' or local-name()='script' or @planted]") == []


def test_a_pdf_keeps_text_as_text(staff):
    assert "</script></textarea>" in sheet_texts(checked(order(staff, "bok")).getvalue())[0]


def test_a_spreadsheet_keeps_its_rows_and_runs_no_formula(staff, tmp_path):
    formula = '=HYPERLINK("x";"y"),@SUM(1)'
    folder = files.write(tmp_path / "regning", {"1.xml": files.alto("=SUM(1) kanarifugl")})
    ingest(folder, "--title", formula, "--archive=-1+1", "--reference", "1-2")
    query = {"s": f'kanarifugl OR "{BROKEN.replace(chr(34), "")}"', "sort": "date"}
    *_, marked_up, reckoning = table(checked(staff.post("/downloads/results/", query_params=query)).getvalue())
    assert MARKUP in marked_up[0] and len(marked_up) == len(reckoning)
    assert [cell for cell in reckoning if cell.startswith(tuple("=+-@"))] == ['="1-2"']
    assert reckoning[0] == """'=HYPERLINK("x";"y"),'@SUM(1)""" and reckoning[5] == "'=SUM(1) kanarifugl"
