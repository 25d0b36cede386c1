import io
import os
import re
import subprocess

import pytest
from PIL import Image, ImageDraw, ImageFont

from indexer.models import Mask, MaskAct, MaskReport
from indexer.work import draining, stages
from search.models import Change, Page, Spelling
from tests import files
from tests.driving import found, ingest, page, reader, run, search, texts

pytestmark = pytest.mark.usefixtures("archive")
LINE = "Kari Berg 01015047312 eier"
MASKED = "Kari Berg 010150█████ eier"
DIGITS, DATE, BERG = (370, 50, 100, 40), (250, 50, 100, 40), (150, 50, 80, 40)


@pytest.fixture
def load(tmp_path):
    def loaded(text=LINE, *flags, write=files.alto, image=None):
        written = {"1.xml": write(text), "1.png": image or files.scan()}
        return ingest(files.write(tmp_path / "bok", written), "--language", "no", *flags)

    return loaded


def image(parameters="full/max/0/default.png", **headers):
    return reader().get(f"/iiif/image/3/{page('bok')['id']}/{parameters}", headers=headers)


def is_black(box, content=None):
    x, y, width, height = box
    darkest, lightest = (
        Image.open(io.BytesIO(content or image().content)).convert("L").crop((x, y, x + width, y + height)).getextrema()
    )
    assert darkest > 200 or lightest < 40, "partly black"
    return lightest < 40


def act(name, **given):
    staff, address = reader("staff"), f"/review/{page('bok')['id']}/"
    state = re.search(r'name="state" value="(\w+)', staff.get(address).text)[1]
    return staff.post(address, {"act": name, "state": state} | given, follow=True).text


def place(box, **more):
    return act("box", **dict(zip(("x", "y", "width", "height"), box, strict=True)), **more)


def test_a_number_is_masked_in_text_index_and_pixels_as_it_is_loaded(load):
    assert "1 page with masks" in load()
    assert texts("bok") == [MASKED]
    assert (found("010150"), found("01015047312"), found("*47312")) == ([("bok", 1)], [], [])
    assert is_black(DIGITS) and not is_black(DATE)
    assert not Spelling.objects.filter(form__contains="47312").exists()


def test_a_number_broken_over_lines_and_its_other_reading_are_masked(load):
    other = "<ALTERNATIVE>47312</ALTERNATIVE>"
    lines = [files.string("010150-"), files.string("473l2", (50, 110, 100, 40), inside=other)]
    load(lines, write=files.alto_of)
    assert texts("bok") == ["010150-\n█████"]
    assert found("47312") == found("010150473l2") == []


def test_before_1900_only_a_labelled_number_is_masked_and_a_new_date_counts_at_once(load):
    text = f"{LINE}\nog Per, f.nr. 150362 39546"
    load(text, "--period", "1850")
    assert texts("bok") == [f"{LINE}\nog Per, f.nr. 150362 █████"]
    load(text, "--period", "1850-1950")
    assert (texts("bok")[0].split("\n")[0], found("01015047312"), is_black(DIGITS)) == (MASKED, [], True)
    load(text, "--period", "1850")
    assert (found("01015047312"), is_black(DIGITS)) == ([("bok", 1)], False)


def test_a_page_s_own_date_counts(load, tmp_path):
    load(LINE, "--period", "1850")
    files.write(tmp_path / "bok", {"source.toml": '[dates]\n"1" = "1951"'})
    load()
    assert texts("bok") == [MASKED]


def test_a_whole_line_is_covered_until_its_words_are_aligned(load):
    text = "Kari Berg og Ole Nes paa Vik 01015047312"
    load(text, write=files.page, image=files.scan(text).point(lambda shade: max(shade, 100)))
    assert is_black((50, 50, 800, 40))
    while stages.do_some():
        pass
    assert is_black((750, 50, 100, 40)) and not is_black((132, 50, 16, 40))
    assert texts("bok")[0].endswith("010150█████")


def test_a_scan_that_the_text_does_not_fit_is_covered_whole_until_staff_place_the_mask(load):
    load(image=files.scan(size=(1000, 500)))
    assert is_black((0, 0, 1000, 500))
    assert "place on the scan is not known" in reader("staff").get("/review/").text
    place(DIGITS, mask=Mask.objects.get().id)
    assert (is_black(DIGITS), is_black(BERG), texts("bok")) == (True, False, [MASKED])


