import ipaddress
import json
import re

import pytest
import urllib3
from django.conf import settings

from iiif import fetching
from search.models import Page, Source
from tests import files
from tests.driving import found, ingest, reader, search, texts
from tests.other_archive import OtherArchive

pytestmark = pytest.mark.usefixtures("archive")
TEXTS = ["Skifte efter Ole", "iiiiii mm Haugen"]


def strip_images(query):
    return re.findall(r'<(?:img src|image href)="(http[^"]+)"', reader().get(f"/?s={query}").text)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(("level", "size"), [(2, (1000, 800)), (1, (500, 400)), (0, (2000, 1600))])
def test_their_images_are_shown_and_used_for_alignment_but_not_kept(other_archive, version, level, size):
    url = other_archive.manifest("bok", TEXTS, version=version, level=level, size=size, transcribe=files.page)
    ingest(url, "--wait")
    [[x, _, width, _]] = search("mm")["results"][0]["hits"][0]["boxes"]
    assert (x, width) == pytest.approx((190, 40), abs=4)
    assert {urllib3.request("GET", image).status for image in strip_images("haugen")} == {200}
    assert not settings.SCANS_ROOT.exists()
    [service] = reader().get("/iiif/bok/manifest").json()["items"][0]["items"][0]["items"][0]["body"]["service"]
    assert service["id" if version == 3 else "@id"] == f"{other_archive.url}/images/bok-scan1"


def test_a_manifest_describes_its_source_and_loads_again_in_place(other_archive):
    metadata = [{"label": {"en": ["Date"]}, "value": {"none": ["<span>1883-1891</span>"]}}]
    url = other_archive.manifest("bok", TEXTS, metadata=metadata, rights="http://rightsstatements.org/vocab/NKC/1.0/")
    ingest(url)
    before = list(Page.objects.order_by("number").values_list("id", "version"))
    assert "unchanged" in ingest(url)
    assert list(Page.objects.order_by("number").values_list("id", "version")) == before
    assert Source.objects.values_list("year_to", "rights").get() == (1891, "http://rightsstatements.org/vocab/NKC/1.0/")


def test_collections_inside_each_other_and_a_member_that_is_gone(other_archive):
    top = f"{other_archive.url}/top"
    inner = {
        "@type": "sc:Collection",
        "manifests": [{"@id": other_archive.manifest("to", ["b"], version=2)}],
        "collections": [top],
    }
    members = [other_archive.manifest("en", ["a"]), f"{other_archive.url}/gone", other_archive.put("/inner", inner)]
    other_archive.put("/top", {"type": "Collection", "items": [{"id": member} for member in members]})
    assert "/gone: the server answers 404" in ingest(top, status=1)
    assert (texts("en"), texts("to")) == (["a"], ["b"])


@pytest.mark.parametrize("way", ["flag", "both named", "sheet"])
def test_a_local_folder_is_paired_with_a_manifest(other_archive, tmp_path, way):
    url = other_archive.manifest("bok", ["x", *TEXTS], transcribe=None)
    export = files.page(TEXTS[1], metadata='<TranskribusMetadata pageNr="3"/>')
    files.write(tmp_path, {"mine/brev.xml": export, "ark.csv": f"mappe,manifest\nmine,{url}"})
    ingest(
        tmp_path / "mine",
        *{"flag": ["--manifest", url], "both named": [url], "sheet": ["--sheet", tmp_path / "ark.csv"]}[way],
    )
    assert [image.split("/")[4] for image in strip_images("haugen")] == ["bok-scan3"]


def test_a_busy_server_is_tried_again(other_archive):
    url = other_archive.manifest("bok", TEXTS)
    other_archive.answers["/bok/text/1"] = [(503, {}, b""), (302, {"Location": "/bok/text/moved"}, b"")]
    other_archive.put("/bok/text/moved", files.alto("flyttet"))
    ingest(url)
    assert found("flyttet") == [("bok", 1)]


@pytest.mark.parametrize("way", ["link", "redirect", "image", "file"])
def test_a_manifest_cannot_lead_to_files_or_to_private_servers_that_were_not_named(other_archive, tmp_path, way):
    with OtherArchive() as unnamed:
        url = other_archive.manifest("bok", TEXTS, transcribe=files.page)
        secret = unnamed.put("/secret", files.alto("hemmelig"))
        manifest = json.loads(other_archive.answers["/bok/manifest"])
        canvas = manifest["items"][0]
        if way == "redirect":
            other_archive.answers["/bok/text/1"] = [(302, {"Location": secret}, b"")]
        elif way == "image":
            canvas["items"][0]["items"][0]["body"] = {"id": secret, "type": "Image"}
        else:
            local = files.write(tmp_path, {"s.xml": files.alto("hemmelig")}) / "s.xml"
            canvas["seeAlso"][0]["id"] = secret if way == "link" else local.as_uri()
        other_archive.put("/bok/manifest", manifest)
        assert ("only http" if way == "file" else "is a private address") in ingest(url, "--wait", status=1)
        assert unnamed.requests == []
    assert (found("hemmelig"), len(found("haugen"))) == ([], 1)


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.1.2.3", "169.254.0.1", "100.64.0.1", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"]
)
def test_which_addresses_count_as_private(address):
    assert not fetching.is_public(ipaddress.ip_address(address))


def test_what_is_too_large_or_not_a_manifest_is_refused(other_archive):
    assert "not IIIF's JSON" in ingest(other_archive.put("/page", "<html>"), status=1)
    url = other_archive.put("/large", bytes(2000))
    with pytest.raises(fetching.FetchError, match="larger than the limit"):
        fetching.fetch(url, [fetching.host_of(url)], 1000)


def test_requests_keep_to_the_rate(other_archive, monkeypatch):
    pauses = []
    monkeypatch.setattr(settings, "FETCH_RATE", 1 / 3600)
    monkeypatch.setattr(fetching.time, "sleep", pauses.append)
    url = other_archive.put("/one", "1")
    fetching.fetch(url, [fetching.host_of(url)], 10)
    assert round(sum(pauses) / 3600) == 1
