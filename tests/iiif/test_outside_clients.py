"""Other people's programs against the real `serve`."""

import base64
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import urllib3
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests import files, viewers
from tests.driving import empty_the_archive, ingest, page, serving

TEXT = "Skifte efter Enkemand\npaa Gaarden Hougen i\nFjælbergs Thinglag"
HOUGEN = (290, 110, 120, 40)
ODD_PAGES = {
    "1.xml": files.page_of(
        files.table(["Ole", "Mons Datter"], ["Hougen", "Etne"]) + files.region("Thing-\nlag i Nord-\nTrøndelag")
    ),
    "1.jpg": files.scan(size=(2000, 1600)),
    "2.xml": files.alto_of(
        [
            files.string("Rap", (50, 50, 90, 40), inside="<ALTERNATIVE>Rop; {x}</ALTERNATIVE>")
            + files.string("Skif", (150, 50, 80, 40))
            + "<HYP/>",
            files.string("te", (50, 110, 40, 40)),
        ]
    ),
    "3.xml": files.alto(""),
    "4.xml": files.alto("Hougen"),
    "4.jpg": files.scan(size=(500, 900)),
}


def blue_word():
    """The word that is searched for is the one blue thing on the scan."""
    image, (x, y, width, height) = files.scan(TEXT), HOUGEN
    ImageDraw.Draw(image).rectangle((x, y, x + width - 1, y + height - 1), (0, 0, 255))
    return image


@pytest.fixture(scope="module")
def portal(services, tmp_path_factory):
    empty_the_archive()
    folder = tmp_path_factory.mktemp("sources")
    pages = {
        "1.xml": files.alto("Forside"),
        "1.png": files.scan("Forside"),
        "2.xml": files.alto(TEXT),
        "2.png": blue_word(),
    }
    ingest(
        files.write(folder / "skifte", pages), "--archive", "SAB", "--series", "Etne / Skifter", "--period", "1883-1891"
    )
    ingest(files.write(folder / "odd", ODD_PAGES), "--language", "no", "--wait")
    with serving("--no-worker") as server:
        yield server.url


@pytest.fixture(scope="module")
def viewer_origin():
    with viewers.served() as url:
        yield url


@pytest.fixture
def tab(browser, portal, viewer_origin):
    with browser.new_context(viewport={"width": 1280, "height": 860}) as context:
        context.route(lambda url: not url.startswith((portal, viewer_origin)), lambda route: route.abort())
        expect.set_options(timeout=30_000)
        yield context.new_page()


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return (columns.min(), rows.min(), columns.max(), rows.max()) if len(rows) else None


def blue_on(screenshot):
    red, green, blue = np.asarray(Image.open(io.BytesIO(screenshot)).convert("RGB"), int).transpose(2, 0, 1)
    return box_of((blue > 200) & (red < 40) & (green < 40))


def until_equal(tab, read):
    """Viewers glide to a hit."""
    for _ in range(100):
        word, mark = read()
        if word and mark and mark == pytest.approx(word, abs=5):
            return
        tab.wait_for_timeout(200)
    pytest.fail(f"the word is at {word} and the highlight at {mark}")


def test_mirador_highlights_the_word(tab, portal, viewer_origin):
    tab.goto(f"{viewer_origin}/mirador.html?manifest={portal}/iiif/skifte/manifest")
    field = tab.get_by_role("combobox")
    field.press_sequentially("hou")
    expect(tab.get_by_role("option", name="hougen")).to_be_visible()
    field.fill("Haugen")
    field.press("Enter")
    # Within the window, as Mirador repeats the hit for screen readers a moment later.
    expect(tab.get_by_test_id("test-window").get_by_text("paa Gaarden")).to_be_visible()
    overlay = tab.locator(".mirador-osd-container canvas:not([style])")

    def read():
        drawn = base64.b64decode(overlay.evaluate("canvas => canvas.toDataURL()").partition(",")[2])
        overlay.evaluate("canvas => canvas.id = 'overlay'")
        word = blue_on(overlay.screenshot(style="#overlay { opacity: 0 }"))
        return word, box_of(np.asarray(Image.open(io.BytesIO(drawn)))[..., 3] > 20)

    until_equal(tab, read)


