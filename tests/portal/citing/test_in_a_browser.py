import re
import time

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, audit

FIRST = "/sources/bok/1/"
_ON_SCREEN = """([x, y]) => {
  const element = document.querySelector('.deep'), frame = element.getBoundingClientRect();
  const pixel = OpenSeadragon.getViewer(element).viewport.pixelFromPoint(new OpenSeadragon.Point(x, y), true);
  return [frame.x + pixel.x, frame.y + pixel.y];
}"""


def opened(tab):
    expect(tab.locator(".deep .marks > g[transform]")).to_be_attached()
    return tab


def on_screen(tab, x, y):
    """Where OpenSeadragon itself says that a point of the canvas is."""
    return tab.evaluate(_ON_SCREEN, [x, y])


def framed(tab):
    sides = re.search(r"xywh=([\d,]+)", tab.locator("#area-offer a").get_attribute("href"))[1]
    return [int(side) for side in sides.split(",")]


def test_a_line_is_selected_cited_and_opened_again_by_keyboard(book, open_tab):
    tab = opened(open_tab(FIRST, permissions=["clipboard-read", "clipboard-write"]))
    tab.locator(".text").focus()
    for key in ("Tab", "ArrowDown"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("link", name="Correct this line")).to_have_attribute("href", re.compile(r"correct\?line=1$"))
    audit(tab)
    tab.keyboard.press("Enter")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="Cite this line")).to_be_visible()
    audit(tab)
    tab.get_by_role("button", name="Copy the reference").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    reference = tab.evaluate("navigator.clipboard.readText()")
    assert "SAB/A-1, page 1, line 2." in reference
    with tab.expect_download() as download:
        tab.get_by_role("link", name="A picture, with the reference").click()
    assert download.value.suggested_filename == "bok-1-2.jpg"
    tab.goto(re.search(r"http\S+", reference)[0])
    expect(tab.locator("span.selected")).to_contain_text("Enken Gjertrud")
    expect(tab.locator(".deep rect.selected")).to_be_in_viewport(ratio=1)

    tab.goto("/sources/bok/3/")
    tab.wait_for_selector("span.line[tabindex]")
    tab.get_by_text("Etne").first.click()
    tab.keyboard.press("ArrowDown")
    expect(tab.locator("span.selected")).to_have_text("Voss")
    audit(tab)


def test_marks_pointing_and_drawing_follow_a_turned_scan(book, open_tab):
    tab = opened(open_tab(f"{FIRST}?s=Gjertrud", reduced_motion="reduce"))
    tab.keyboard.press("r")
    (right, top), (left, bottom) = on_screen(tab, 170, 110), on_screen(tab, 330, 150)
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    assert tab.locator(".deep rect.hit").bounding_box() == pytest.approx(box, abs=4)
    tab.mouse.move(*on_screen(tab, 200, 70))
    expect(tab.locator("span.active")).to_contain_text("Skifte efter")

    tab.get_by_role("button", name="Clip").click()
    tab.mouse.move(*on_screen(tab, 40, 40))
    tab.mouse.down()
    tab.mouse.move(*on_screen(tab, 280, 160), steps=4)
    tab.mouse.up()
    assert framed(tab) == pytest.approx([40, 40, 240, 120], abs=3)
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Shift+ArrowDown")
    x, y, width, height = framed(tab)
    assert (x > 45, width > 245, [y, height]) == (True, True, pytest.approx([40, 120], abs=3))
    audit(tab)
    tab.keyboard.press("Enter")
    expect(tab.locator("figcaption")).to_contain_text("Gjertrud")
    expect(tab.locator("#reference")).to_contain_text("&size=1000x800&turn=90")
    tab.evaluate("sessionStorage.clear()")
    tab.get_by_role("link", name="Back to the page").click()
    expect(tab.locator("#adjust")).to_contain_class("is-on")
    expect(tab.locator(".deep rect.region")).to_be_in_viewport()
    expect(tab.locator("mark.current")).to_have_text("Gjertrud")


def test_an_area_is_framed_by_touch_on_a_phone(book, open_tab):
    tab = opened(open_tab(FIRST, viewport=PHONE, has_touch=True, reduced_motion="reduce"))
    assert tab.locator(".scan").bounding_box()["height"] > PHONE["height"] / 3
    tab.get_by_role("button", name="Clip").tap()
    for corner in ((40, 40), (600, 160)):
        tab.touchscreen.tap(*on_screen(tab, *corner))
    assert framed(tab) == pytest.approx([40, 40, 560, 120], abs=6)
    finger = tab.context.new_cdp_session(tab)
    drag = ("Start", [(600, 160)]), ("Move", [(700, 250)]), ("Move", [(800, 400)]), ("End", [])
    # The finger is slow, since the browser takes the tap after a flick as one that only stops it.
    for moment, (kind, corners) in enumerate(drag, int(time.time()) - len(drag)):
        points = [dict(zip("xy", on_screen(tab, *one), strict=True)) for one in corners]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points, "timestamp": moment})
    assert framed(tab) == pytest.approx([40, 40, 760, 360], abs=8)
    tab.get_by_role("button", name="Tools").tap()
    expect(tab.locator("#cite")).to_be_visible()
    audit(tab)
    tab.get_by_role("link", name="Cite", exact=True).tap()
    expect(tab.get_by_role("heading", name="Cite this area")).to_be_visible()


def test_adjustments_and_full_screen_last_while_paging_and_shortcuts_can_be_switched_off(book, open_tab):
    tab = open_tab("/sources/bok/")
    audit(tab)
    assert tab.evaluate("performance.getEntriesByType('resource').filter((one) => /desk\\//.test(one.name))") == []
    tab.get_by_label("Go to page").fill("1")
    tab.keyboard.press("Enter")
    opened(tab).get_by_role("button", name="Adjust").click()
    tab.get_by_label("Brightness").fill("120")
    tab.get_by_label("Invert light and dark").check()
    tab.get_by_label("Lay the text over the scan").check()
    audit(tab)
    tab.get_by_role("button", name="Done").click()
    tab.keyboard.press("f")
    expect(tab.locator(":fullscreen")).to_have_count(1)
    tab.keyboard.press("n")
    expect(tab.locator(".text-only")).to_be_visible()
    tab.wait_for_selector("span.line[tabindex]")
    tab.keyboard.press("p")
    expect(opened(tab).locator(".masthead")).to_be_hidden()
    expect(tab.locator(":fullscreen")).to_have_count(1)
    expect(tab.locator(".deep canvas")).to_have_css("filter", "invert(1) brightness(1.2) contrast(1)")
    line, box = (tab.locator(one).nth(1) for one in (".laid-over text", ".deep rect.line"))
    expect(line).to_have_text("Enken Gjertrud Larsdatter")
    assert line.bounding_box()["x"] == pytest.approx(box.bounding_box()["x"], abs=40)
    tab.get_by_role("button", name="Leave full screen").click()
    expect(tab.locator(":fullscreen")).to_have_count(0)
    tab.keyboard.press("x")
    expect(tab.locator(".deep canvas")).to_have_css("filter", "none")
    expect(line).to_have_count(0)

    tab.keyboard.press("?")
    tab.get_by_label("Use these shortcuts").uncheck()
    audit(tab)
    tab.reload()
    opened(tab).keyboard.press("i")
    expect(tab.locator(".deep canvas")).to_have_css("filter", "none")
    tab.get_by_label("Go to page").fill("2")
    tab.get_by_role("button", name="Go", exact=True).click()
    expect(tab.get_by_text("There is no page 2 here")).to_be_visible()
