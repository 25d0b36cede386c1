import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from iiif import image_request, tiles
from tests.driving import empty_the_archive, ingest, page, reader
from tests.files import alto_of, write

SIZE = (1301, 1100)


def quarters():
    image = Image.new("RGB", SIZE, (200, 30, 30))
    for box, colour in (
        ((650, 0, 1301, 550), (30, 160, 30)),
        ((0, 550, 650, 1100), (30, 30, 200)),
        ((650, 550, 1301, 1100), "white"),
    ):
        ImageDraw.Draw(image).rectangle(box, colour)
    return image


def service_of(folder, name, image):
    ingest(write(folder / "bok", {"1.xml": alto_of([], size=SIZE), name: image}))
    return f"/iiif/image/3/{page('bok')['id']}"


def difference(address, expected):
    response = reader().get(address)
    assert response.status_code == 200, response.content
    image = Image.open(io.BytesIO(response.content))
    assert image.size == expected.size
    return np.abs(np.asarray(image.convert("RGB"), float) - np.asarray(expected.convert("RGB"), float)).mean()


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("1.jpg", "RGB"),
        ("1.png", "RGBA"),
        ("1.png", "P"),
        ("1.tif", "L"),
        ("1.tif", "1"),
        ("1.jp2", "RGB"),
        ("1.jp2", "L"),
        ("1 [a].tif", "RGB"),
    ],
)
def test_each_kind_of_original_is_served_even_before_background_work(archive, tmp_path, name, mode):
    original = quarters().convert(mode, dither=Image.Dither.NONE)
    assert difference(f"{service_of(tmp_path, name, original)}/full/max/0/default.png", original) < 3


@pytest.mark.parametrize("name", ["1.tif", "1.jp2"])
def test_sixteen_bits(archive, tmp_path, name):
    grey = quarters().convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert difference(f"{service_of(tmp_path, name, deep)}/full/max/0/default.png", grey) < 3


@pytest.mark.parametrize("mode", ["LA", "RGBA"])
@pytest.mark.parametrize("name", ["1.png", "1.jp2"])
def test_transparent_paper_is_white(archive, tmp_path, name, mode):
    ink, paper = (Image.new(kind, quarters().size, colour) for kind, colour in (("RGBA", 0), ("RGB", "white")))
    for image in (ink, paper):
        image.paste("black", (0, 0, 64, 64))
    assert difference(f"{service_of(tmp_path, name, ink.convert(mode))}/full/max/0/default.png", paper) < 3


def test_cmyk(archive, tmp_path):
    served = Image.open(
        io.BytesIO(
            reader().get(service_of(tmp_path, "1.jpg", quarters().convert("CMYK")) + "/full/100,/0/default.png").content
        )
    )
    red, green, blue, white = (np.array(served.getpixel(at)) for at in ((20, 20), (80, 20), (20, 70), (80, 70)))
    assert (red.argmax(), green.argmax(), blue.argmax(), white.min() > 245) == (0, 1, 2, True)


def test_the_tag_changes_with_the_image(archive, tmp_path):
    address = service_of(tmp_path, "1.png", quarters()) + "/full/100,/0/default.jpg"
    tag = reader().get(address)["ETag"]
    service_of(tmp_path, "1.png", ImageOps.flip(quarters()))
    assert reader().get(address, headers={"If-None-Match": tag}).status_code == 200


def test_a_few_pixels_come_at_full_detail(archive, tmp_path):
    stripes = Image.fromarray(np.tile(np.array([0, 255], np.uint8), (SIZE[1], SIZE[0]))[:, : SIZE[0]])
    address = f"{service_of(tmp_path, '1.png', stripes)}/8,8,2,2/max/0/default.png"
    assert difference(address, stripes.crop((8, 8, 10, 10))) < 10


@pytest.mark.parametrize(
    ("canvas", "asked", "size"),
    [
        ((777, 1100), "full/195,", (195, 275)),  # one of `sizes`
        ((1301, 2100), "1024,0,277,1024/139,", (139, 512)),  # an edge tile
        ((1301, 2100), "1000,0,277,1024/139,", (139, 514)),
        ((10_000, 20_000), "full/!9000,18000", (5000, 10_000)),
    ],
)
def test_sizes_are_those_that_the_information_promises(canvas, asked, size):
    for version in (2, 3):
        assert image_request.parse(canvas, f"{asked}/0/default.jpg", version).size == size


