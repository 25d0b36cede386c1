import pytest

from indexer.correcting.models import Correction
from indexer.mentions import settling
from portal.correcting import editing
from portal.models import User
from search.models import Mention
from tests import files
from tests.driving import found, reader, run, search
from tests.driving import page as page_json
from tests.portal.correcting.desk import Form, correct, lines, load, review, undo, words_of, work
from tests.portal.names.tagged import entity, tagged

TEXT = "Ole Hanfen af Berg\nog Kari Olsdatter"


@pytest.fixture
def page(archive, tmp_path):
    return load(tmp_path / "bok", TEXT)


def test_a_suggestion_is_published_when_staff_approve_it_and_can_be_undone(page):
    delivered = page_json("bok")
    suggestion = correct(page, 0, "Ole  Hansen\u202e af\nstore Berg", by="member")
    assert lines(page)[0] == "Ole Hanfen af Berg"
    assert "Hansen" not in words_of(reader().get(f"/p/{page.public_id}/history"))
    assert "Waiting for staff" in words_of(reader("member").get("/account/corrections/"))
    assert "1 suggestion is approved" in review("approve", suggestion)
    assert "dealt with" in review("approve", suggestion)
    assert search('"Hansen af store"')["results"][0]["hits"][0]["match"] == "Hansen af store"
    now = page_json("bok")
    assert (now["corrected_lines"], [line["corrected"] for line in now["lines"]]) == (1, [True, False])
    boxes = [word["box"] for word in now["lines"][0]["words"]]
    assert boxes[:3] + boxes[4:] == [word["box"] for word in delivered["lines"][0]["words"]]
    for name in ("alto.xml", "page.xml", "text.txt", "lines", "words"):
        assert b"Hansen" in reader().get(f"/iiif/canvas/{page.public_id}/{name}").content
    assert "1 line is corrected by a person" in words_of(reader().get("/sources/bok/1/"))
    history = words_of(reader().get(f"/p/{page.public_id}/history?line=0"))
    assert "Ole Hanfen af Berg After Ole Hansen af store Berg A reader" in history

    assert reader("other").post(f"/p/{page.public_id}/undo", {"correction": suggestion.id}).status_code == 403
    assert "is undone" in undo(page, suggestion)
    assert page_json("bok") == delivered
    assert "nothing left" in undo(page, suggestion)


def test_rejecting_withdrawing_trusting_and_deleting_the_author(page):
    review("reject", correct(page, 0, "Tull", by="member"))
    withdrawn = correct(page, 0, "Mere tull", by="member")
    assert reader("other").post("/account/corrections/", {"correction": withdrawn.id}).status_code == 404
    own = words_of(reader("member").post("/account/corrections/", {"correction": withdrawn.id}, follow=True))
    assert "Not accepted" in own and "Mere tull" not in own
    assert reader("member").post("/review/corrections/", {"act": "approve"}).status_code == 404
    review("trust", correct(page, 0, "Ole Hansen af Berg", by="member"))
    correct(page, 1, "og Karen Olsdatter", by="member")
    member = User.objects.get(username="member")
    reader("staff").post("/review/corrections/", {"act": "distrust", "user": member.id})
    assert correct(page, 1, "Tull", by="member").state == "pending"
    member.delete()
    assert lines(page) == ["Ole Hansen af Berg", "og Karen Olsdatter"]
    assert "Tull A reader" in words_of(reader("staff").get("/review/corrections/"))
    assert run("remove", "bok").status == 0 and not Correction.objects.exists()


def test_two_people_on_one_line_lose_nothing(page):
    first, second, third = Form(page), Form(page), Form(page)
    first.save("Ole Hansen af Berg")
    second.save("Ole Hanfen af Borg")
    assert lines(page)[0] == "Ole Hansen af Borg"
    assert "Ole Hansen af Borg" in words_of(third.save("Ole Jansen af Berg", 409), 409)
    assert third.fields["text"] == "Ole Jansen af Berg"
    third.save("Ole Jansen af Borg")
    assert lines(page)[0] == "Ole Jansen af Borg"
    earliest, middle, _ = Correction.objects.order_by("id")
    assert "changed again since" in undo(page, earliest)
    undo(page, middle)
    assert lines(page)[0] == "Ole Jansen af Berg"


