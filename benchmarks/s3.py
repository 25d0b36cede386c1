"""Runs an archive on an S3 server, and checks it against one on a local disk.

python -m benchmarks.s3
"""

import io
import re
import shutil
from pathlib import Path

import numpy as np
import pypdf
import urllib3
from PIL import Image

from benchmarks.drills import sources
from benchmarks.drills.checking import Checker, expect, wait_for
from benchmarks.drills.sources import Made
from benchmarks.homes import Home, drill, passed
from benchmarks.seaweed import Seaweed

_TILES = ["0,0,512,512/512,512", "512,512,512,512/512,512", "0,0,1024,1024/512,512", "3072,1536,128,64/128,64"]
_IMAGES = [*_TILES, "100,200,2500,90/900,", "full/max"]
_UPLOAD = """
from django.core.files import File
from indexer.models import Upload
Upload.objects.create(name="sent.zip", file=File(open({!r}, "rb"), "sent inn.zip"))
"""


def steps(folder: Path) -> None:
    kept, removed, sent, late = sources.make(folder / "books", sources=4, pages=10, scans=3)
    noise = np.random.default_rng(1).integers(0, 256, (400, 800, 3), np.uint8)
    Image.fromarray(noise).resize((3200, 1600)).save(kept.scan(1))
    with (s3 := Seaweed(folder / "s3")).running():
        local, remote = Home(folder / "local"), Home(folder / "remote", KILDESOK_S3_URL=s3.url("one"))
        local.ingest(kept.folder, "--wait")
        with local.showing(local_token := local.new_token()) as portal:
            wanted = _images(portal, kept)
        local.run("backup", folder / "local.backup")

        remote.ingest(kept.folder, removed.folder, "--wait")
        with remote.serving(token := remote.new_token()) as portal:
            portal.check([kept, removed])
            expect(_images(portal, kept) == wanted, "images from S3 differ from local ones")
            passed("ingest and masks; tiles, strips and whole pages are the local ones, byte for byte")
            _count_requests(portal, s3, kept)
            _download(portal, s3, kept)
            remote.run(
                "shell",
                "-c",
                _UPLOAD.format(shutil.make_archive(str(folder / sent.slug), "zip", sent.folder.parent, sent.slug)),
            )
            wait_for("the upload", lambda: remote.rows("SELECT 1 FROM indexer_upload WHERE state = 'done'"))
            remote.run("remove", removed.slug)
            portal.check([kept, sent])
            expect(len(s3.names("one/scans")) == 6, f"the bucket holds {s3.names('one/scans')}")
            expect(all("/downloads/" in name for name in s3.names("one/uploads")), "the upload is still in the bucket")
            passed("an upload is loaded from the bucket, and `remove` deletes a source's pyramids")
            _lose_the_store(remote, portal, s3, kept, late)
            portal.check([kept, sent, late])
            passed("with the store killed, tiles give 503 and text is loaded; after it, no scan is lacking")
            remote.run("backup", folder / "remote.backup")
        expect(not {"scans", "uploads"} & {path.name for path in remote.folder.iterdir()}, "files lie in the home")
        shutil.rmtree(kept.folder.parent)

        for url, complaint in ((s3.url("one", secret="wrong"), "refuses"), (s3.url("one", bucket="none"), "refuses")):
            remote.variables["KILDESOK_S3_URL"] = url
            expect(complaint in remote.run("backup", folder / "no.backup", status=1), "a bad store goes unnamed")
        passed("a wrong key or a missing bucket stops a backup")

        to_disk, to_s3 = Home(folder / "to-disk"), Home(folder / "to-s3", KILDESOK_S3_URL=s3.url("one"))
        expect("not empty" in to_s3.run("restore", folder / "local.backup", status=1), "two homes share a prefix")
        to_s3.variables["KILDESOK_S3_URL"] = s3.url("two")
        for home, backup, key, held in (
            (to_disk, "remote.backup", token, [kept, sent, late]),
            (to_s3, "local.backup", local_token, [kept]),
        ):
            home.run("restore", folder / backup)
            with home.showing(key) as portal:
                portal.check(held)
                expect(_images(portal, kept) == wanted, "restored images differ")
            passed(f"{backup} is restored {home.folder.name.replace('-', ' ')}")


def _address(portal: Checker, source: Made, image: str) -> str:
    return f"/iiif/image/3/{portal.get(f'/api/v1/sources/{source.slug}/pages/1').json()['id']}/{image}/0/default.jpg"


def _images(portal: Checker, source: Made) -> list[bytes]:
    answers = [portal.get(_address(portal, source, image)) for image in _IMAGES]
    expect({answer.status for answer in answers} == {200}, f"images give {[answer.status for answer in answers]}")
    return [answer.data for answer in answers]


def _count_requests(portal: Checker, s3: Seaweed, source: Made) -> None:
    addresses = [_address(portal, source, tile) for tile in _TILES]
    with urllib3.PoolManager() as browser:  # One connection, and so one web process.
        browser.request("GET", portal.url + addresses[0])
        before = s3.requests()
        for address in addresses * 5:
            browser.request("GET", portal.url + address)
    expect((made := s3.requests() - before) == 20, f"20 tiles took {made} requests")
    passed("20 tiles take 20 requests")


def _download(portal: Checker, s3: Seaweed, source: Made) -> None:
    form = portal.get(path := f"/downloads/sources/{source.slug}/")
    cookie = form.headers["Set-Cookie"].partition(";")[0]
    [secret, *_] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', form.data.decode())
    fields = {"format": "pdf", "extent": "all", "csrfmiddlewaretoken": secret}
    order = urllib3.request("POST", portal.url + path, fields=fields, headers={"Cookie": cookie}, redirect=False)
    expect(order.status == 302, f"a long download gives {order.status}")

    def finished() -> bytes | None:
        return file if (file := portal.get(f"{order.headers['Location']}file").data).startswith(b"%PDF") else None

    sheets = pypdf.PdfReader(io.BytesIO(wait_for("the download", finished, pause=1))).pages
    expect((len(sheets), len(sheets[0].images)) == (7, 1), "the PDF lacks pages or scans")
    expect(any(name.endswith("/whole") for name in s3.names("one/uploads")), "the download is not in the bucket")
    passed("a long download is made and fetched through the bucket")


def _lose_the_store(home: Home, portal: Checker, s3: Seaweed, shown: Made, late: Made) -> None:
    s3.kill()
    expect((status := portal.get(_address(portal, shown, _TILES[0])).status) == 503, f"a tile gives {status}")
    home.ingest(late.folder)
    expect(portal.get("/api/v1/search", s=late.word(1)).json()["total"] == 1, "text waits for the store")
    expect((status := portal.get(_address(portal, late, "full/max")).status) == 503, f"a new scan gives {status}")
    expect(portal.get(f"/sources/{shown.slug}/1/").status == 200, "a page cannot be read")
    s3.start()


if __name__ == "__main__":
    drill(steps)
