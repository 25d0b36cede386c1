"""Every kind of page in a real browser, which reports whatever the Content Security Policy refuses."""

import pytest
from django.contrib import admin
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from playwright.sync_api import expect

from indexer.models import Upload
from portal.accounts import tokens
from portal.models import Tally, User
from tests import files
from tests.driving import empty_the_archive, ingest, serving

PASSWORD = "et langt passord"
_LISTEN = "addEventListener('securitypolicyviolation', (e) => refused(`${e.effectiveDirective} at ${e.documentURI}`))"


@pytest.fixture(scope="module")
def portal(services, tmp_path_factory):
    empty_the_archive()
    Tally.objects.all().delete()
    pages = {"1.xml": files.alto("Ole Haugen"), "1.png": files.scan("Ole Haugen"), "2.xml": files.alto("Haugen")}
    ingest(files.write(tmp_path_factory.mktemp("bok"), pages), "--slug", "bok", "--period", "1883", "--wait")
    ingest(
        files.write(tmp_path_factory.mktemp("brev"), {"1.xml": files.alto("kanarifugl")}),
        "--slug",
        "brev",
        "--access",
        "staff",
    )
    tokens.issue(User.objects.create_superuser("sjef", password=PASSWORD))
    Upload.objects.create(name="gammel.zip", state="done", report="Loaded")
    with serving("--no-worker") as server:
        yield server.url


@pytest.fixture
def tab(browser, portal):
    expect.set_options(timeout=30_000)
    with browser.new_context(base_url=portal) as context:
        tab = context.new_page()
        tab.refused = []
        context.expose_function("refused", lambda what: tab.refused.append(what))
        context.add_init_script(_LISTEN)
        yield tab


def look_at(tab, *addresses):
    for address in addresses:
        policy = tab.goto(address).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    tab.wait_for_load_state("networkidle")


def sign_in(tab):
    tab.goto("/sign-in/")
    tab.get_by_label("User name").fill("sjef")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("button", name="Sign out")).to_be_visible()


def test_what_is_slipped_into_a_page_is_refused_and_noticed(tab):
    look_at(tab, "/")
    tab.evaluate("""document.body.insertAdjacentHTML('beforeend', '<b style="color: red" onclick="ran = 1">x</b>')""")
    tab.locator("body > b").click()
    tab.wait_for_timeout(300)
    assert sorted(one.split()[0] for one in tab.refused) == ["script-src-attr", "style-src-attr"]


def test_searching_and_reading(tab):
    look_at(tab, "/advanced/", "/sources/", "/sources/bok/", "/sources/bok/2/", "/?s=Haugen&source=bok", "/?s=xyz", "/")
    with tab.expect_response("**/suggest?*"):
        tab.get_by_label("Words to search for").press_sequentially("Haugen")
    tab.keyboard.press("Enter")
    assert tab.locator(".decades rect").last.bounding_box()["width"] > 50
    tab.locator('.found[href*="/1/"]').click()
    expect(tab.locator(".deep rect.hit")).to_be_visible()
    tab.wait_for_load_state("networkidle")
    tab.get_by_label("Next page").click()
    expect(tab.get_by_text("There is no scan")).to_be_visible()
    tab.go_back()
    expect(tab.locator(".deep rect.hit")).to_be_visible()
    assert tab.refused == []


@pytest.mark.parametrize("kind", ["tiles", "files", "one-image"])
def test_another_archives_images(tab, other_archive, kind):
    manifest = other_archive.manifest(kind, [f"Fremmed {kind}"], level=2 if kind == "tiles" else 0)
    if kind == "one-image":
        whole = other_archive.answers[f"/images/{kind}-scan1/full/250,200/0/default.jpg"]
        other_archive.put(f"/images/{kind}-scan1/full/max/0/default.jpg", whole)
        other_archive.put(f"/{kind}/manifest", other_archive.answers[f"/{kind}/manifest"].replace('"service"', '"no"'))
    ingest(manifest, "--wait")
    for address in (f"/?s=fremmed&source={kind}", f"/sources/{kind}/", f"/sources/{kind}/1/?s=fremmed"):
        other_archive.requests.clear()
        look_at(tab, address)
        assert any(path.endswith(".jpg") for path in other_archive.requests), address
    expect(tab.locator(".failure")).to_be_hidden()
    assert tab.refused == []


def test_error_pages(tab):
    look_at(tab, "/nothing", '/?s="open', "/?iiif-content=x", "/account/new/", "/account/reset/a/b/", "/sign-in/")
    tab.context.clear_cookies()
    tab.get_by_label("User name").fill("a")
    tab.get_by_label("Password").fill("b")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("The form was not accepted")).to_be_visible()
    look_at(tab, "/?" + "a&" * 1001)
    expect(tab.get_by_text("That request was not understood")).to_be_visible()
    assert tab.refused == []


def test_accounts_and_the_admin(tab):
    sign_in(tab)
    user = User.objects.get(username="sjef")
    link = reverse(
        "choose-password", args=[urlsafe_base64_encode(b"%d" % user.id), default_token_generator.make_token(user)]
    )
    look_at(tab, "/account/", "/account/password/", "/account/reset/", "/account/reset/sent/", link, "/admin/")
    for model in admin.site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        ends = [f"{one.pk}/{end}/" for one in model.objects.all()[:1] for end in ("change", "delete", "history")]
        look_at(tab, *(listing + end for end in ("", "add/", *ends)))
    assert tab.refused == []


def test_after_signing_out_the_back_button_shows_nothing_closed(tab):
    sign_in(tab)
    tab.goto("/sources/brev/1/")
    expect(tab.get_by_text("kanarifugl")).to_be_visible()
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.get_by_role("link", name="Sign in")).to_be_visible()
    tab.go_back()
    expect(tab.get_by_text("There is nothing to show here")).to_be_visible()
