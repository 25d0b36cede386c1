"""From a folder of bare images to kinds of page, documents and a register."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import forms
from indexer.masking.acts import Editor
from indexer.ocr import cleaning
from indexer.registers import forms as reading
from indexer.sorting import clustering, layouts
from indexer.sorting.guessing import Guess, Guesser
from indexer.work import stages
from portal.models import User
from search.models import Page, PageKind, Work
from search.registers.columns import Role
from search.registers.forms import Drawn
from tests import files, scans
from tests.browsing import audit
from tests.driving import found, ingest, reader, search

MOVING, CENSUS = forms.design(0), forms.design(1)
Stage = Work.Stage


def work():
    while stages.do_some(Stage.INDEX, Stage.FORM, Stage.READ, Stage.SORT, Stage.LOOK):
        pass


def layout(design, seed):
    return layouts.of(cleaning.clean(np.asarray(forms.filled(design, seed).scan.convert("L"))).ink)


def test_forms_cluster_by_design_on_any_paper_and_a_stranger_gets_no_label():
    vectors = np.array([layout(forms.design(design), seed) for design in range(3) for seed in range(4)])
    numbers = clustering.clusters(9, vectors.__getitem__).tolist()
    assert numbers == [numbers[0]] * 4 + [numbers[4]] * 4 + [0] and 0 != numbers[0] != numbers[4] != 0
    guesser = Guesser({1: vectors[:3], 2: vectors[4:7]})
    assert guesser.guess(vectors[[3, 7, 8]]) == [Guess(1), Guess(2), Guess(None)]
    assert not Guesser({1: vectors[:2], 2: vectors[:2]}).guess(vectors[3:4])[0].is_sure


def test_a_rare_kind_is_found_among_many_without_holding_them_all():
    chance, sizes = np.random.default_rng(0), []
    truth = np.concatenate([chance.integers(3, size=9000), [3] * 4])
    vectors = (np.eye(8)[truth] + chance.normal(0, 0.05, (len(truth), 8))).astype(np.float32)
    numbers = clustering.clusters(len(truth), lambda places: sizes.append(len(places)) or vectors[places])
    assert len(set(zip(truth, numbers, strict=True))) == len(set(numbers)) == 4 and numbers.all()
    assert max(sizes) <= 2500


@pytest.fixture
def filled():
    """The first is straight, so that its design says where its fields are."""
    return [
        forms.filled(design, seed, is_typed=True, is_straight=not seed)
        for seed in range(4)
        for design in (MOVING, CENSUS)
    ]


def test_from_bare_images_to_a_marked_hit_of_one_kind(archive, tmp_path, open_tab, filled):
    images = [one.scan for one in filled[:6]] + [scans.image().rotate(180), files.scan()]
    folder = files.write(tmp_path / "eske", {f"{n}.jpg": image for n, image in enumerate(images, 1)})
    assert "1 page upside down" in ingest(folder, "--ocr", "--language", "no", "--period", "1930")
    work()
    tab = open_tab("/sources/eske/", User.objects.create(username="staff", is_staff=True))
    tab.get_by_role("link", name="Sort its pages").click()
    expect(tab.locator(".set h3")).to_have_text(
        [re.compile(one) for one in ("Group 1", "Group 2", "Upside down", "Blank")]
    )
    audit(tab)
    for number, name in ((1, "Flyttemelding"), (2, "Folketelling")):
        group = tab.locator(".set", has=tab.get_by_alt_text(f"Page {number}"))
        group.get_by_placeholder("Kind of page").fill(name)
        group.get_by_label("begins a document").set_checked(number == 1)
        group.get_by_role("button", name="Name the group").click()
        expect(tab.get_by_role("status").first).to_have_text(f"{name}: 3 pages.")

    files.write(folder, {"9.jpg": filled[6].scan.rotate(180)})
    ingest(folder, "--ocr")
    work()
    named = tab.locator(".set", has_text="Flyttemelding")
    named.get_by_role("link", name="See them all").click()
    expect(tab.locator(".contact li", has_text="By machine")).to_contain_text("Page 9")
    audit(tab)

    tab.goto("/review/sorting/eske/documents/")
    expect(tab.locator(".starts li")).to_have_count(4)
    audit(tab)
    tab.get_by_label("Page 5 Suggested").uncheck()
    tab.get_by_label("Title, 1").fill("Første sak")
    tab.get_by_label("Other pages").fill("7")
    tab.get_by_role("button", name="Confirm").click()
    expect(tab.get_by_role("status")).to_contain_text("Confirmed documents: 4")
    ranges = reader().get("/iiif/eske/manifest").json()["structures"]
    assert [(one["label"]["none"][0], len(one["items"])) for one in ranges] == [
        ("Første sak", 2),
        ("Flyttemelding, page 3", 4),
        ("Document, page 7", 2),
        ("Flyttemelding, page 9", 1),
    ]

    kind = PageKind.objects.get(name="Flyttemelding")
    for address in ("/review/sorting/", f"/review/kinds/{kind.id}/"):
        tab.goto(address)
        audit(tab)
    tab.goto(f"/review/kinds/{kind.id}/fields/?sample={Page.objects.get(number=1).id}")
    for label, role in (("Etternavn", "Surname"), ("Fornavn", "Given name"), ("Født", "Born")):
        sheet, (x, y, width, height) = tab.locator(".sheet svg").bounding_box(), MOVING.fields[label]
        scale = sheet["width"] / MOVING.size[0]
        tab.mouse.move(sheet["x"] + x * scale, sheet["y"] + y * scale)
        tab.mouse.down()
        tab.mouse.move(sheet["x"] + (x + width) * scale, sheet["y"] + (y + height) * scale)
        tab.mouse.up()
        tab.get_by_label("It holds").select_option(label=role)
        tab.get_by_role("button", name="Save the field").click()
        expect(tab.locator(".masks q").last).to_have_text(filled[0].answers[label])
    audit(tab)
    work()
    register = reader("staff").get("/registers/eske/").text
    assert f"/review/kinds/{kind.id}/fields/" in register and "/registers/eske/pages/" not in register
    rows = reader().get("/registers/eske/rows.csv").getvalue().decode().splitlines()[1:]
    for row, answers in zip(rows, (one.answers for one in filled[::2]), strict=True):
        day, month, year = map(int, answers["Født"].split("."))
        assert row.startswith(f"{answers['Fornavn']} {answers['Etternavn']},") and f"{year}-{month:02}-{day:02}" in row

    tab = open_tab("/?s=folkeregisteret")
    expect(tab.locator(".results > li")).to_have_count(7)
    tab.get_by_role("link", name="Folketelling 3").click()
    expect(tab.locator(".results > li")).to_have_count(3)
    tab.locator(".found").first.click()
    expect(tab.locator("mark.current")).to_have_text("folkeregisteret")
    expect(tab.locator("rect.hit").first).to_be_visible()

    surname = filled[0].answers["Etternavn"]
    Editor(Page.objects.get(number=1), "staff").hide_words(surname)
    assert surname not in reader().get("/registers/eske/rows.csv").getvalue().decode().splitlines()[1]


def test_a_field_has_its_answer_without_the_label_and_the_dotted_line(archive, tmp_path):
    ingest(files.write(tmp_path / "eske", {"1.xml": files.alto("Navn:Ole J. ....Berg..... ____")}))
    page = Page.objects.get()
    form = reading.on(page, page.text.transcript, None)
    form.fields = [Drawn(Role.NAME, "", (0, 0, page.width, page.height))]
    assert reading.read(form, page, page.text.transcript).values["name"].text == "Ole J. Berg"


def test_kinds_are_merged_renamed_and_removed_and_staffs_word_stands(archive, tmp_path, filled):
    written = {f"{n}.xml": files.alto("felles", size=one.scan.size) for n, one in enumerate(filled)}
    written |= {f"{n}.jpg": one.scan for n, one in enumerate(filled)}
    ingest(files.write(tmp_path / "eske", written), "--sort", "--script", "handwriting")
    work()
    staff, address = reader("staff"), "/review/sorting/eske/"

    def facet():
        work()
        return {one["value"]: one["pages"] for one in search("felles", facets=1)["facets"]["page_kind"]}

    def label(number, **given):
        staff.post(f"{address}pages/", {"pages": [Page.objects.get(number=number).id], **given})

    shown = re.findall(r'name="group" value="(\d+)"', staff.get(address).text)
    label(1, name="A")
    label(3, name="a")
    label(2, name="B")
    label(4, name="B")
    assert facet() == {"A": 4, "B": 4}
    assert "nothing was done" in staff.post(address, {"group": shown[0], "name": "C"}, follow=True).text
    label(1, act="none")
    assert facet()["B"] == 4 and ("eske", 1) not in found("felles", page_kind="A")
    staff.post(f"/review/kinds/{PageKind.objects.get(name='A').id}/", {"name": "b", "begins_document": "on"})
    kind = PageKind.objects.get()
    assert kind.begins_document
    staff.post(f"/review/kinds/{kind.id}/", {"name": "<Skjema>"})
    assert list(facet()) == ["<Skjema>"]
    staff.post(f"/review/kinds/{kind.id}/", {"act": "remove"})
    assert facet() == {} and len(re.findall('name="group"', staff.get(address).text)) == 2
