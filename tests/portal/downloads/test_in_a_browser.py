from playwright.sync_api import expect

from portal.downloads import tasks
from portal.models import User
from tests.browsing import PHONE, audit
from tests.portal.downloads.fetching import load, sheet_texts, table, work


def saved(tab, control):
    with tab.expect_download() as arriving:
        control.press("Enter")
    return arriving.value.path().read_bytes()


def test_a_page_and_a_list_come_at_once(archive, tmp_path, open_tab):
    load(tmp_path / "bok", ["Ole en", "Ole to"])
    tab = open_tab("/sources/bok/2/", viewport=PHONE)
    tab.get_by_role("button", name="Tools").click()
    tab.get_by_role("link", name="Download", exact=True).click()
    button = tab.get_by_role("button", name="Download")
    [text] = sheet_texts(saved(tab, button))
    assert "Ole to" in text
    tab.get_by_label("Some of the pages").check()
    tab.get_by_label("To page").fill("7")
    button.click()
    expect(tab.get_by_role("alert")).to_contain_text("from 1 to 2")
    audit(tab)

    tab.goto("/?s=Ole")
    tab.get_by_role("link", name="Download the list").click()
    tab.get_by_label("With a decimal comma").check()
    audit(tab)
    assert [row[4] for row in table(saved(tab, button), ";")] == ["Found as", "Ole", "Ole"]


def test_a_long_download_is_followed_and_announced(archive, in_turns, tmp_path, open_tab):
    load(tmp_path / "bok", ["Ole en", "Ole to"], scans=False)
    tab = open_tab("/sources/bok/", User.objects.create(username="kari"))
    tab.get_by_role("link", name="Download as").click()
    tab.get_by_role("button", name="Download").click()
    tasks.make()
    expect(tab.get_by_role("status")).to_have_text("Pages done: 1 of 2.")
    audit(tab)
    work()
    expect(tab.get_by_role("status")).to_have_text("The file is ready")
    audit(tab)
    assert len(sheet_texts(saved(tab, tab.get_by_role("link", name="Save the file")))) == 2
    for address in ("/downloads/", "/downloads/files/none/"):
        tab.goto(address)
        audit(tab)


def test_it_is_cancelled_and_made_anew_without_javascript(archive, in_turns, tmp_path, open_tab):
    load(tmp_path / "bok", ["Ole en"], scans=False)
    tab = open_tab("/downloads/sources/bok/", java_script_enabled=False)
    for name in ("Download", "Cancel", "Make it anew"):
        tab.get_by_role("button", name=name).click()
    check = tab.get_by_role("link", name="Check again")
    check.wait_for()
    work()
    check.click()
    expect(tab.get_by_role("heading", name="The file is ready")).to_be_visible()
    tab.get_by_role("button", name="Delete it").click()
    tab.get_by_role("button", name="Make it anew").wait_for()
    audit(open_tab(tab.url))
