import subprocess
import sys
from io import BytesIO

import pytest

from portal.accounts import tokens
from portal.api import analysing, analysing_process
from portal.models import User
from portal.services.home import PROGRAM
from tests import files
from tests.driving import reader

ADDRESS = "/api/v1/analyze"
TEXT = "Ole Olsen bor i Bergen."
PAGE = "Det var Ole Ol¬\nsen som bodde på Bømlo"
NUMBER = "Fødselsnummer: 010150 12345"


@pytest.fixture
def caller(services):
    client = reader()
    owner = User.objects.get_or_create(username="analyst")[0]
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {tokens.issue(owner)}"
    return client


@pytest.fixture(scope="module", autouse=True)
def _no_child_is_left():
    yield
    analysing.analyser.stop()


def post(client, **fields):
    return client.post(ADDRESS, fields, content_type="application/json")


def test_a_text(caller):
    assert post(caller, text=TEXT, language="no", predict=["entities"]).json() == {
        "language": "no",
        "entities": [
            {"type": "person", "text": "Ole Olsen", "start": 0, "end": 9},
            {"type": "place", "text": "Bergen", "start": 16, "end": 22},
        ],
    }


@pytest.mark.parametrize("kind", ["public", "staff"])
def test_a_token_is_needed(services, kind):
    response = post(reader(kind), text=TEXT)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_file_however_it_is_sent(caller):
    xml = files.alto(PAGE)
    declared = '<?xml version="1.0" encoding="ISO-8859-1"?>' + xml
    first, *others = (
        caller.post(ADDRESS, {"file": BytesIO(xml.encode())}).json(),
        caller.post(ADDRESS, declared.encode("latin-1"), content_type="application/xml").json(),
        post(caller, text=declared).json(),
        post(caller, file=xml).json(),
    )
    assert others == [first] * 3
    person, place = first["entities"]
    assert first["text"][person["start"] : person["end"]] == "Ole Olsen"
    assert (len(person["boxes"]), place["boxes"]) == (2, [list(files.laid_out(PAGE)[1][-1][1])])


def test_a_box_outside_the_stated_page_is_kept(caller):
    place = post(caller, file=files.alto(PAGE, size=(60, 60)), language="no").json()["entities"][-1]
    assert place["boxes"] == [list(files.laid_out(PAGE)[1][-1][1])]


def test_a_files_tags_win(caller):
    line = files.text_line(TEXT, more='custom="organization {offset:16;length:6;}"')
    answer = post(caller, file=files.page_of(f"<TextRegion>{line}</TextRegion>"), language="no").json()
    assert [one["type"] for one in answer["entities"]] == ["person", "organisation"]


@pytest.mark.parametrize("predict", [["identity_numbers"], "identity-numbers", ["Identity numbers"]])
def test_identity_numbers(caller, predict):
    answer = post(caller, text=f"😀\n\n  {NUMBER}", predict=predict).json()
    assert [(one["text"], one["start"]) for one in answer["identity_numbers"]] == [("12345", 27)]
    assert "entities" not in answer


def test_identity_numbers_in_a_file_have_boxes(caller):
    [number] = post(caller, file=files.alto(NUMBER)).json()["identity_numbers"]
    assert (number["text"], number["boxes"]) == ("12345", [list(files.laid_out(NUMBER)[0][-1][1])])


def test_a_name_runs_on_over_a_wrapped_line(caller):
    text = "Da vi kom fram til byen, møtte vi Kari\nNordmann på kaia, og hun fortalte at\nbåten var gått."
    assert [one["text"] for one in post(caller, text=text).json()["entities"]] == ["Kari\nNordmann"]


def test_another_language_is_left_unanalysed(caller):
    answer = post(caller, text="John Smith went to London with his wife.").json()
    assert answer == {"language": None, "entities": [], "identity_numbers": []}


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"text": TEXT, "predict": ["moods"]}, 400, "entities, identity_numbers, classes"),
        ({"text": 7}, 400, "text"),
        ({}, 400, "text"),
        ({"text": TEXT, "language": ["da"]}, 400, "language"),
        ({"file": "<mets/>"}, 400, "ALTO"),
        ({"file": "<alto"}, 400, "cannot be analysed"),
        ({"text": "a" * 500_001}, 413, "500,000"),
    ],
)
def test_a_wrong_call_is_told_why(caller, fields, status, said):
    response = post(caller, **fields)
    assert response.status_code == status
    assert said in response.json()["detail"]


def test_a_body_that_is_broken_or_too_large(caller):
    assert caller.post(ADDRESS, "[1", content_type="application/json").status_code == 400
    assert caller.post(ADDRESS, "{}", content_type="application/json", CONTENT_LENGTH="20000001").status_code == 413


def test_a_crashed_child_is_replaced_and_an_idle_one_ends(caller, monkeypatch):
    post(caller, text=NUMBER, predict="identity_numbers")
    analysing.analyser.process.kill()
    monkeypatch.setattr(analysing_process, "_IDLE_SECONDS", 0.2)
    assert post(caller, text=NUMBER, predict="identity_numbers").status_code == 200
    assert analysing.analyser.process.wait(10) == 0


def test_the_child_dies_with_a_parent_that_never_loaded_spacy(services):
    code = (
        "import os, sys, portal.wsgi; from portal.api.analysing import Job, analyser;"
        "analyser.ask(Job('', '', False, True)); print('spacy' in sys.modules, flush=True); os._exit(0)"
    )
    # The child shares the parent's output, so that ends only when both have.
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PROGRAM, timeout=60) == b"False\n"
