"""The real `serve` with its sample, in a real browser."""

import io
import json
import shutil
import zipfile

import pytest
import urllib3
from lxml import etree
from PIL import Image
from playwright.sync_api import expect

from portal.models import User
from portal.sample.searches import SEARCHES
from portal.services import home
from tests import files
from tests.driving import empty_the_archive, ingest, search, serving

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
PROBATE = "/sources/sample-fjelberg-1883"


@pytest.fixture(scope="module")
def portal(services):
    empty_the_archive()
    shutil.rmtree(home.HOME / "sample", ignore_errors=True)
    with serving("--sample") as server:
        yield server.url


@pytest.fixture
def visit(browser, portal):
    contexts, errors = [], []

    def open_tab(address, viewport=DESKTOP, **options):
        contexts.append(browser.new_context(base_url=portal, viewport=viewport, **options))
        tab = contexts[-1].new_page()
        tab.on("pageerror", errors.append)
        tab.goto(address)
        return tab

    expect.set_options(timeout=30_000)
    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


def wait_for_the_scan(tab):
    """Until every tile in view is drawn. A quiet network does not say so, least of all after htmx has swapped."""
    tab.evaluate(
        """async () => {
          const { world } = OpenSeadragon.getViewer(document.querySelector('.deep')), limit = AbortSignal.timeout(60_000);
          while (!world.getItemAt(0)?.getFullyLoaded() || world.needsDraw()) {
            limit.throwIfAborted();
            await new Promise(requestAnimationFrame);
          }
        }"""
    )


def screen_box_of(tab, box, canvas_width):
    """Where OpenSeadragon itself says that a box of the image is."""
    return tab.evaluate(
        """([[x, y, width, height], canvasWidth]) => {
          const element = document.querySelector('.deep'), frame = element.getBoundingClientRect();
          const image = OpenSeadragon.getViewer(element).world.getItemAt(0), scale = image.getContentSize().x / canvasWidth;
          const [a, b] = [[x, y], [x + width, y + height]].map(
            ([x, y]) => image.imageToViewerElementCoordinates(new OpenSeadragon.Point(x * scale, y * scale)));
          return { x: frame.x + a.x, y: frame.y + a.y, width: b.x - a.x, height: b.y - a.y };
        }""",
        [box, canvas_width],
    )


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_from_typing_a_query_to_a_highlight_on_the_words_box(visit, viewport):
    word = etree.parse(home.HOME / "sample" / "1-protocol" / "0002.xml").find(".//{*}String[@CONTENT='Stueuhr']")
    box = [int(word.get(side)) for side in ("HPOS", "VPOS", "WIDTH", "HEIGHT")]
    tab = visit("/", viewport)
    tab.get_by_label("Words to search for").fill("stueuhr")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="1 page found")).to_be_visible()
    tab.locator(".found").click()
    mark = tab.locator(".deep rect.hit")
    expect(mark).to_be_in_viewport(ratio=1)
    wait_for_the_scan(tab)
    assert mark.bounding_box() == pytest.approx(screen_box_of(tab, box, 2200), abs=4)
    expect(tab.locator(".text mark")).to_be_in_viewport()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("level", [0, 2])
def test_the_mark_lies_on_the_ink_of_another_archives_rescaled_image(visit, other_archive, version, level):
    name = f"fremmed-{version}-{level}"
    ingest(
        other_archive.manifest(name, [f"en to tre\n{name} Haugenes"], version=version, level=level, size=(1500, 1200))
    )
    tab = visit(f"/sources/{name}/1/?s=haugenes")
    expect(tab.locator(".deep rect.hit")).to_be_visible()
    wait_for_the_scan(tab)
    # Their server allows no reading of its pixels by script, so the screen is read instead.
    box = tab.locator(".deep rect.hit").bounding_box()
    screen = Image.open(io.BytesIO(tab.screenshot())).convert("L")
    middle = box["y"] + box["height"] / 2
    shades = [
        screen.getpixel((x, middle))
        for x in (box["x"] - 6, box["x"] + 6, box["x"] + box["width"] - 6, box["x"] + box["width"] + 6)
    ]
    assert [shade < 100 for shade in shades] == [False, True, True, False]


def test_stepping_through_hits_and_pages_keeps_address_back_and_reload_true(visit):
    tab = visit("/?s=Gjertrud+Larsdatter")
    tab.locator(f'h2 a[href^="{PROBATE}/1/"]').click()
    expect(tab.locator(".deep rect.current")).to_be_visible()
    tab.get_by_label("Next hit").click()
    expect(tab).to_have_url(f"{PROBATE}/1/?s=Gjertrud+Larsdatter&hit=2")
    expect(tab.locator("mark.current").first).to_have_text("Lars-")
    tab.get_by_label("Next hit").click()
    expect(tab).to_have_url(f"{PROBATE}/3/?s=Gjertrud+Larsdatter")
    expect(tab.locator(".deep rect.current")).to_be_in_viewport()
    tab.get_by_label("Previous page").click()
    expect(tab.get_by_text("No hits here")).to_be_visible()
    tab.go_back()
    expect(tab.get_by_label("Go to page")).to_have_value("3")
    tab.go_back()
    for _ in range(2):
        expect(tab.get_by_label("Hits")).to_contain_text("2 of 2")
        expect(tab.locator(".deep rect.current").first).to_be_in_viewport()
        tab.reload()
    tab.go_back()
    expect(tab.get_by_label("Words to search for")).to_have_value("Gjertrud Larsdatter")
    expect(tab).to_have_title("Gjertrud Larsdatter – Kildesøk")


