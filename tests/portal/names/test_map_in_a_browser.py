import io
import os

import pytest
from playwright.sync_api import expect

from tests import files
from tests.driving import empty_the_archive, serving
from tests.other_archive import OtherArchive
from tests.portal.names.tagged import entity, load


class Tiles(dict):
    is_up = True

    def get(self, path):
        encoded = io.BytesIO()
        files.scan(size=(256, 256)).save(encoded, "PNG")
        return encoded.getvalue() if self.is_up else None


@pytest.fixture(scope="module")
def portal(services, tmp_path_factory):
    empty_the_archive()
    texts = [
        "Skipper [person Ole Berg]\nseilede til [place Trondhjem]",
        "Skipper i [place Bergen]",
        "[place Stockholm]",
    ]
    load(tmp_path_factory.mktemp("bok"), texts, "--slug", "bok")
    with OtherArchive() as tiles:
        tiles.answers = Tiles()
        variables = os.environ | {"KILDESOK_MAP_TILES": tiles.url + "/{z}/{x}/{y}.png"}
        with serving("--no-worker", env=variables) as server:
            server.tiles = tiles
            yield server


@pytest.fixture(params=[{"width": 1280, "height": 860}, {"width": 360, "height": 740}], ids=["desktop", "phone"])
def tab(browser, portal, request):
    expect.set_options(timeout=30_000)
    portal.tiles.answers.is_up = True
    with browser.new_context(base_url=portal.url, viewport=request.param) as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield tab
    assert faults == []


def test_from_a_search_to_a_pin_to_the_marked_word(tab, portal):
    tab.goto("/")
    tab.get_by_label("Words to search for").fill("skipper")
    tab.keyboard.press("Enter")
    with tab.expect_request(f"{portal.tiles.url}/**") as tile:
        tab.get_by_label("Views").get_by_role("link", name="Map").click()
    assert tile.value.headers["referer"] == f"{portal.url}/"
    expect(tab.get_by_role("link", name="OpenStreetMap")).to_be_visible()
    expect(tab.locator(".pin")).to_have_count(2)
    tab.get_by_role("button", name="Trondheim, 1 page").click()
    expect(tab.locator(".leaflet-pan-anim")).to_have_count(0)  # The map moves to make room for the list.
    tab.locator(".leaflet-popup").get_by_role("link", name="Trondheim").click()
    expect(tab.get_by_role("heading", name="1 page found")).to_be_visible()
    tab.locator(".found", has=tab.locator("mark", has_text="Trondhjem")).click()
    expect(tab.locator("mark.current")).to_have_text("Trondhjem")
    mark = tab.locator(".deep rect.hit.current")
    expect(mark).to_be_in_viewport()
    assert [int(mark.get_attribute(side)) for side in ("x", "y", "width", "height")] == entity("bok", "Trondhjem")[
        "boxes"
    ][0]


def test_without_tiles_there_are_outlines_and_the_view_becomes_a_filter_by_keyboard(tab, portal):
    portal.tiles.answers.is_up = False
    tab.goto("/sources/bok/2/")
    if tab.get_by_text("1 name on this page").is_visible():
        tab.get_by_text("1 name on this page").click()
    tab.get_by_role("link", name="Bergen on the map").click()
    expect(tab.locator(".leaflet-popup")).to_contain_text("Bergen")
    expect(tab.locator("path.land").first).to_be_attached()
    expect(tab.locator("#places li")).to_have_text(["Bergen 1 page"])
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Bergen, 1 page").press("Enter")
    expect(tab.locator(".leaflet-popup .shelves a:focus")).to_have_count(1)
    tab.get_by_role("link", name="List the pages in this area").press("Enter")
    expect(tab.locator(".results mark")).to_have_text(["Bergen"])


def test_the_keyboard_keeps_its_place_among_pins_and_names(tab):
    tab.goto("/map/")
    tab.locator(".pin").first.wait_for()
    while not tab.locator(".pin.several").count():
        with tab.expect_response("**/api/v1/map?*"):
            tab.get_by_label("Zoom out").click()
        tab.wait_for_timeout(300)
    with tab.expect_response("**/api/v1/map?*"):
        tab.locator(".pin.several").first.press("Enter")
    expect(tab.locator(".pin:not(.several):focus")).to_have_count(1)
    tab.goto("/sources/bok/1/")
    if not tab.locator(".names summary").is_visible():
        tab.get_by_role("link", name="Trondhjem", exact=True).press("Enter")
        expect(tab.locator(".names [aria-current]")).to_be_focused()


def test_the_map_opens_on_a_place_that_a_cluster_does_not_list(tab):
    def crowded(route):
        found = route.fetch().json()
        if route.request.url.endswith("zoom=7"):
            found["count"] = 9
            found["clusters"][0]["places"][0] |= {"id": 0, "name": "A greater neighbour"}
        route.fulfill(json=found)

    tab.route("**/api/v1/map?*", crowded)
    tab.goto(f"/map/?at={entity('bok', 'Bergen', 2)['place']['id']}")
    expect(tab.locator(".leaflet-popup")).to_contain_text("Bergen")
