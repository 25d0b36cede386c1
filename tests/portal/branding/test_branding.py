import io
import re
from pathlib import Path

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import expect

from portal.branding import colours
from portal.branding.models import Branding, HelpPage
from portal.models import User
from tests import files
from tests.browsing import PHONE, audit
from tests.driving import ingest, reader, search
from tests.portal.names.tagged import tagged

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><script>alert(1)</script><rect width="90" height="30" fill="#036"/></svg>'
TABLE = "|Åpningstider|Timebestilling|Telefonnummer|\n|-:|-|-|\n|1|2|3|"
FORM = "/admin/branding/branding/1/change/"


def offered(address, selector, by=None):
    page = lxml.html.fromstring((by or reader()).get(address).text)
    return [link.text_content() for link in page.xpath(f"//*[@class='{selector}']//a")]


def test_staff_set_the_name_logo_colour_and_help(archive, open_tab):
    tab = open_tab("/admin/", User.objects.create(username="arkivar", is_staff=True))
    tab.get_by_role("link", name="Name and look").click()
    tab.get_by_label("Name:").fill("Byarkivet <i> Sunnhordland og Hardanger")
    tab.get_by_label("Logo:").set_input_files({"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": SVG})
    tab.get_by_label("Colour").fill("#ffe000")
    tab.get_by_label("Searches to try").fill("Etne\n\nOle & Kari")
    tab.get_by_role("button", name="Save", exact=True).click()
    tab.goto("/admin/branding/helppage/add/")
    tab.get_by_label("Title").press_sequentially("Lesesal")
    tab.get_by_label("Language").select_option("nb")
    tab.get_by_label("Text").fill("# Tider\n\n<b>ni</b> [x](javascript:alert(1)) [kart](/map/)\n\n" + TABLE)
    tab.get_by_role("button", name="Save", exact=True).click()

    tab.goto("/")
    expect(tab).to_have_title("Byarkivet <i> Sunnhordland og Hardanger")
    expect(tab.locator(".examples a")).to_have_text(["Etne", "Ole & Kari"])
    logo = Image.open(io.BytesIO(tab.request.get(tab.locator(".brand img").get_attribute("src")).body()))
    assert (logo.format, logo.size) == ("PNG", (360, 120))
    red, green, blue = map(
        int, re.findall(r"\d+", tab.locator(".examples a").first.evaluate("a => getComputedStyle(a).color"))
    )
    assert red > green > blue == 0
    audit(tab)
    tab.get_by_role("link", name="Help").click()
    tab.get_by_role("link", name="Lesesal").click()
    expect(tab.get_by_role("heading", name="Tider", level=2)).to_be_visible()
    expect(tab.locator("article")).to_contain_text("<b>ni</b> [x](javascript:alert(1)) kart")
    audit(tab)
    tab.set_viewport_size(PHONE)
    for whole in (tab.get_by_role("button", name="Menu"), tab.locator("th").first):
        assert whole.bounding_box()["width"] > 60 > whole.bounding_box()["height"]


@pytest.mark.parametrize(
    ("content", "complaint"), [(b"text", "could not be read"), (SVG * 50_000, "larger than")], ids=["text", "large"]
)
def test_a_bad_logo_changes_nothing(archive, content, complaint):
    Branding.objects.create(name="Før")
    given = {
        "name": "Etter",
        "colour": "#112233",
        "language": "da",
        "new_logo": SimpleUploadedFile("logo.png", content),
    }
    assert complaint in reader("staff").post(FORM, given).text
    assert Branding.objects.get().name == "Før"


def test_a_logo_stays_until_it_is_removed(archive):
    Branding.objects.create()
    given = {"name": "Arkivet", "colour": "#112233", "language": "da"}
    for more, is_there in (
        ({"new_logo": SimpleUploadedFile("a.svg", SVG)}, True),
        ({}, True),
        ({"has_no_logo": "on"}, False),
    ):
        assert reader("staff").post(FORM, given | more).status_code == 302
        assert (".png" in reader().get("/help/").text) == is_there
        assert ("has_no_logo" in reader("staff").get(FORM).text) == is_there


@given(st.binary(min_size=3, max_size=3))
def test_any_colour_can_be_read_in_both_schemes(colour):
    light, dark = colours.legible(colour)
    assert colours.contrast(light, colours.LIGHT_GROUND) >= 4.5 <= colours.contrast(dark, colours.DARK_GROUND)


def test_contrast_is_wcags_and_the_grounds_are_the_stylesheets():
    assert colours.contrast(b"\x76\x76\x76", b"\xff\xff\xff") == pytest.approx(4.54, abs=0.01)
    shade = f"--shade: light-dark(#{colours.LIGHT_GROUND.hex()}, #{colours.DARK_GROUND.hex()})"
    assert shade in (Path(__file__).parents[3] / "static" / "portal.css").read_text()


def test_a_help_page_comes_in_the_readers_language_or_else_the_archives(archive):
    Branding.objects.create(language="da")
    for language in ("nb", "da", "sv"):
        HelpPage.objects.create(slug="om", title=f"Om {language}", language=language, text="…")
    for asked, title in (("sv", "Om sv"), ("nb", "Om nb"), ("en", "Om da")):
        assert f"<h1>{title}</h1>" in reader().get("/help/om/", headers={"accept-language": asked}).text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("hos [person Anders Knudsen] paa gaarden i [place Bergen] idag", 12),
        ("og saadan bestemmes derfor videre om dette", 9),
    ],
)
def test_every_example_finds_something_in_the_archive_at_hand(archive, tmp_path, text, count):
    assert offered("/help/", "syntax") == []
    ingest(files.write(tmp_path / "bok", {"1.xml": tagged(text)}), "--language", "no", "--wait")
    examples, front = offered("/help/", "syntax"), offered("/", "examples")
    assert len(examples) == count and front
    assert [one for one in examples + front if not search(one)["total"]] == []
