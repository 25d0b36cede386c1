"""A correction neither reveals nor removes what is masked, and no record of one shows it."""

import json

import pytest

from indexer.correcting.models import Correction
from indexer.masking.acts import Editor
from indexer.models import Mask
from portal.correcting.entries import exported
from portal.models import User
from search.gate import PUBLIC
from tests import files
from tests.driving import found, reader
from tests.driving import page as page_json
from tests.portal.correcting.desk import Form, correct, lines, load, review, undo, words_of, work


def everything_shown(page):
    own = (f"/p/{page.public_id}/{rest}" for rest in ("history", "correct", "correct?line=1"))
    addresses = [*own, "/account/corrections/", "/review/corrections/", "/review/corrections/?list=adrift"]
    answers = [reader(by).get(address).content.decode() for by in ("member", "staff") for address in addresses]
    return "".join(answers) + json.dumps(exported(User.objects.get(username="member"), PUBLIC))


@pytest.mark.parametrize("period", ["1850", "1950"])
def test_a_number_stays_hidden_whatever_is_done_around_it(archive, tmp_path, period):
    text = "Ole Berg f.nr. 010150 47312 i Etne"
    page = load(tmp_path / "bok", text, "--period", period, "--wait", make=files.page, scan=True)
    areas, form = Mask.objects.get().areas, Form(page)
    assert form.fields["text"] == "Ole Berg f.nr. 010150 █████ i Etne"
    for wrong in ("Ole Berg", "Ole 47312", "Ole ████", "█████ █████"):
        form.save(wrong, 400)
    form.save("nummer █████ og mange andre lange ord efter det")
    work()
    assert lines(page) == ["nummer █████ og mange andre lange ord efter det"]
    painted = [area for mask in Mask.objects.all() for area in mask.areas]
    assert all(area in painted for area in areas)
    load(tmp_path / "bok", f"{text}\nmere", make=files.page)
    assert "█████" in lines(page)[0] and "47312" not in everything_shown(page) + lines(page)[0]
    assert found("47312") == []


def test_a_number_that_is_typed_in_is_masked_even_before_it_is_approved(archive, tmp_path):
    page = load(tmp_path / "bok", "Ole f.nr. ulæseligt", scan=True)
    suggestion = correct(page, 0, "Ole f.nr. 01015047312", by="member")
    assert "010150█████" in everything_shown(page) and "47312" not in everything_shown(page)
    review("approve", suggestion)
    assert lines(page) == ["Ole f.nr. 010150█████"] and found("01015047312") == []
    assert Mask.objects.get().areas and "47312" not in everything_shown(page)
    assert "blacked out" in undo(page, suggestion, by="member")
    assert "is undone" in undo(page, suggestion)
    assert lines(page) == ["Ole f.nr. █████████"]
    Editor(page, "staff").lift(Mask.objects.get().id)
    assert lines(page) == ["Ole f.nr. ulæseligt"]


def test_a_later_mask_hides_the_word_and_its_other_readings_in_every_record(archive, tmp_path):
    page = load(tmp_path / "bok", "hos Kanarifngl i Etne\nog hans søn")
    correct(page, 0, "hos Kanarifugl i Etne")
    on_it = correct(page, 0, "hos Kanariefugl i Etne", by="member")
    elsewhere = correct(page, 1, "og Kanarifugl, hans søn", by="member")
    Editor(page, "staff").hide_words("Kanarifugl")
    assert "Kanari" not in everything_shown(page)
    review("approve", on_it, elsewhere)
    correct(page, 0, "Hjemme hos ██████████ i Etne")
    assert lines(page) == ["Hjemme hos ██████████ i Etne", "og hans søn"]
    load(tmp_path / "bok", "hos Kanarifugl i Ølen\nog hans søn")
    assert "Kanari" not in everything_shown(page) + "".join(lines(page))


def test_a_right_guess_at_a_masked_word_fares_like_a_wrong_one(archive, tmp_path):
    page = load(tmp_path / "bok", "hos Hansen\ni Etne")
    Editor(page, "staff").hide_words("Hansen")
    boxes = []
    for guess in ("Hansen", "Hanseu"):
        correct(page, 1, f"i Etne {guess}", by="member")
        assert f"<ins>{guess}</ins>" in reader("member").get("/account/corrections/").content.decode()
        correct(page, 0, f"hos {guess} ██████")
        boxes.append(page_json("bok")["lines"][0]["words"][2]["box"])
    assert boxes == [[130, 50, 120, 40]] * 2
    assert Correction.objects.filter(line__index=0, after__endswith="██████").count() == 2


def test_what_shows_of_a_masked_word_can_be_respelled(archive, tmp_path):
    page = load(tmp_path / "bok", "Ole fnr.01015047312 i Etne", scan=True)
    assert "add no digits" in words_of(Form(page).save("Ole fnr.010150█████1 i Etne", 400), 400)
    review("approve", suggestion := correct(page, 0, "Ole f.nr. 070150█████, i Etne", by="member"))
    assert lines(page) == ["Ole f.nr. 070150█████, i Etne"] and "47312" not in everything_shown(page)
    assert "is undone" in undo(page, suggestion)
    Editor(page, "staff").lift(Mask.objects.get().id)
    assert lines(page) == ["Ole fnr.01015047312 i Etne"]