def test_a_drawn_mask_holds_at_once_in_all_that_is_cached(load):
    load()
    tag, before = image()["ETag"], found("berg")
    place(BERG)
    assert (before, found("berg"), search("berg")["total"]) == ([("bok", 1)], [], 0)
    assert image(if_none_match=tag).status_code == 200 and is_black(BERG)
    assert texts("bok") == [MASKED.replace("Berg", "████")]
    draining.until_searchable()
    assert (found("berg"), found("kari")) == ([], [("bok", 1)])
    assert not Spelling.objects.filter(form="berg").exists()


def test_masks_are_moved_lifted_and_put_back_and_each_act_is_logged(load):
    load()
    number = Mask.objects.get().id
    place(BERG)
    place((50, 50, 80, 40), mask=Mask.objects.latest("id").id)
    act("lift", mask=number)
    assert (texts("bok"), is_black(BERG), is_black(DIGITS)) == ([LINE.replace("Kari", "████")], False, False)
    load(LINE + " gaarden")
    assert found("01015047312") == [("bok", 1)]
    act("restore", mask=number)
    address = f"/review/{page('bok')['id']}/"
    assert LINE in reader("staff").get(f"{address}?original=1").text
    original = reader("staff").get(f"{address}original.jpg")
    assert is_black(DIGITS) and not is_black(DIGITS, original.content) and "no-store" in original["Cache-Control"]
    run("remove", "bok")
    kinds = ["draw", "move", "lift", "restore", "see text", "see scan"]
    assert list(MaskAct.objects.order_by("id").values_list("user", "kind")) == [("staff", kind) for kind in kinds]
    assert "saw the original scan" in reader("staff").get("/admin/indexer/maskact/").text


def test_an_act_on_a_page_that_has_changed_does_nothing(load):
    load()
    assert "has changed since" in act("lift", mask=Mask.objects.get().id, state="old")
    assert "do not stand together" in act("words", words="Berg Kari")
    assert "give all four numbers" in place((2000, 0, 10, 10))
    assert texts("bok") == [MASKED] and not MaskAct.objects.exists()


def test_a_reading_that_has_lost_the_number_does_not_lay_it_bare(load):
    load()
    load("Kari Berg Ol0lsoYt3lZ eier")
    assert is_black(DIGITS) and texts("bok")[0].endswith("█████ eier")
    assert "no longer fits" in reader("staff").get("/review/").text


def test_a_number_that_is_read_anew_has_one_mask(load):
    load()
    load(LINE.replace("01015047312", "010150473l2"))
    assert (texts("bok"), Mask.objects.get().doubt.count("no longer")) == ([MASKED], 0)


@pytest.mark.parametrize("how", ["box", "words"])
def test_a_drawn_mask_survives_a_larger_scan_a_new_reading_and_a_move(load, how):
    load("Kari Berg eier")
    place(BERG) if how == "box" else act("words", words="berg")
    load("Kari Berg eier", image=files.scan(size=(2000, 1600)))
    assert is_black([2 * side for side in BERG])
    load("Kari Berg eier\ngaarden")
    load("Anne Kari Berg eier")
    assert "Berg" not in texts("bok")[0] and is_black((250, 50, 80, 40))
    load("Anne Kari Borg eier")
    assert "Borg" not in texts("bok")[0] and is_black((250, 50, 80, 40))


def test_any_reader_reports_and_staff_work_through_the_queue(load):
    load()
    address = f"/p/{page('bok')['id']}/report"
    assert "Choose one" in reader().post(address, {}).text
    assert "Thank you" in reader().post(address, {"kind": "little", "comment": "<b>Linje 3"}, follow=True).text
    assert "&lt;b&gt;Linje 3" in reader("staff").get("/review/").text
    shown = MaskReport.objects.get().id
    assert {reader().post(address, {"kind": "much"}).status_code for _ in range(30)} == {302, 429}
    act("check", last_report=shown)
    assert MaskReport.objects.filter(is_open=True).count() == 29
    assert "No page is waiting" in act("check", last_report=MaskReport.objects.latest("id").id)


def test_a_member_can_do_nothing_to_masks(load):
    load()
    for browser in (reader(), reader("member")):
        browser.post(f"/review/{page('bok')['id']}/", {"act": "lift", "mask": Mask.objects.get().id, "state": "x"})
    assert texts("bok") == [MASKED]


