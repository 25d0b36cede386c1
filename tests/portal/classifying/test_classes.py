"""One mechanism for subjects, restrictions and the tone of reports."""

import random
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from openpyxl import Workbook
from playwright.sync_api import expect

from indexer import access, removal
from indexer.classifying import acts, applying, learning, measuring
from indexer.classifying.models import Classifier
from indexer.describing.applying import describe
from indexer.models import MaskReport
from indexer.work import stages
from portal.accounts import tokens
from portal.api.analysing import analyser
from portal.models import User
from search.gate import PUBLIC
from search.models import Page, Source, Work
from tests import files
from tests.browsing import audit
from tests.driving import found, ingest, reader

WORDS = {
    "Fiske": "sild torsk garn båt fiskevær notlag fangst sjøen".split(),
    "Skole": "lærer elever skolestue undervisning lesning eksamen omgangsskole barna".split(),
    "Helse": "pasient sinnssyk asyl legeattest diagnose innlagt sykdom behandling".split(),
}


def text(subject, seed):
    return " ".join(random.Random(seed).choices(WORDS[subject] + ["og", "i", "til"], k=9))


def sheet(labels):
    rows = [f"{text(subject, n)};{label};dok {subject} {n // 2}" for subject, label in labels.items() for n in range(8)]
    return "\r\n".join(["Tekst;Klasse;Dokument", *rows]).encode("utf-8-sig")


def work():
    while stages.do_some(Work.Stage.INDEX, Work.Stage.TRAIN, Work.Stage.CLASSIFY):
        pass


def act(name, **given):
    answer = reader("staff").post(f"/review/classes/{name}/", given, follow=True)
    work()
    return answer.text


def trained(name, purpose, labels):
    reader("staff").post("/review/classes/", {"name": name, "purpose": purpose})
    act(name, act="upload", file=SimpleUploadedFile("a.csv", sheet(labels)))
    act(name, act="train")


def analysed(by, **given):
    token = tokens.issue(
        User.objects.get_or_create(username=by, defaults={"is_staff": by == "staff", "is_member": False})[0]
    )
    return reader().post(
        "/api/v1/analyze", given, content_type="application/json", headers={"Authorization": f"Bearer {token}"}
    )


@pytest.fixture
def loaded(archive, tmp_path):
    pages = {f"{n}.xml": files.alto(f"felles {text(subject, 100 + n)}") for n, subject in enumerate([*WORDS, "Helse"])}
    ingest(files.write(tmp_path / "saker", pages), "--restricted", "4: members", "--language", "no")
    yield tmp_path / "saker"
    analyser.stop()


def test_a_document_is_never_on_both_sides():
    """Each document has words of its own and a class by chance, so only a leak could score well."""
    chance = random.Random(0)
    documents = [("".join(chance.choices("abcdefghijklmnop", k=12)), chance.choice("xy")) for _ in range(40)]
    texts, labels = zip(*documents * 3, strict=True)
    counts = learning.counted(texts)
    assert measuring.measure(counts, labels, texts).accuracy < 0.7
    lone = measuring.measure(counts, labels, labels)
    assert lone.accuracy > 0.9 and not lone.is_by_document


