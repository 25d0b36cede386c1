"""`first.backup.gz` holds the first version of every stored format. Each later version must open it."""

import gzip
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from iiif import blackouts, storage, tiles
from indexer.mentions import reading
from indexer.registers import building
from search import packing
from search.formats import NewerFormat
from search.models import Page
from tests import files
from tests.driving import ingest
from tests.portal.backup.furnishing import LONG

FIRST = gzip.decompress(Path(__file__).with_name("first.backup.gz").read_bytes())
LETTER = "6b3503414c9d3d34"


def test_the_first_backup_is_restored_and_served(other_home, tmp_path):
    (tmp_path / "backup").write_bytes(FIRST)
    done = other_home.run("restore", tmp_path / "backup")
    assert (done.returncode, "3 sources and 4 pages" in done.stdout) == (0, True), done.stderr
    searches = [f"/api/v1/search?exact=1&s={word}" for word in ("Bergen", "Bergem", "47312", "Hemmelig", "Slutningen")]
    scans = [f"/iiif/image/3/{LETTER}/{part}/0/default.jpg" for part in ("full/max", "512,0,488,512/488,512")]
    pages = ["/", "/help/lesesal/", f"/p/{LETTER}/history", "/registers/protokol/rows.csv", "/iiif/activity"]
    public, shown, (whole, tile), (closed, notebook) = other_home.look(
        {"addresses": searches},
        {"addresses": pages},
        {"addresses": scans},
        {"addresses": [searches[-1], "/notebook/"], "user": "kari"},
    )
    found = [json.loads(body)["results"] for _, body in public]
    assert [[one["id"] for one in results] for results in found] == [[LETTER], [], [], [], []]
    assert json.loads(closed[1])["results"][0]["hits"][0]["match"] == "Slutningen"
    assert b"Oldefar" in notebook[1]
    for (status, body), text in zip(
        shown, ("Byarkivet", "Mondays", "Bergem", "Anna Berg", "OrderedCollection"), strict=True
    ):
        assert (status, text in body.decode()) == (200, True)
    assert shown[3][1].count(b"Voss") == 2
    scan = Image.open(io.BytesIO(whole[1])).convert("L")
    in_a_word, between_words, in_a_mask = (scan.getpixel(at) for at in ((80, 70), (120, 70), (540, 70)))
    assert (scan.size, in_a_word < 40, between_words > 200, in_a_mask < 40) == (files.SIZE, True, True, True)
    assert Image.open(io.BytesIO(tile[1])).size == (488, 512)
    [(entities,)] = other_home.rows("SELECT entities FROM indexer_analysis")
    assert [(one.type, one.start, one.end) for one in reading.unpack(entities)] == [("place", 30, 34)]
    assert all(building.FORMAT.unpack(one).is_begun for (one,) in other_home.rows("SELECT carry FROM search_tablepage"))


def newer(packed):
    return packed[:1] + bytes([packed[1] + 1]) + packed[2:]


def test_a_newer_packed_value_is_refused():
    page, outline = packing.pack(files.reading(files.page(LONG)).transcript)
    values = [(packing.unpack, page), (packing.unpack_outline, outline), (blackouts.unpack, blackouts.pack([]))]
    values += [(reading.unpack, reading.FORMAT.pack([]))]
    for unpack, packed in values:
        unpack(packed)
        with pytest.raises(NewerFormat, match="Upgrade"):
            unpack(newer(packed))


def test_a_newer_pyramid_is_refused(archive, tmp_path):
    written = files.write(tmp_path / "bok", {"1.xml": files.alto("Ole"), "1.png": files.scan()})
    ingest(written, "--language", "la", "--wait")
    name = Page.objects.get().pyramid
    whole = storage.scans().read(name, 0, storage.scans().size(name))
    with storage.scans().writing("newer.tif") as draft:
        draft.write_bytes(whole[:-4] + bytes([whole[-4] + 1]) + whole[-3:])
    with pytest.raises(NewerFormat, match="pyramid"):
        tiles.stored("newer.tif", (0, 0, 512, 512), (512, 512))
