"""Each kind of page that no flow's own test audits, and the weight and steadiness of the result page."""

import pytest

from portal.models import User
from search.models import Mention, Page, public_id
from tests import files
from tests.browsing import DESKTOP, PHONE, audit
from tests.driving import empty_the_archive, ingest
from tests.portal.names.tagged import tagged

WEIGHED = "performance.getEntries().filter((one) => one.transferSize && !one.name.includes('/iiif/image/'))"
SHIFTS = """() => new Promise((done) => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    done(observer.takeRecords().map((shift) => shift.sources.map(({ node }) => (node?.outerHTML ?? node?.textContent)?.slice(0, 80))));
})"""


@pytest.fixture(scope="module")
def loaded(services, tmp_path_factory):
    empty_the_archive()
    pages = {"0.xml": tagged("[person Ole Olsen] i [place Bergen] f.nr. 01015047312")}
    for n in range(1, 25):
        words = " ".join(f"{start}{n * 7919 + k:x}rne" for k, start in enumerate(("gaa", "skif", "arv", "bø")))
        pages[f"{n}.xml"] = files.alto(
            f"{words} {('Olsen', 'Olssen', 'Olsøn')[n % 3]}\n{words[::-1]}\nog Olsen {words}"
        )
    pages |= {name.replace("xml", "png"): files.scan() for name in pages}
    folder = files.write(tmp_path_factory.mktemp("sources") / "bok", pages)
    ingest(folder, "--language", "no", "--period", "1930-1950", "--archive", "Byarkivet", "--wait")


def test_the_publics_pages(loaded, open_tab):
    name = public_id(Mention.objects.filter(type="place").first().name)
    tab = open_tab("/")
    for (
        address
    ) in f"""/ /?s=Olsen /?s=Olsen&source=bok /?s=Olsenx+finnesikke /?s="Ole /advanced/ /help/ /map/ /names/{name}/
        /sources/?archive=byarkivet /?iiif-content=x /ingen /sign-in/ /account/new/ /account/reset/""".split():
        tab.goto(address, wait_until="networkidle" if address == "/map/" else "load")
        audit(tab)


def test_staffs_pages(loaded, open_tab):
    page, mention = Page.objects.get(number=1), Mention.objects.filter(type="place").first()
    tab = open_tab("/", User.objects.create(username="arkivar", is_staff=True, is_superuser=True))
    for address in f"""/account/ /account/password/ /review/ /review/{page.public_id}/ /review/links/bok/
        /review/links/bok/name?type=place&key={mention.key} /admin/ /admin/search/source/
        /admin/search/source/{page.source_id}/change/ /admin/indexer/upload/add/ /admin/branding/branding/""".split():
        assert tab.goto(address).ok
        audit(tab)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_the_result_page_is_light_and_holds_still(loaded, open_tab, viewport):
    tab = open_tab("about:blank", viewport=viewport)
    waiting, is_drawn = [], False  # Fonts and images come only after the page has been drawn.
    tab.route(
        lambda address: "/iiif/image/" in address or address.endswith(".woff2"),
        lambda route: route.continue_() if is_drawn else waiting.append(route),
    )
    tab.goto("/?s=Olsen", wait_until="domcontentloaded")
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    is_drawn = True
    for route in waiting:
        route.continue_()
    tab.wait_for_load_state("networkidle")
    assert waiting and tab.locator(".results > li").count() == 20
    assert tab.locator(".strip img").first.evaluate("image => image.naturalWidth")
    sizes = tab.evaluate(f"Object.fromEntries({WEIGHED}.map((one) => [one.name, one.transferSize]))")
    assert any("woff2" in name for name in sizes) and sum(sizes.values()) < 100_000, sizes
    assert tab.evaluate(SHIFTS) == []
    if viewport == DESKTOP:  # A decade's name is much longer in Norwegian.
        tab.goto("/language/nb/", referer=tab.url)
        name, bar = (tab.locator(f".decades a {part}").first.bounding_box() for part in ("span", "svg"))
        assert 70 < name["width"] < bar["x"] - name["x"]