def test_subjects_are_measured_turned_on_and_become_a_facet(loaded, open_tab):
    tab = open_tab("/review/classes/", User.objects.get_or_create(username="staff", is_staff=True)[0])
    tab.get_by_label("Name").fill("emne")
    tab.get_by_label("Subjects").check()
    audit(tab)
    tab.get_by_role("button", name="Make it").click()
    tab.get_by_label("Upload labelled text").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": sheet({one: one for one in WORDS})}
    )
    tab.get_by_role("button", name="Upload", exact=True).click()
    tab.get_by_role("button", name="Train").click()
    expect(tab.get_by_role("status")).to_contain_text("being trained")
    work()
    tab.reload()
    expect(tab.get_by_role("row", name="Fiske")).to_contain_text("8 examples, 4 documents100\xa0%100\xa0%100\xa0%")
    audit(tab)
    assert found("felles", subject="Skole") == []
    tab.get_by_role("button", name="Turn it on").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("In use")
    work()
    assert found("felles", subject="Skole") == [("saker", 2)]

    tab.goto("/sources/saker/1/")
    tab.get_by_role("link", name="Label this page").click()
    audit(tab)
    tab.get_by_label("emne").fill("skole")
    tab.get_by_role("button", name="Save, and go on").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("page 2")
    ingest(files.write(loaded, {"9.xml": files.alto(f"felles {text('Skole', 7)}")}), "--wait")
    assert found("felles", subject="Skole") == [("saker", 1), ("saker", 2), ("saker", 5)]
    act("emne", act="off")
    assert found("felles", subject="Skole") == []


def test_one_that_is_turned_off_while_a_worker_reads_leaves_no_subjects(loaded, monkeypatch):
    trained("emne", "subject", {one: one for one in WORDS})
    predict = applying.predict
    monkeypatch.setattr(applying, "predict", lambda *given: acts.turn_off(Classifier.objects.get()) or predict(*given))
    act("emne", act="on")
    assert not Page.objects.filter(subjects__isnull=False).exists()


def test_a_restriction_only_sends_pages_to_review(loaded, open_tab):
    trained("sperring", "restriction", {"Fiske": "nei", "Skole": "Open", "Helse": "JA"})
    rules = list(Page.objects.order_by("number").values_list("rule", flat=True))
    act("sperring", act="on")
    assert list(Page.objects.order_by("number").values_list("rule", flat=True)) == rules
    tab = open_tab("/review/restrictions/", User.objects.get(username="staff"))
    expect(tab.locator(".set")).to_have_count(2)
    audit(tab)
    tab.locator(".set", has_text="page 4").get_by_role("button", name="Leave it").click()
    expect(tab.locator(".set")).to_have_count(1)
    tab.get_by_role("button", name="Close it").click()
    expect(tab.get_by_text("No page is waiting")).to_be_visible()
    assert found("felles") == [("saker", 1), ("saker", 2)]
    ingest(loaded, "--restricted", "4: members")
    work()
    assert found("felles", by=reader("member")) == [("saker", 1), ("saker", 2), ("saker", 4)]


def test_closing_a_page_leaves_the_ranges_of_loads_in_force(loaded, monkeypatch):
    ingest(loaded, "--restricted", "4-5")
    reader("staff").post("/review/restrictions/", {"page": Page.objects.get(number=1).id, "act": "close"})
    ingest(files.write(loaded, {"9.xml": files.alto("felles sist")}))
    assert found("felles") == [("saker", 2), ("saker", 3)]
    ingest(loaded, "--restricted", "1-2: members")
    assert found("felles") == [("saker", 3), ("saker", 4), ("saker", 5)]
    assert ("saker", 1) not in found("felles", by=reader("member"))
    (loaded / "0.xml").rename(away := loaded.parent / "away")
    ingest(loaded, "--prune", "--restricted", "none")
    away.rename(loaded / "0.xml")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(access, "settle", lambda *_: 1 / 0)
        ingest(loaded)
    assert PUBLIC.pages().count() == 4 < Page.objects.count()
    connection.close()  # As when the process dies, which frees its work.
    ingest(loaded)
    assert found("felles") == [("saker", number) for number in range(2, 6)]
    describe(Source.objects.get(), {"admin": {"restricted": "none"}}, names_pages=True)
    work()
    assert len(found("felles")) == 5


def test_a_readers_report_gets_its_tone(loaded):
    trained("tone", "tone", {"Fiske": "rolig", "Helse": "bekymret"})
    act("tone", act="on")
    reader().post(f"/p/{Page.objects.get(number=1).public_id}/report", {"kind": "little", "comment": text("Helse", 50)})
    work()
    assert ">bekymret</span>" in reader("staff").get("/review/").text
    report = MaskReport.objects.get()
    assert "Examples saved: 1" in act("tone", act="reports", reports=[report.id], **{f"label-{report.id}": "rolig"})