@pytest.mark.parametrize("level", [0, 2])
def test_another_archive_s_image_is_shown_through_our_copy_while_it_has_a_mask(other_archive, level):
    ingest(other_archive.manifest("bok", ["Kari Berg"], level=level, transcribe=lambda _: files.alto(LINE)))

    def gives_it_out():
        addresses = ["/iiif/bok/manifest", "/sources/bok/", "/sources/bok/1/", "/?s=kari", "/"]
        addresses.append(f"/iiif/canvas/{page('bok')['id']}/alto.xml")
        return {other_archive.url in reader().get(address).text for address in addresses}

    assert gives_it_out() == {False}
    assert is_black(DIGITS) and is_black(BERG) and not is_black(DATE)
    act("lift", mask=Mask.objects.get().id)
    while stages.do_some():
        pass
    assert (gives_it_out(), image().status_code, Page.objects.get().pyramid) == ({True}, 404, "")


def typed(lines):
    """A page in real letters, with the boxes of their ink."""
    sheet, font, strings = Image.new("RGB", (2000, 1600), "ivory"), ImageFont.load_default(64), []
    draw = ImageDraw.Draw(sheet)
    for row, line in enumerate(lines):
        x, own = 60, ""
        for word in line.split():
            draw.text((x, 100 + 130 * row), word, "black", font)
            left, top, right, bottom = draw.textbbox((x, 100 + 130 * row), word, font)
            own += files.string(word, (left, top, right - left, bottom - top))
            x = right + 30
        strings.append(own)
    return files.alto_of(strings, size=sheet.size), sheet


def read_by_tesseract(content):
    done = subprocess.run(
        ["tesseract", "-", "-", "--psm", "6"],
        input=content,
        capture_output=True,
        check=True,
        env={"OMP_THREAD_LIMIT": "1", "PATH": os.environ["PATH"]},
    )
    return done.stdout.decode().replace(" ", "")


def test_tesseract_reads_the_date_but_no_number_at_any_size(tmp_path):
    secrets = ("47312", "39546", "6184", "9732")
    xml, sheet = typed(
        ["Berg 01015047312 eier", "Nes f.nr. 150362 39546", "Dahl CPR 230871-6184", "Ek personnr 640823-9732"]
    )
    ingest(files.write(tmp_path / "bok", {"1.xml": xml, "1.png": sheet}))
    whole = read_by_tesseract(reader("staff").get(f"/review/{page('bok')['id']}/original.jpg").content)
    assert all(secret in whole for secret in secrets)
    sizes = ("full/max/0/default.jpg", "full/1000,/0/default.png", "full/700,/0/gray.jpg", "full/500,/0/bitonal.png")
    tiles = (
        "512,0,512,512/512,512/0/default.jpg",
        "0,0,1024,1024/512,512/0/default.jpg",
        "0,0,2000,1600/500,400/0/default.jpg",
    )
    for parameters in (*sizes, *tiles, "200,90,900,100/max/0/default.jpg", "full/max/0/default.webp"):
        text = read_by_tesseract(image(parameters).content)
        assert not [secret for secret in secrets if secret[:3] in text or secret[-3:] in text], (parameters, text)
        assert parameters not in sizes[:2] or all(day in text for day in ("01015", "150362", "230871", "640823")), text


def test_hidden_words_stay_hidden_as_their_mask_is_adjusted_on_a_scan_that_the_text_does_not_fit(load):
    load("Kari Berg eier", image=files.scan(size=(1000, 500)))
    act("words", words="Berg")
    for box in (DATE, BERG):
        place(box, mask=Mask.objects.get().id)
        assert texts("bok") == ["Kari ████ eier"]


def test_hiding_a_word_hides_it_where_it_is_broken_over_lines_too(load):
    load("Kari Bergersen og Kari Ber-\ngersen eier")
    assert "in 2 places" in act("words", words="Kari Bergersen")
    draining.until_searchable()
    assert found("bergersen") == [] and "gersen" not in texts("bok")[0]


def test_a_mask_on_a_closed_page_is_no_news_to_harvesters(load, tmp_path):
    files.write(tmp_path / "bok", {"2.xml": files.alto("Omslag")})
    load(LINE, "--restricted", "1")
    before = reader().get("/iiif/activity/0").json(), list(Change.objects.values_list("id", flat=True))
    place(BERG)
    assert (reader().get("/iiif/activity/0").json(), list(Change.objects.values_list("id", flat=True))) == before


def test_a_new_source_from_the_place_of_one_with_drawn_masks_is_closed(load, tmp_path):
    load("Kari Berg eier")
    place(BERG)
    for path in (tmp_path / "bok").iterdir():
        path.unlink()
    assert "has masks by staff" in ingest(
        files.write(tmp_path / "bok", {"a.xml": files.alto("Vitnet Berg møtte ikke")})
    )
    assert found("berg") == []