def test_a_suggestion_that_clashes_is_reworked_by_staff(page):
    one, other = correct(page, 1, "og Karen Olsdatter", "member"), correct(page, 1, "og Karin Olsd.", "other")
    assert "no longer fits" in review("approve", one, other)
    form = Form(page, 1, query=f"&from={other.id}")
    assert form.fields["text"] == "og Karin Olsd."
    form.save("og Karen Olsd.")
    assert lines(page)[1] == "og Karen Olsd."
    assert "Used with changes" in words_of(reader("other").get("/account/corrections/"))


def test_bad_input_is_refused_and_kept(page, monkeypatch):
    form = Form(page, by="member")
    for text in (" \0 ", "a" * 1001, "Ole ███"):
        form.save(text, 400)
    assert form.fields["text"] == "Ole ███"
    monkeypatch.setattr(editing, "SUGGESTIONS_AN_HOUR", 2)
    form.save("<b>Ole</b>")
    form.save("Ola", 429)
    assert [one.after for one in Correction.objects.all()] == ["<b>Ole</b>"]
    assert b"<b>Ole" not in reader("staff").get("/review/corrections/").content
    address = f"/p/{page.public_id}/correct"
    assert reader().get(address).url.startswith("/sign-in/")
    assert [reader("member").get(f"{address}?line={n}").status_code for n in ("99", "-1", "x")] == [200, 404, 404]


def test_broken_words_tags_names_and_boxes_are_redone(archive, tmp_path):
    page = load(tmp_path / "bok", "hos [person Ole Hanfen] i Kristi\nania [place Bergen]", make=tagged, scan=True)
    work()
    correct(page, 0, "hos en Ole P. Hansen i Kristi-")
    assert [one["text"] for one in page_json("bok")["entities"]] == ["Bergen"]
    work()
    assert found("Kristiania") == found("person:Hansen") == [("bok", 1)]
    assert entity("bok", "Ole P. Hansen")["type"] == "person"
    assert page_json("bok")["lines"][1]["words"][1]["box"] == entity("bok", "Bergen")["boxes"][0]
    correct(page, 0, "hos en Ole P. Hansen i Kristi")
    assert found("Kristiania") == []


def test_a_long_source_is_not_linked_again_for_one_correction(archive, tmp_path, monkeypatch):
    book = files.write(tmp_path / "bok", {"2.xml": tagged("ved [place Bergen]"), "3.xml": tagged("intet")})
    page = load(book, "hos [person Ole] i [place Bergcn]\nog [person Kari]", make=tagged)
    work()
    monkeypatch.setattr(settling, "NEAR", 0)
    monkeypatch.setattr(settling, "settle", pytest.fail)
    correct(page, 0, "hjemme hos Ole i Bergen")
    work()
    assert [one["text"] for one in page_json("bok")["entities"]] == ["Ole", "Bergen", "Kari"]
    assert len(set(Mention.objects.filter(text="Bergen").values_list("name", "place_id"))) == 1
    assert sorted(found("place:Bergen")) == [("bok", 1), ("bok", 2)]


def test_a_cell_stays_in_its_table_and_an_archive_can_say_who_read_it(archive, tmp_path):
    table = files.page_of(files.table(["Ole", "1881"], ["Kari-", "1882"]))
    page = load(tmp_path / "bok", table, "--reading", "mennesker", make=str)
    correct(page, 2, "Karen Marie-")
    assert found('"Marie 1882"') == [("bok", 1)] and found('"1881 Karen"') == []
    assert "Row 2, column 1" in words_of(reader("staff").get(f"/p/{page.public_id}/correct?line=2"))
    assert "Transcribed by a person" in words_of(reader().get("/sources/bok/1/"))
    assert page_json("bok")["reading"] == "people"
