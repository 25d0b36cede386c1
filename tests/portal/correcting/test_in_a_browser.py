from playwright.sync_api import expect

from portal.models import User
from tests.browsing import PHONE, audit
from tests.portal.correcting.desk import correct, lines, load

TEXT = "Ole Hanfen af Berg\nog Kari Olsdatter\ni Etne"


def test_a_reader_suggests_by_keyboard_and_staff_approve_and_undo(archive, tmp_path, open_tab):
    page = load(tmp_path / "bok", TEXT, "--wait", scan=True)
    tab = open_tab(f"/p/{page.public_id}/correct", User.objects.create(username="kari"))
    field = tab.get_by_label("What the line says")
    expect(field).to_be_focused()
    field.fill("Ole Hansen af Berg")
    tab.keyboard.press("Enter")
    expect(field).to_have_value("og Kari Olsdatter")
    tab.keyboard.type(" p")
    tab.get_by_role("button", name="å").click()
    expect(field).to_have_value("og Kari Olsdatter på")
    tab.keyboard.press("Shift+Enter")
    expect(tab.get_by_text("Your suggestion is waiting")).to_be_visible()
    expect(field).to_have_value("Ole Hansen af Berg")
    audit(tab)
    tab.get_by_role("link", name="Your corrections").last.click()
    expect(tab.locator(".entry")).to_have_count(2)
    audit(tab)

    tab = open_tab("/review/corrections/", User.objects.create(username="sjef", is_staff=True))
    expect(tab.locator("ins").first).to_have_text("Hansen")
    audit(tab)
    tab.get_by_role("button", name="Approve, and trust").first.click()
    expect(tab.locator(".entry")).to_have_count(1)
    tab.get_by_role("link", name="Trusted readers").click()
    expect(tab.get_by_text("1 published correction")).to_be_visible()
    audit(tab)
    tab.goto("/sources/bok/1/")
    tab.get_by_role("link", name="1 line is corrected").click()
    expect(tab.locator("ins")).to_have_text("Hansen")
    audit(tab)
    tab.get_by_role("button", name="Undo").click()
    expect(tab.get_by_text("The correction is undone")).to_be_visible()
    assert lines(page) == TEXT.split("\n")


def test_typed_text_outlives_a_clash_a_lost_connection_and_another_line(archive, tmp_path, open_tab):
    page = load(tmp_path / "bok", TEXT)
    tab = open_tab(f"/p/{page.public_id}/correct", User.objects.create(username="sjef", is_staff=True), PHONE)
    field = tab.get_by_label("What the line says")
    field.fill("Ole Jansen af Berg")
    tab.context.set_offline(True)
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("The line is not saved")).to_be_visible()
    tab.context.set_offline(False)
    correct(page, 0, "Ole Hansen af Berg")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("Ole Hansen af Berg")
    expect(field).to_have_value("Ole Jansen af Berg")
    audit(tab)
    tab.get_by_role("link", name="i Etne").click()
    expect(field).to_have_value("i Etne")
    assert lines(page)[0] == "Ole Jansen af Berg"


def test_correcting_needs_no_script(archive, tmp_path, open_tab):
    page = load(tmp_path / "bok", TEXT)
    staff = User.objects.create(username="sjef", is_staff=True)
    tab = open_tab(f"/p/{page.public_id}/correct?line=2", staff, java_script_enabled=False)
    tab.get_by_label("What the line says").fill("i Ølen")
    tab.get_by_role("button", name="Save and go on").click()
    expect(tab.get_by_text("That was the last line")).to_be_visible()
    assert lines(page)[2] == "i Ølen"