@pytest.mark.parametrize("is_phone", [False, True])
def test_pointing_at_a_line_in_one_pane_shows_it_in_the_other(visit, is_phone):
    tab = visit(f"{PROBATE}/1/?s=Thinglag", PHONE if is_phone else DESKTOP, has_touch=is_phone)
    expect(tab.locator(".deep rect.hit")).to_be_in_viewport()
    wait_for_the_scan(tab)
    box = tab.locator(".deep rect.hit").bounding_box()
    (tab.touchscreen.tap if is_phone else tab.mouse.move)(box["x"] + 10, box["y"] + box["height"] / 2)
    expect(tab.locator("span.active")).to_contain_text("Af Fjælbergs Thinglag")
    last = tab.get_by_text("Derefter foretoges")
    last.tap(position={"x": 5, "y": 5}) if is_phone else last.hover()
    expect(tab.locator("rect.active")).to_have_attribute("data-line", last.get_attribute("data-line"))
    expect(tab.locator("rect.active")).to_be_in_viewport()


def test_search_and_reading_work_without_javascript(visit):
    tab = visit("/?periodFrom=1874&periodTo=1886&s=%22Af%20Fj%C3%A6lbergs%20Thinglag%22", java_script_enabled=False)
    expect(tab.get_by_role("heading", name="2 pages found")).to_be_visible()
    tab.get_by_label("Words to search for").fill("Stueuhr")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="1 page found")).to_be_visible()
    tab.locator(".found").click()
    expect(tab.locator(".plain img")).to_be_visible()
    expect(tab.locator(".plain rect.hit")).to_be_visible()
    tab.get_by_label("Next page").click()
    expect(tab.get_by_text("Gjæld og Udlodning")).to_be_visible()


def test_staff_upload_an_export_watch_it_load_and_describe_it(visit, tmp_path):
    with zipfile.ZipFile(tmp_path / "opplastet.zip", "w") as export:
        for number in range(300):
            export.writestr(f"{number}.xml", files.alto(f"kanarifugl {number}\n" + "ord ord ord ord\n" * 12))
        files.scan().save(jpeg := io.BytesIO(), "JPEG")
        export.writestr("1.jpg", jpeg.getvalue())
        export.writestr("broken.xml", "<alto")
    User.objects.create_user("arkivar", password="et langt passord", is_staff=True)
    tab = visit("/sign-in/?next=/admin/indexer/upload/add/")
    tab.get_by_label("User name").fill("arkivar")
    tab.get_by_label("Password").fill("et langt passord")
    tab.keyboard.press("Enter")
    tab.get_by_label("File:").set_input_files(tmp_path / "opplastet.zip")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("pre")).to_contain_text("Loaded 300 pages in 1 source; 1 file refused", timeout=120_000)
    expect(tab.locator("pre")).to_contain_text("Refused opplastet.zip/broken.xml: it is not well-formed")
    expect(tab.locator("progress")).to_have_count(0, timeout=120_000)
    assert search("kanarifugl")["total"] == 300
    tab.get_by_role("link", name="describe").click()
    tab.get_by_label("Period").fill("i fjor")
    tab.get_by_label("Access").select_option("staff")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.get_by_text("has no year in it")).to_be_visible()
    tab.get_by_label("Period").fill("1883")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.get_by_text("was changed successfully")).to_be_visible()
    assert search("kanarifugl")["total"] == 0
    ingest(tmp_path / "opplastet.zip", "--access", "public", "--period", "1700", status=1)
    assert search("kanarifugl")["total"] == 0
    tab.goto("/?s=kanarifugl&periodFrom=1880")
    expect(tab.get_by_role("heading", name="300 pages found")).to_be_visible()


@pytest.mark.parametrize("example", SEARCHES)
def test_the_searches_to_try_have_hits(portal, example):
    answer = json.loads(urllib3.request("GET", f"{portal}/api/v1/search", fields={"s": example.text}).data)
    assert example.slug in [result["source"] for result in answer["results"]]


def test_the_shortcut_answers_as_django_does(portal):
    for query in ("s=Haugen&hits=1", "s=%22Haugen"):
        short, long = (
            urllib3.request("GET", f"{portal}/api/v1/search?{query}", headers=headers)
            for headers in ({}, {"Cookie": "a=b"})
        )
        assert (short.status, short.data, short.headers["Cache-Control"]) == (
            long.status,
            long.data,
            long.headers["Cache-Control"],
        )


def test_the_samples_files_are_valid(portal, shared):
    schema = etree.XMLSchema(file=shared / "specs" / "page" / "pagecontent-2019-07-15.xsd")
    schema.assertValid(etree.parse(home.HOME / "sample" / "2-register" / "0001.xml"))


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_suggestions_and_switching_a_spelling_keep_address_back_and_reload_true(visit, viewport):
    tab = visit("/", viewport)
    box = tab.get_by_label("Words to search for")
    box.press_sequentially("Ole Hau")
    expect(tab.locator('#suggestions option[value="Ole Haugen"]')).to_be_attached()
    box.fill("Haugen")
    tab.keyboard.press("Enter")
    hougen = tab.locator("mark", has_text="Hougen")
    expect(hougen.first).to_be_visible()
    tab.get_by_role("link", name="Leave out hougen").click()
    expect(tab).to_have_url("/?s=Haugen&off=hougen")
    for _ in range(2):
        expect(tab.get_by_role("link", name="Add hougen")).to_be_visible()
        expect(hougen).to_have_count(0)
        tab.reload()
    tab.go_back()
    expect(tab.get_by_role("link", name="Leave out hougen")).to_be_visible()
    tab.go_forward()
    tab.get_by_role("link", name="Add hougen").click()
    expect(tab).to_have_url("/?s=Haugen")
    expect(hougen.first).to_be_visible()