def test_universal_viewer_highlights_the_word(tab, portal, viewer_origin):
    tab.goto(f"{viewer_origin}/universal.html?manifest={portal}/iiif/skifte/manifest")
    field = tab.get_by_role("textbox", name="Search within this item:")
    field.click()
    field.press_sequentially("Haugen")
    field.press("Enter")
    tab.get_by_role("button", name="Next Result").click()
    mark = tab.locator(".annotationRect")
    expect(mark).to_have_count(1)

    def read():
        box = mark.bounding_box()
        word = blue_on(tab.screenshot(style=".annotationRect, .thumb { opacity: 0 !important }"))
        return word, box and (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])

    until_equal(tab, read)


def test_the_link_of_a_hit_follows_it_and_opens_on_it(tab, portal):
    tab.goto(f"{portal}/sources/skifte/2/?s=Skifte+Haugen")
    expect(tab.locator(".deep rect.hit.current")).to_be_in_viewport()
    tab.wait_for_load_state("networkidle")
    tab.get_by_label("Next hit").click()
    tab.goto(tab.get_by_label("Content State link").input_value())
    region = tab.locator(".deep rect.region")
    expect(region).to_be_in_viewport()
    assert tuple(int(region.get_attribute(side)) for side in ("x", "y", "width", "height")) == HOUGEN


@pytest.mark.parametrize(("version", "count"), [("3.0", 33), ("2.0", 30)])
def test_the_image_validator(portal, tmp_path, version, count):
    validator = pytest.importorskip("iiif_validator.validator", reason="needs libmagic", exc_type=ImportError)
    squares = validator.ValidationInfo().colorInfo
    image = Image.fromarray(np.array(squares, np.uint8).transpose(1, 0, 2)).resize(
        (1000, 1000), Image.Resampling.NEAREST
    )
    ingest(
        files.write(tmp_path / "squares", {"1.xml": files.alto_of([], size=image.size), "1.png": image}),
        "--slug",
        "squares",
    )
    script = Path(sys.executable).with_name("iiif-validate.py")
    options = ["-s", portal.removeprefix("http://"), "-p", f"iiif/image/{version[0]}", "-i", page("squares")["id"]]
    seeded = "import random, runpy, sys; random.seed(1); sys.argv.pop(0); runpy.run_path(sys.argv[0])"
    command = [sys.executable, "-c", seeded, script, *options, "--version", version, "--level", "2"]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert f"Done ({count} tests, 0 failures)" in report, report


def test_the_harvest_in_the_manual(portal, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "iiif.md").read_text()
    (tmp_path / "harvest.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])

    def harvest():
        subprocess.run([sys.executable, "harvest.py", portal], cwd=tmp_path, check=True)
        return {path.stem: path.read_text() for path in tmp_path.glob("*.txt")}

    ingest(files.write(tmp_path / "brev", {"1.xml": files.alto("Kjære Ven")}), "--language", "no")
    assert (harvest()["brev"], TEXT in harvest()["skifte"]) == ("Kjære Ven\n", True)
    ingest(tmp_path / "brev", "--access", "staff")
    assert "brev" not in harvest()


def test_a_second_installation_gives_the_same_hits(portal, other_home):
    def hits(url, typed):
        results = urllib3.request("GET", f"{url}/api/v1/search", fields={"s": typed, "hits": 100}).json()["results"]
        return sorted(((one["title"], one["period"], one["page"], one["hits"]) for one in results), key=str)

    done = other_home.run("ingest", f"{portal}/iiif/collection", "--wait")
    assert done.returncode == 0, done.stdout + done.stderr
    with serving("--no-worker", env=other_home.variables) as server:
        for typed in ("Haugen", '"i Fjelbergs tinglag"', "Monsdatter", "lag", "nordtrøndelag", "rop", "skifte", "Etne"):
            assert hits(server.url, typed) == hits(portal, typed) != [], typed
        for typed in ('"datter hougen"', "skif~0"):
            assert hits(server.url, typed) == hits(portal, typed) == []
        assert urllib3.request("GET", f"{server.url}/api/v1/search?s=Skifte&archive=skifter").json()["total"] == 1