def test_the_widest_that_a_large_scan_offers_can_be_had():
    for height in range(9000, 9300):
        widest = image_request.largest_size(8000, height)[0]
        assert image_request.parse((8000, height), f"full/{widest},/0/default.jpg").size[0] == widest


@pytest.fixture(scope="class")
def service(services, tmp_path_factory):
    empty_the_archive()
    return service_of(tmp_path_factory.mktemp("image"), "1.png", quarters())


class TestRequests:
    def test_no_tile_is_rendered_in_either_version(self, service, monkeypatch):
        monkeypatch.setattr(tiles, "render", None)
        for region, size in (("1024,512,277,512", "277,512"), ("0,1024,1024,76", "512,38"), ("full", "326,275")):
            for address in (
                f"{service}/{region}/{size}",
                f"{service.replace('/3/', '/2/')}/{region}/{size.split(',')[0]},",
            ):
                image = Image.open(io.BytesIO(reader().get(f"{address}/0/default.jpg").content))
                assert ",".join(map(str, image.size)) == size

    @pytest.mark.parametrize(
        ("request_", "box", "size"),
        [
            ("512,512,512,512/512,512", (512, 512, 1024, 1024), (512, 512)),
            ("0,0,1024,1024/512,", (0, 0, 1024, 1024), (512, 512)),
            ("1024,1024,277,76/139,38", (1024, 1024, 1301, 1100), (139, 38)),
            ("1200,1000,500,500/max", (1200, 1000, 1301, 1100), (101, 100)),
            ("full/326,275", (0, 0, *SIZE), (326, 275)),
            ("full/!100,100", (0, 0, *SIZE), (100, 85)),
            ("square/,110", (100, 0, 1200, 1100), (110, 110)),
            ("pct:0,50,100,50/pct:10", (0, 550, *SIZE), (130, 55)),
        ],
    )
    def test_regions_and_sizes(self, service, request_, box, size):
        assert difference(f"{service}/{request_}/0/default.jpg", quarters().crop(box).resize(size)) < 4

    def test_mirroring_turning_and_grey(self, service):
        expected = ImageOps.mirror(quarters()).rotate(-90, expand=True).convert("L")
        assert difference(f"{service}/full/max/!90/gray.webp", expected) < 3

    @pytest.mark.parametrize(
        "request_",
        [
            "2000,0,9,9/max/0/default.jpg",
            "0,0,0,9/max/0/default.jpg",
            "full/9000,/0/default.jpg",
            "full/0,/0/default.jpg",
            "full/full/0/default.jpg",
            "full/max/45/default.jpg",
            "full/max/0/sepia.jpg",
            "full/max/0/default.exe",
        ],
    )
    def test_a_bad_request_is_explained(self, service, request_):
        response = reader().get(f"{service}/{request_}")
        assert (response.status_code, response.text[:4]) == (400, "The ")

    def test_leave_to_enlarge_is_refused_only_where_it_is_needed(self, service):
        statuses = {"^max": 200, "^100,": 200, "^!100,100": 200, "^9000,": 501, "^pct:120": 501, "^0,": 400}
        assert {size: reader().get(f"{service}/full/{size}/0/default.jpg").status_code for size in statuses} == statuses

    def test_information_for_viewers_on_other_sites(self, service):
        response = reader().get(service, follow=True)
        assert response["Access-Control-Allow-Origin"] == "*"
        assert response.json()["id"] == f"http://127.0.0.1:8000{service}"
        assert response.json()["tiles"] == [{"width": 512, "height": 512, "scaleFactors": [1, 2, 4]}]

    def test_an_image_that_the_reader_has_is_not_sent_again(self, service):
        address = f"{service}/full/100,/0/default.jpg"
        assert reader().get(address, headers={"If-None-Match": reader().get(address)["ETag"]}).status_code == 304
