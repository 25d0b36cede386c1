import pytest
from playwright.sync_api import expect

from indexer.models import MaskAct
from portal.models import User
from tests import files
from tests.browsing import audit
from tests.driving import ingest

LINE = "Kari Berg 01015047312 eier"


@pytest.fixture
def tab(archive, open_tab, tmp_path):
    ingest(files.write(tmp_path / "bok", {"1.xml": files.alto(LINE), "1.png": files.scan()}), "--wait")
    User.objects.create_user("arkivar", password="et langt passord", is_staff=True)
    return open_tab("/")


def drag(tab, start, end):
    frame = tab.locator(".sheet img").bounding_box()
    for (x, y), then in ((start, tab.mouse.down), (end, tab.mouse.up)):
        tab.mouse.move(frame["x"] + x * frame["width"] / 1000, frame["y"] + y * frame["height"] / 800, steps=3)
        then()
    tab.get_by_role("button", name="Save the mask").click()


def test_a_reader_reports_and_staff_draw_move_lift_and_check(tab):
    tab.goto("/sources/bok/1/")
    audit(tab)
    tab.get_by_role("link", name="Report an identity number").click()
    audit(tab)
    tab.get_by_label("Something should be hidden").check()
    tab.get_by_label("Where on the page?").fill("Navnet </script><b>")
    tab.get_by_role("button", name="Send the report").click()
    expect(tab.get_by_text("Thank you")).to_be_visible()

    tab.goto("/review/")
    tab.get_by_label("User name").fill("arkivar")
    tab.get_by_label("Password").fill("et langt passord")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="Navnet </script><b>").click()
    text = tab.locator(".transcription")
    drag(tab, (145, 45), (235, 95))
    expect(text).to_have_text("Kari ████ 010150█████ eier")
    drag(tab, (190, 70), (90, 70))
    expect(text).to_have_text("████ Berg 010150█████ eier")
    tab.get_by_role("link", name="See the original").click()
    expect(text).to_have_text(LINE)
    tab.get_by_role("link", name="Hide the original").click()
    tab.get_by_role("button", name="Lift").last.click()
    expect(text).to_have_text("Kari Berg 010150█████ eier")
    tab.get_by_role("button", name="Checked, go on").click()
    expect(tab.get_by_text("No page is waiting")).to_be_visible()
    assert set(MaskAct.objects.values_list("kind", flat=True)) == {*MaskAct.Kind.values} - {"restore"}