def test_the_call_gives_chosen_classes_but_not_what_was_learned_from_closed_pages(loaded):
    trained("emne", "subject", {one: one for one in WORDS})
    asked = {"text": text("Skole", 60), "predict": ["emne"]}
    assert analysed("app", **asked).status_code == 400
    act("emne", act="on")
    answer = analysed("app", **asked).json()
    assert answer.keys() == {"language", "classes"} and answer["classes"]["emne"]["label"] == "Skole"
    act("emne", act="pages", source="saker", numbers="3-4", label="Helse")
    act("emne", act="train")
    assert analysed("app", **asked).status_code == 200
    act("emne", act="on")
    assert analysed("app", **asked).status_code == 400
    removal.remove_pages(Source.objects.get(), [Page.objects.get(number=4).id])
    assert analysed("app", **asked).status_code == 400
    assert analysed("app", text="skole", predict="classes").json()["classes"] == {}
    assert analysed("staff", **asked).json()["classes"]["emne"]["label"] == "Skole"
    act("emne", act="train")
    act("emne", act="on")
    assert analysed("app", **asked).status_code == 200
    letter = files.alto("Bergen, den 3. mai 1921.\nTil Etne herredsstyre\nAng. ny skole")
    answer = analysed("app", file=letter, predict=["date", "recipient", "case_officer"]).json()
    assert (answer["date"]["value"], answer["case_officer"]) == ("1921-05-03", None) and "title" not in answer
    recipient = answer["recipient"]
    assert answer["text"][recipient["start"] : recipient["end"]] == "Etne herredsstyre" and recipient["boxes"] == [
        [130, 110, 340, 40]
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2", "one column headed"),
        (b"text,class\nsild,Fiske\ntorsk,", "Row 3 lacks"),
        (b"text,class\n", "no rows"),
        (b"text,class\nsild,Fiske\ntorsk," + b"x" * 61, "Row 3: A class needs"),
        pytest.param(b"text,class\n" + b"sild,Fiske\n" * 20_001 + b"skole,Skole", "at most 20000", id="too many"),
        (b"text,class\nsild, torsk,Fiske", "Row 2 has more cells"),
        (b"text,class\n" + b"".join(b"ord%d,k%d\n" % (n, n) for n in range(31)), "in 30 classes"),
    ],
)
def test_a_bad_file_saves_nothing(archive, content, cause):
    classifier = Classifier.objects.create(name="emne", purpose="subject")
    assert cause in act("emne", act="upload", file=SimpleUploadedFile("a.csv", content))
    assert not classifier.examples.exists()


def test_every_sheet_of_a_workbook_is_read_and_a_class_is_one_however_it_is_typed(archive):
    classifier, book, content = Classifier.objects.create(name="emne", purpose="subject"), Workbook(), BytesIO()
    book.active.append(["Om denne filen"])
    for rows in ([("sild", "Fiske"), ("torsk", "fiske.")], [("elev", "Lære"), ("barn", "LÆRE")]):
        own = book.create_sheet()
        for row in [("Tekst", "Klasse"), *rows]:
            own.append(row)
    book.save(content)
    act("emne", act="upload", file=SimpleUploadedFile("a.xlsx", content.getvalue()))
    assert sorted(classifier.examples.values_list("label", flat=True)) == ["Fiske", "Fiske", "Lære", "Lære"]


def test_too_few_examples_are_named_and_nothing_can_be_turned_on(loaded):
    assert "taken" in reader("staff").post("/review/classes/", {"name": "Case-Officer", "purpose": "subject"}).text
    trained("emne", "subject", {"Fiske": "Fiske"})
    act("emne", act="pages", source="Saker", numbers="2", label="Skole")
    act("emne", act="train")
    assert "Too few: Skole." in act("emne", act="on")
    assert not Classifier.objects.get().is_on
