from playwright.sync_api import expect

from portal.notebook.tasks import alert
from tests.browsing import PHONE, audit
from tests.portal.accounts.visiting import PASSWORD
from tests.portal.notebook.keeping import link_in, page_of, save


def press(tab, name, role="button"):
    with tab.expect_navigation():
        tab.locator("main").get_by_role(role, name=name).first.press("Enter")


def follow(tab, name):
    press(tab, name, "link")


def test_a_visitor_signs_in_saves_a_search_and_is_told_of_new_hits(kari, load, outbox, open_tab):
    load("gammel", ["Ole Monsen"])
    tab = open_tab("/?s=Monsen", viewport=PHONE)
    follow(tab, "Save this search")
    tab.get_by_label("User name").fill("kari")
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Sign in")
    tab.get_by_label("Note (optional)").fill("Oldefar")
    audit(tab)
    press(tab, "Save")
    expect(tab.get_by_role("link", name="Search saved")).to_be_visible()

    tab.goto("/notebook/settings/")
    press(tab, "Make a feed")
    press(tab, "Send me the link")
    audit(tab)
    tab.goto(link_in(outbox.pop(), "confirm"))
    audit(tab)
    press(tab, "Yes, send me mail")
    load("ny", ["Per Monsen"], scans=True)
    alert()
    tab.goto("/notebook/")
    follow(tab, "1 new page for “Monsen”")
    expect(tab.locator(".results > li")).to_contain_text(["Unread"])
    audit(tab)
    press(tab, "Mark all as read")
    expect(tab.get_by_text("1 new page")).to_have_count(0)
    tab.goto(link_in(outbox.pop(), "unsubscribe"))
    press(tab, "Stop the mail")
    expect(tab.get_by_role("heading", level=1)).to_have_text("The mail is stopped")
    audit(tab)


def test_clippings_are_kept_in_lists(kari, load, open_tab):
    load("tingbok", ["Ole Monsen"], scans=True)
    save(kari, "s=Berg")
    tab = open_tab(f"/p/{page_of('tingbok').public_id}/cite?xywh=0,40,400,60", kari.user)
    tab.get_by_label("Note (optional)").fill("Oldefar")
    tab.get_by_label("new list").fill("Far")
    audit(tab)
    press(tab, "Save the clipping")
    follow(tab, "Open your notebook")
    expect(tab.locator(".entries > li").first).to_contain_text("Ole Monsen")
    follow(tab, "New list")
    tab.get_by_label("Name of the list").fill("far")
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("already have a list")
    audit(tab)
    tab.get_by_label("Name of the list").fill("Mor")
    press(tab, "Save")
    follow(tab, "Everything")
    tab.get_by_label("Move Berg").check()
    tab.get_by_label("Move the ticked").select_option(label="Mor")
    audit(tab)
    press(tab, "Move")
    follow(tab, "Mor 1")
    follow(tab, "Rename or delete")
    tab.get_by_label("Name of the list").fill("Mormor")
    press(tab, "Save")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Mormor")
    follow(tab, "Rename or delete")
    press(tab, "Delete the list")
    expect(tab.locator(".entries > li")).to_have_count(2)
    tab.get_by_label("Find in your notebook").fill("oldefar")
    press(tab, "Find")
    follow(tab, "Delete Tingbok")
    audit(tab)
    press(tab, "Delete")
    follow(tab, "Show all")
    expect(tab.locator(".entries h2")).to_have_text(["Berg"])


def test_opened_results_are_marked_until_the_history_is_cleared_or_off(kari, load, open_tab):
    load("tingbok", ["Ole Monsen", "Per Monsen"])
    tab = open_tab("/?s=Monsen", kari.user)
    tab.locator(".found").first.click()
    tab.wait_for_url("**/sources/**")
    tab.go_back()
    expect(tab.locator(".results .opened")).to_contain_text(["Opened"])
    audit(tab)
    for button, marked in (("Clear the history", 1), ("Turn off the history", 0), ("Turn on the history", 1)):
        tab.goto("/notebook/settings/")
        press(tab, button)
        assert "Opened" not in kari.get("/?s=Monsen").text
        kari.get("/sources/tingbok/2/")
        assert kari.get("/?s=Monsen").text.count("Opened") == marked


def test_a_reader_exports_everything_and_leaves(kari, open_tab):
    tab = open_tab("/notebook/", kari.user)
    audit(tab)
    tab.goto("/account/")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Export everything").click()
    assert download.value.path().read_bytes().startswith(b"PK")
    follow(tab, "Delete your account")
    audit(tab)
    tab.get_by_label("Your password").fill(PASSWORD)
    press(tab, "Delete my account")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Your account is deleted")
    audit(tab)
