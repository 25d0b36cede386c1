import pytest
from playwright.sync_api import expect

from portal.branding.models import Branding
from tests import files
from tests.browsing import PHONE, audit
from tests.driving import ingest, reader


@pytest.mark.parametrize(
    ("asked", "language", "word"),
    [
        ("nb-NO,en;q=0.5", "nb", "Kilder"),
        ("nn", "nb", "Kilder"),
        ("no", "nb", "Kilder"),
        ("de,da;q=0.8,en;q=0.7", "da", "Kilder"),
        ("en;q=0.2,sv-FI", "sv", "Källor"),
        ("en-US", "en-gb", "Sources"),
        ("sv;q=0,de", "en-gb", "Sources"),
        ("\x7f;;", "en-gb", "Sources"),
    ],
)
def test_the_browsers_language_is_used(services, asked, language, word):
    response = reader().get("/sources/", headers={"accept-language": asked})
    assert f'<html lang="{language}">' in response.text and f"<h1>{word}</h1>" in response.text
    assert "Accept-Language" in response["Vary"] and not response.cookies


def test_others_get_the_archives_language_and_programs_get_english(archive):
    Branding.objects.create(language="sv")
    assert "citattecken" in reader().get('/?s="Ole', headers={"accept-language": "de"}).text
    assert "quotation mark" in reader().get('/api/v1/search?s="Ole', headers={"accept-language": "sv"}).text


def test_choosing_leads_back_only_within_the_site(services):
    for referer, back in (("http://127.0.0.1/sources/?page=2",) * 2, ("http://example.org/", "/"), ("", "/")):
        assert reader().get("/language/da/", headers={"referer": referer})["Location"] == back


def test_a_reader_chooses_a_language_by_keyboard_on_a_phone(archive, open_tab, tmp_path):
    ingest(files.write(tmp_path / "bok", {"1.xml": files.alto("Ole Olsen")}))
    tab = open_tab("/?s=Ole", viewport=PHONE, locale="da-DK")
    expect(tab.get_by_role("heading", name="1 side fundet")).to_be_visible()
    tab.get_by_role("button", name="Menu").press("Enter")
    tab.get_by_text("Sprog", exact=True).press("Enter")
    expect(tab.locator(".languages a")).to_have_text(["Norsk bokmål", "Dansk", "Svenska", "English"])
    audit(tab)
    tab.get_by_role("link", name="Svenska").press("Enter")
    expect(tab.get_by_role("heading", name="1 sida hittades")).to_be_visible()
    expect(tab.get_by_text("språkmodell")).to_be_visible()
    tab.get_by_role("button", name="Meny").click()
    tab.get_by_role("link", name="Källor").click()
    expect(tab.get_by_role("heading", name="Källor", exact=True)).to_be_visible()
    expect(tab.get_by_role("navigation", name="Webbplats")).to_be_hidden()
